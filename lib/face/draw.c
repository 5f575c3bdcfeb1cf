/* A map is a function of each texel's place in the rig's units. So the places are found, padded and
 * mirrored once, and a new rig costs only its own evaluation. */
#include "face/draw.h"

#include "face/mesh_surface.h"
#include "face/planes.h"
#include "face/projection.h"
#include "image/image.h"

#include <stdlib.h>

#define SIDE_OF_HEAD 0.8F /* the x in a rig at which it begins */
#define CURVE_ERROR 0.25F /* over the map's size: about a tenth of a texel */

typedef struct placing {
    const tb_uv_raster *raster;
    const tb_vec3 *corners;
    const tb_rig_frame *frame;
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
                places[x] = tb_rig_place(self->frame, points[x]);
            }
        }
    }
    free(points);
    return TB_OK;
}

/* The face's triangles in the head's frame. The first triangle on a texel owns it, so the skin that
 * is away from the light comes first: two ears that share their texels are then both dark, as in
 * painted maps, and not both lit from behind. */
static tb_status order_triangles(const face_surface *surface, const tb_rig_frame *frame,
                                 tb_arena *arena, tb_uv_layout *layout, tb_vec3 **corners,
                                 tb_log *log) {
    size_t count = surface->layout.count;
    *layout = (tb_uv_layout){.uvs = TB_NEW(arena, tb_vec2, 3 * count)};
    *corners = TB_NEW(arena, tb_vec3, 3 * count);
    if (!layout->uvs || !*corners) {
        return tb_out_of_memory(log);
    }
    tb_affine to_head =
        tb_affine_multiply(frame->from_world, tb_affine_inverse(surface->from_world));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < count; i++) {
            const tb_vec3 *own = surface->corners + 3 * i;
            tb_vec3 middle = tb_scale(tb_add(own[0], tb_add(own[1], own[2])), 1.0F / 3);
            bool first = i < surface->skin_count && tb_transform_point(&to_head, middle).x < 0;
            if (first == (pass == 0)) {
                for (size_t k = 0, start = 3 * (size_t)layout->count++; k < 3; k++) {
                    layout->uvs[start + k] = surface->layout.uvs[3 * i + k];
                    (*corners)[start + k] = tb_transform_point(&to_head, own[k]);
                }
            }
        }
    }
    return TB_OK;
}

/* A shader that mirrors reads the other side at 1 − u. Where that is free, as for a face in an
 * atlas or an ear in a corner, the other side goes there. Texels that both sides share stay dark.
 */
static void copy_flipped(const tb_image *island, uint8_t *counts, tb_vec2 *places) {
    const uint8_t *covered = island->pixels;
    size_t width = (size_t)island->width;
    for (size_t start = 0; start < width * island->height; start += width) {
        for (size_t i = start, flipped = start + width; flipped-- > start; i++) {
            if (covered[i] && !covered[flipped]) {
                places[flipped] = (tb_vec2){
                    counts[i] > 1 && places[i].x < -SIDE_OF_HEAD ? places[i].x : -places[i].x,
                    places[i].y};
                counts[flipped] = 1;
            }
        }
    }
}

static tb_status find_places(placing *self, tb_face_canvas *canvas, tb_log *log) {
    const tb_uv_raster *raster = self->raster;
    uint8_t *island = canvas->island.pixels;
    for (size_t i = 0; i < (size_t)raster->width * raster->height; i++) {
        island[i] = raster->counts[i] ? UINT8_MAX : 0;
    }
    TB_TRY(tb_each_row(&canvas->places, place_rows, self, log));
    canvas->flippable = canvas->mesh->flips || !tb_island_meets_its_flip(&canvas->island);
    if (canvas->flippable) {
        copy_flipped(&canvas->island, raster->counts, canvas->places.pixels);
    }
    return tb_pad_islands(&canvas->places, raster->counts, log);
}

static tb_status unwrap(const tb_rig_frame *frame, tb_arena *arena, tb_face_canvas *canvas,
                        tb_log *log) {
    int size = canvas->places.width;
    tb_uv_layout layout;
    tb_vec3 *corners = NULL;
    TB_TRY(order_triangles(canvas->mesh->surface, frame, arena, &layout, &corners, log));
    TB_TRY(tb_image_create(&canvas->island, size, size, 1, TB_U8, log));
    tb_uv_raster raster;
    TB_TRY(tb_uv_rasterize(&layout, size, size, &raster, log));
    tb_status status =
        find_places(&(placing){&raster, corners, frame, &canvas->places}, canvas, log);
    tb_uv_raster_free(&raster);
    return status;
}

static tb_status place_projected_rows(void *places, tb_range rows, tb_log *log) {
    (void)log;
    int size = ((const tb_image *)places)->width;
    float step = TB_PROJECTION_REACH / (float)size;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        tb_vec2 *row = tb_image_row(places, y);
        for (int x = 0; x < size; x++) {
            row[x] = (tb_vec2){(float)(2 * x + 1 - size) * step, (float)(size - 1 - 2 * y) * step};
        }
    }
    return TB_OK;
}

tb_status tb_face_canvas_create(const tb_face_mesh *mesh, const tb_rig_frame *frame, int size,
                                float neck, tb_face_canvas *canvas, tb_log *log) {
    *canvas = (tb_face_canvas){mesh, .flippable = true};
    TB_TRY(tb_image_create(&canvas->places, size, size, 2, TB_FLOAT, log));
    TB_TRY(neck > 0 ? tb_face_mesh_neck(mesh, neck, size, size, &canvas->neck, log) : TB_OK);
    if (mesh->projected) {
        TB_TRY(tb_each_row(&canvas->places, place_projected_rows, &canvas->places, log));
        return tb_face_mesh_island(mesh, size, size, &canvas->island, log);
    }
    tb_arena arena = {0};
    tb_status status = unwrap(frame, &arena, canvas, log);
    tb_arena_free(&arena);
    return status;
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
    tb_face_convention convention = {output->target, 0.5F, .uv_set = canvas->mesh->uv_set};
    bool mirrors = target->other_channel < 0;
    convention.backward = canvas->mesh->reversed;
    convention.stores_other_side = mirrors && canvas->flippable && !canvas->mesh->flips;
    if (mirrors && !canvas->flippable) {
        TB_TRY(tb_face_flip_about_midline(canvas->mesh, &convention, log));
    }
    for (int side = 0; side < (mirrors ? 1 : 2); side++) {
        TB_TRY(paint_side(canvas, painter, source, (tb_face_side)side, &planes[side], log));
        TB_TRY(tb_plane_recode(&planes[side], tb_face_target_get(TB_FACE_LINEAR), target, log));
        TB_TRY(tb_plane_set_depth(&planes[side], output->depth, log));
    }
    const tb_image *blue = target->use[TB_BLUE] == TB_FACE_NECK ? &canvas->neck : &canvas->island;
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
