/* What jobs need of the renderer, beyond the public calls. */
#ifndef TOONBAKE_RENDER_RENDER_H
#define TOONBAKE_RENDER_RENDER_H

#include "render/style.h"
#include "toonbake/render.h"

size_t tb_stage_triangle_count(const tb_stage *stage);

/* Roughly, in bytes. */
size_t tb_stage_size(const tb_stage *stage);

/* Where a point lies in a square picture from this camera, from 0 to 1 and with y down. */
tb_vec2 tb_stage_locate(const tb_stage *stage, const tb_camera *camera, tb_vec3 point);

const char *tb_pass_name(int pass); /* NULL past the last */
const char *tb_edge_filter_name(int filter);

/* Whether a pass shows light, and not data. Only those look at colour textures. */
bool tb_pass_is_light(tb_pass pass);

/* Whether a pass changes with the lights. */
bool tb_pass_takes_light(tb_pass pass);

#endif
