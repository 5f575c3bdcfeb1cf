/* A stage as one camera sees it: projected, and binned into tiles. */
#ifndef TOONBAKE_RENDER_VIEW_H
#define TOONBAKE_RENDER_VIEW_H

#include "render/raster.h"
#include "render/stage.h"

typedef struct projection {
    viewport port;
    tb_vec3 eye;
    tb_vec3 right;
    tb_vec3 up;
    tb_vec3 forward;
    float focal;   /* pixels to the metre where w is 1 */
    float nearest; /* depths that hold all of the stage */
    float farthest;
} projection;

projection tb_camera_project(const tb_stage *stage, const tb_camera *camera, int width, int height);

TB_INLINE clip_point project(const projection *lens, tb_vec3 position) {
    tb_vec3 offset = tb_sub(position, lens->eye);
    float depth = tb_dot(offset, lens->forward);
    return (clip_point){tb_dot(offset, lens->right) * lens->focal,
                        -tb_dot(offset, lens->up) * lens->focal, lens->port.ortho ? 1 : depth,
                        depth};
}

typedef enum draw_role { SURFACE_DRAW, HULL_DRAW, THROUGH_HAIR_DRAW } draw_role;

typedef struct draw_purpose {
    const stage_part *part;
    draw_role role;
    tb_alpha_mode alpha_mode;
} draw_purpose;

typedef enum view_content {
    SURFACES_AND_LINES,
    SURFACES_ONLY,
    SOLIDS_ONLY,
    HAIR_ONLY
} view_content;

/* Opaque draws come first, then cut-outs, then blends. */
typedef struct view {
    projection lens;
    draw *draws;
    draw_purpose *purposes;
    size_t draw_count;
    bins tiles;
    tb_arena arena;
} view;

/* Call tb_view_free afterwards, whatever the result. */
tb_status tb_view_create(const tb_stage *stage, const projection *lens, view_content content,
                         view *out, tb_log *log);
void tb_view_free(view *self);

#endif
