/* Models to show a texture on when there is no other. */
#ifndef TOONBAKE_RENDER_STAND_IN_H
#define TOONBAKE_RENDER_STAND_IN_H

#include "recognise/anatomy.h"

typedef enum tb_stand_in { TB_STAND_IN_SPHERE, TB_STAND_IN_HEAD } tb_stand_in;

/* A scene of one part, and what it is, in `arena`. Its UVs are a front view that fills the texture,
 * and its baked curvature rises from 0 at the bottom to 1 at the top, so that it shows every row of
 * a skin LUT.
 */
tb_status tb_stand_in_scene(tb_stand_in shape, tb_arena *arena, tb_scene *scene,
                            tb_anatomy *anatomy, tb_log *log);

#endif
