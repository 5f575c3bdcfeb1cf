/* Normals cancel where sheets stand back to back, and also at the tip of a thin hair clump. */
#ifndef TOONBAKE_OUTLINE_TIPS_H
#define TOONBAKE_OUTLINE_TIPS_H

#include "outline/face_weights.h"

/* Gives each such tip a sum that points along it and has not cancelled. `sums` is by leader. False
 * if memory runs out. */
bool tb_keep_tips(const tb_weigher *weigher, const uint32_t *leaders, tb_vec4 *sums);

#endif
