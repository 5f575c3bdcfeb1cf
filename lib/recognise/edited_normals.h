/* Whether an artist has already edited a part's normals for toon shading. */
#ifndef TOONBAKE_RECOGNISE_EDITED_NORMALS_H
#define TOONBAKE_RECOGNISE_EDITED_NORMALS_H

#include "recognise/anatomy.h"

/* Whether much of the feature's area has normals that no smoothing of its own faces would give. */
tb_status tb_normals_are_edited(const tb_scene *scene, const tb_anatomy *anatomy,
                                tb_feature feature, bool *edited, tb_log *log);

#endif
