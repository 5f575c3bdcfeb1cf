/* A map is a function of each texel's place in the rig's units. So the places are found, padded and
 * mirrored once, and a new rig costs only its own evaluation. */
#include "face/draw.h"

#include "face/mesh_surface.h"
#include "face/planes.h"

#include <stdlib.h>

#define BLUE 2
#define CURVE_ERROR 0.25F /* over the map's size: about a tenth of a texel */

typedef struct placing {
    const tb_uv_raster *raster;
    const tb_vec3 *corners;
    const tb_rig_frame *frame;
    tb_affine to_head;
    tb_image *places;
} placing;

static tb_status place_rows(void *context, tb_range rows, tb_log *log) {
    const placing *self = context;
    int width = self->raster->width;
    tb_vec3 *points = tb_alloc((size_t)width, sizeof *points);
    if (!points) {
        return tb_out_of_memory(log);
    }
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        const uint8_t *counts = self->raster->counts + (size_t)y * width;
        tb_vec2 *places = tb_image_row(self->places, y);
        tb_uv_raster_row(self->raster, y, &self->corners->x, 3, &points->x);
        for (int x = 0; x < width; x++) {
            if (counts[x]) {
                places[x] =
                    tb_rig_place(self->frame, tb_transform_point(&self->to_head, points[x]));
            }
        }
    }
    free(points);
    return TB_OK;
}

static tb_status find_places(const tb_rig_frame *frame, const tb_uv_raster *raster,
                             tb_face_canvas *canvas, tb_log *log) {
    const face_surface *surface = canvas->mesh->surface;
    TB_TRY(tb_image_create(&canvas->places, raster->width, raster->height, 2, TB_FLOAT, log));
    TB_TRY(tb_image_create(&canvas->island, raster->width, raster->height, 1, TB_U8, log));
    placing self = {raster, surface->corners, frame,
                    tb_affine_multiply(frame->from_world, tb_affine_inverse(surface->from_world)),
                    &canvas->places};
    TB_TRY(tb_each_row(&canvas->places, place_rows, &self, log));
    uint8_t *island = canvas->island.pixels;
    size_t width = (size_t)raster->width;
    for (size_t i = 0; i < width * raster->height; i++) {
        island[i] = raster->counts[i] ? UINT8_MAX : 0;
    }
    bool has_room = !canvas->mesh->flips && !tb_island_meets_its_flip(&canvas->island);
    canvas->flippable = canvas->mesh->flips || has_room;
    tb_vec2 *places = canvas->places.pixels;
    for (size_t start = 0; has_room && start < width * raster->height; start += width) {
        for (size_t i = start, flipped = start + width; flipped-- > start; i++) {
            if (island[i]) {
                places[flipped] = (tb_vec2){-places[i].x, places[i].y};
                raster->counts[flipped] = 1;
            }
        }
    }
    return tb_pad_islands(&canvas->places, raster->counts, log);
}

tb_status tb_face_canvas_create(const tb_face_mesh *mesh, const tb_rig_frame *frame, int size,
                                float neck, tb_face_canvas *canvas, tb_log *log) {
    *canvas = (tb_face_canvas){mesh};
    TB_TRY(tb_image_check_size(size, size, 2, TB_FLOAT, log));
    tb_uv_raster raster;
    TB_TRY(tb_uv_rasterize(&mesh->surface->layout, size, size, &raster, log));
    tb_status status = find_places(frame, &raster, canvas, log);
    tb_uv_raster_free(&raster);
    TB_TRY(status);
    return neck > 0 ? tb_face_mesh_neck(mesh, neck, size, size, &canvas->neck, log) : TB_OK;
}

void tb_face_canvas_free(tb_face_canvas *canvas) {
    tb_image_free(&canvas->places);
    tb_image_free(&canvas->island);
    tb_image_free(&canvas->neck);
}

static tb_status paint_side(const tb_face_canvas *canvas, tb_face_painter *painter,
                            const void *source, tb_face_side side, tb_image *plane, tb_log *log) {
    TB_TRY(tb_image_create(plane, canvas->places.width, canvas->places.height, 1, TB_FLOAT, log));
    return painter(source, &canvas->places, side == TB_SIDE_LEFT ? -1 : 1, plane, log);
}

static tb_status paint(const tb_face_canvas *canvas, tb_face_painter *painter, const void *source,
                       const tb_face_output *output, tb_image planes[2], tb_image *map,
                       tb_log *log) {
    const tb_face_target *target = tb_face_target_get(output->target);
    tb_face_convention convention = {output->target, 0.5F};
    bool mirrors = target->other_channel < 0;
    if (mirrors && !canvas->flippable) {
        TB_TRY(tb_face_flip_about_midline(canvas->mesh, &convention, log));
    }
    for (int side = 0; side < (mirrors ? 1 : 2); side++) {
        TB_TRY(paint_side(canvas, painter, source, (tb_face_side)side, &planes[side], log));
        TB_TRY(tb_plane_recode(&planes[side], tb_face_target_get(TB_FACE_LINEAR), target, log));
        TB_TRY(tb_plane_set_depth(&planes[side], output->depth, log));
    }
    const tb_image *blue = target->use[BLUE] == TB_FACE_NECK ? &canvas->neck : &canvas->island;
    return tb_planes_compose(planes, blue->pixels ? blue : NULL, NULL, convention, map, log);
}

tb_status tb_face_canvas_paint(const tb_face_canvas *canvas, tb_face_painter *painter,
                               const void *source, const tb_face_output *output, tb_image *map,
                               tb_log *log) {
    tb_image planes[2] = {{0}};
    tb_status status = paint(canvas, painter, source, output, planes, map, log);
    tb_image_free(&planes[0]);
    tb_image_free(&planes[1]);
    return status;
}

static tb_status paint_rig(const void *rig, const tb_image *places, float side, tb_image *plane,
                           tb_log *log) {
    tb_arena arena = {0};
    const tb_rig_field *field = NULL;
    tb_status status =
        tb_rig_field_create(rig, CURVE_ERROR / (float)plane->width, &arena, &field, log);
    if (status == TB_OK) {
        status = tb_rig_field_draw(field, places, side, plane, log);
    }
    tb_arena_free(&arena);
    return status;
}

tb_status tb_face_draw(const tb_face_canvas *canvas, const tb_rig *rig,
                       const tb_face_output *output, tb_image *map, tb_log *log) {
    return tb_face_canvas_paint(canvas, paint_rig, rig, output, map, log);
}

tb_status tb_face_draw_masks(const tb_face_canvas *canvas, const tb_rig *rig, tb_face_side side,
                             int count, tb_image *masks, tb_log *log) {
    int size = canvas->places.width;
    if ((size_t)size * size * count > TB_MAX_BYTES) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "%d masks of %dx%d are over the limit of 2 GiB; use a smaller count or size",
                       count, size, size);
    }
    tb_image plane = {0};
    tb_status status = paint_side(canvas, paint_rig, rig, side, &plane, log);
    if (status == TB_OK) {
        status = tb_face_cut(&plane, (tb_face_convention){TB_FACE_LINEAR, 0.5F}, TB_SIDE_RIGHT, 0,
                             count, masks, log);
    }
    tb_image_free(&plane);
    return status;
}
