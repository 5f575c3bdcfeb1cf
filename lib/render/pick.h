/* Between places in a picture and points of a stage. Places run from 0 to 1, with y down. */
#ifndef TOONBAKE_RENDER_PICK_H
#define TOONBAKE_RENDER_PICK_H

#include "render/render.h"

typedef struct tb_pick {
    int part;      /* or -1 where nothing is drawn */
    tb_vec3 point; /* with no part, it is as far away as the camera's target */
    tb_vec2 uv;
    int band; /* of the part's ramp, or -1 */
} tb_pick;

/* The nearest surface that shows at `place`, among the parts that `among` marks, or all. */
tb_pick tb_stage_pick(const tb_stage *stage, const tb_render_options *picture, tb_vec2 place,
                      const bool *among);

/* False if the point is behind the camera. */
bool tb_stage_place_of(const tb_stage *stage, const tb_render_options *picture, tb_vec3 point,
                       tb_vec2 *place);

/* Moves the camera so that the picture shifts right and down by shares of its height. */
void tb_camera_pan(tb_camera *camera, tb_vec2 shift);

#endif
