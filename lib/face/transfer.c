/* Carries a map from one head to another. The old head's skin is laid flat in a rig's units, where
 * every head has its landmarks in the same places, and the new head's texels look their values up
 * there. Where the old head has no skin, as in its eyes, the values around flow smoothly in. */
#include "face/draw.h"
#include "face/mesh_surface.h"
#include "face/planes.h"

#include <stdlib.h>

#define REACH 1.75F        /* of the flat view, each way from between the eyes */
#define LONGEST_EDGE 0.08F /* a triangle is cut up until its pieces lie straight in that view */
#define MOST_CUTS 16
#define NAPE (-0.7F) /* the skin behind this would show through the holes of the face */
#define LEAST_SIDE 512
#define MOST_SIDE 2048
#define UNKNOWN (-1.0F)

typedef struct piece {
    float depth;
    uint32_t number;
    tb_vec2 flat[3];
    tb_vec2 uvs[3];
} piece;

typedef struct flattened {
    tb_arena arena;
    tb_uv_raster raster;
    tb_vec2 *uvs; /* on the old texture, for each of the raster's corners */
    tb_image island;
    tb_image plane;
    tb_image views[2]; /* by side; the second only if the map has it */
} flattened;

/* `at` are the piece's corners on the lattice of a triangle that is cut `cuts` times a side. */
static void add_piece(const tb_rig_frame *frame, const tb_vec3 points[3], const tb_vec2 uvs[3],
                      int cuts, const int at[3][2], tb_buffer *pieces) {
    piece made = {.number = (uint32_t)(pieces->size / sizeof made)};
    for (int k = 0; k < 3; k++) {
        float b = (float)at[k][0] / (float)cuts;
        float c = (float)at[k][1] / (float)cuts;
        float a = 1 - b - c;
        tb_vec3 point =
            tb_transform_vector(&(tb_affine){points[0], points[1], points[2]}, (tb_vec3){a, b, c});
        tb_vec2 place = tb_rig_place(frame, point);
        made.depth += point.z / 3;
        made.flat[k] = (tb_vec2){0.5F + place.x / (2 * REACH), 0.5F - place.y / (2 * REACH)};
        made.uvs[k] = (tb_vec2){a * uvs[0].x + b * uvs[1].x + c * uvs[2].x,
                                a * uvs[0].y + b * uvs[1].y + c * uvs[2].y};
    }
    if (made.depth > NAPE) {
        tb_buffer_append(pieces, &made, sizeof made);
    }
}

static void cut_skin(const face_surface *surface, const tb_rig_frame *frame, tb_buffer *pieces) {
    tb_affine to_head =
        tb_affine_multiply(frame->from_world, tb_affine_inverse(surface->from_world));
    for (size_t triangle = 0; triangle < surface->skin_count; triangle++) {
        tb_vec3 points[3];
        float longest = 0;
        for (size_t k = 0; k < 3; k++) {
            points[k] = tb_transform_point(&to_head, surface->corners[3 * triangle + k]);
        }
        for (size_t k = 0; k < 3; k++) {
            longest = tb_max(longest, tb_length(tb_sub(points[k], points[(k + 1) % 3])));
        }
        int cuts = (int)tb_clamp(ceilf(longest / LONGEST_EDGE), 1, MOST_CUTS);
        const tb_vec2 *uvs = surface->layout.uvs + 3 * triangle;
        for (int i = 0; i < cuts; i++) {
            for (int j = 0; i + j < cuts; j++) {
                add_piece(frame, points, uvs, cuts,
                          (const int[3][2]){{i, j}, {i + 1, j}, {i, j + 1}}, pieces);
                if (i + j + 1 < cuts) {
                    add_piece(frame, points, uvs, cuts,
                              (const int[3][2]){{i + 1, j}, {i + 1, j + 1}, {i, j + 1}}, pieces);
                }
            }
        }
    }
}

static int nearest_first(const void *a, const void *b) {
    const piece *first = a;
    const piece *second = b;
    if (first->depth != second->depth) {
        return first->depth > second->depth ? -1 : 1;
    }
    return first->number < second->number ? -1 : 1;
}

static tb_status lay_flat(const tb_face_source *source, int side, flattened *self, tb_log *log) {
    tb_buffer gathered = {0};
    cut_skin(source->mesh->surface, source->frame, &gathered);
    size_t count = gathered.size / sizeof(piece);
    piece *pieces = tb_arena_adopt(&self->arena, gathered.data);
    tb_uv_layout layout = {(uint32_t)count, .uvs = TB_NEW(&self->arena, tb_vec2, 3 * count)};
    self->uvs = TB_NEW(&self->arena, tb_vec2, 3 * count);
    if (count == 0 && !gathered.failed) {
        return tb_fail(log, TB_BAD_INPUT, "the old face has no skin in front; check `from-part`");
    }
    if (gathered.failed || !pieces || !layout.uvs || !self->uvs) {
        return tb_out_of_memory(log);
    }
    qsort(pieces, count, sizeof *pieces, nearest_first);
    for (size_t i = 0; i < 3 * count; i++) {
        layout.uvs[i] = pieces[i / 3].flat[i % 3];
        self->uvs[i] = pieces[i / 3].uvs[i % 3];
    }
    return tb_uv_rasterize(&layout, side, side, &self->raster, log);
}

typedef struct viewing {
    const flattened *flat;
    tb_image *view;
} viewing;

/* Hair hides the top of a face, so painted maps are often wrong along its rim. Those values would
 * spread over all that the new face has above it. */
static bool is_on_rim(const tb_uv_raster *raster, int x, int y) {
    const float rim = 0.06F;
    const float forehead = 0.7F;
    float unit = (float)raster->height / (2 * REACH);
    size_t above = (size_t)tb_max_int(y - (int)(rim * unit), 0);
    return (float)y < (REACH - forehead) * unit && !raster->counts[above * raster->width + x];
}

static tb_status view_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const viewing *self = context;
    const tb_uv_raster *raster = &self->flat->raster;
    tb_vec2 uvs[MOST_SIDE];
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        float *row = tb_image_row(self->view, y);
        tb_uv_raster_row(raster, y, &self->flat->uvs->x, 2, &uvs->x);
        for (int x = 0; x < raster->width; x++) {
            bool on_skin =
                raster->counts[(size_t)y * raster->width + x] > 0 && !is_on_rim(raster, x, y);
            row[x] = on_skin ? tb_image_sample(&self->flat->plane, uvs[x].x, uvs[x].y).x : UNKNOWN;
        }
    }
    return TB_OK;
}

/* Each texel is the mean of the known ones among four. */
static void halve(const tb_image *fine, tb_image *coarse) {
    for (int y = 0; y < coarse->height; y++) {
        float *row = tb_image_row(coarse, y);
        for (int x = 0; x < coarse->width; x++) {
            float sum = 0;
            float known = 0;
            for (int k = 0; k < 4; k++) {
                float value = *(const float *)tb_image_at(fine, 2 * x + k % 2, 2 * y + k / 2);
                sum += tb_max(value, 0);
                known += (float)(value >= 0);
            }
            row[x] = known > 0 ? sum / known : UNKNOWN;
        }
    }
}

/* Starts each unknown texel from the coarser view, and then evens it out with its neighbours. */
static tb_status relax(const tb_image *coarse, tb_image *view, tb_log *log) {
    int side = view->width;
    int passes = tb_clamp_int(2 * MOST_SIDE / side, 2, 64);
    float *values = view->pixels;
    uint32_t *holes = tb_alloc((size_t)side * side, sizeof *holes);
    if (!holes) {
        return tb_out_of_memory(log);
    }
    size_t count = 0;
    for (int y = 0; y < side && !tb_cancelled(); y++) {
        for (int x = 0; x < side; x++) {
            if (values[y * side + x] < 0) {
                tb_vec2 at = {((float)x + 0.5F) / (float)side, ((float)y + 0.5F) / (float)side};
                values[y * side + x] = tb_image_sample(coarse, at.x, at.y).x;
                bool inner = x > 0 && y > 0 && x + 1 < side && y + 1 < side;
                holes[count] = (uint32_t)(y * side + x);
                count += inner;
            }
        }
    }
    for (int pass = 0; pass < passes && !tb_cancelled(); pass++) {
        for (size_t i = 0; i < count; i++) {
            float *value = values + holes[i];
            *value = (value[-1] + value[1] + value[-side] + value[side]) / 4;
        }
    }
    free(holes);
    return tb_carry_on(log);
}

/* Laplace's equation, solved from coarse to fine. The view's side is a power of two. */
/* NOLINTNEXTLINE(misc-no-recursion): once for each halving */
static tb_status fill_holes(tb_image *view, tb_log *log) {
    if (view->width == 1) {
        return TB_OK;
    }
    tb_image coarse = {0};
    TB_TRY(tb_image_create(&coarse, view->width / 2, view->height / 2, 1, TB_FLOAT, log));
    halve(view, &coarse);
    tb_status status = fill_holes(&coarse, log);
    if (status == TB_OK) {
        status = relax(&coarse, view, log);
    }
    tb_image_free(&coarse);
    return status;
}

static tb_status view_side(const tb_face_source *source, tb_face_side side, flattened *self,
                           tb_log *log) {
    tb_image_free(&self->plane);
    TB_TRY(tb_plane_extract(source->map, source->convention, side, &self->plane, log));
    TB_TRY(source->map->depth == TB_U8 ? tb_plane_remove_bands(&self->plane, log) : TB_OK);
    TB_TRY(tb_plane_recode(&self->plane, tb_face_target_get(source->convention.target),
                           tb_face_target_get(TB_FACE_LINEAR), log));
    TB_TRY(tb_pad_islands(&self->plane, self->island.pixels, log));
    tb_image *view = &self->views[side];
    TB_TRY(tb_image_create(view, self->raster.width, self->raster.height, 1, TB_FLOAT, log));
    TB_TRY(tb_each_row(view, view_rows, &(viewing){self, view}, log));
    return fill_holes(view, log);
}

typedef struct lookup {
    const tb_image *view;
    const tb_image *places;
    float side;
    tb_image *plane;
} lookup;

static tb_status look_up_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const lookup *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        const tb_vec2 *places = tb_image_row(self->places, y);
        float *row = tb_image_row(self->plane, y);
        for (int x = 0; x < self->plane->width; x++) {
            row[x] = tb_image_sample(self->view, 0.5F + self->side * places[x].x / (2 * REACH),
                                     0.5F - places[x].y / (2 * REACH))
                         .x;
        }
    }
    return TB_OK;
}

static tb_status paint_views(const void *source, const tb_image *places, float side,
                             tb_image *plane, tb_log *log) {
    const tb_image *views = source;
    bool has_own = side < 0 && views[TB_SIDE_LEFT].pixels;
    return tb_each_row(plane, look_up_rows,
                       &(lookup){&views[has_own], places, has_own ? 1 : side, plane}, log);
}

static tb_status transfer(const tb_face_source *source, const tb_face_canvas *canvas,
                          const tb_face_output *output, flattened *self, tb_image *map,
                          tb_log *log) {
    int side = LEAST_SIDE;
    while (side < MOST_SIDE && side < canvas->places.width) {
        side *= 2;
    }
    TB_TRY(lay_flat(source, side, self, log));
    TB_TRY(tb_face_mesh_island(source->mesh, source->map->width, source->map->height, &self->island,
                               log));
    TB_TRY(view_side(source, TB_SIDE_RIGHT, self, log));
    bool has_both = tb_face_target_get(source->convention.target)->other_channel >= 0;
    TB_TRY(has_both ? view_side(source, TB_SIDE_LEFT, self, log) : TB_OK);
    return tb_face_canvas_paint(canvas, paint_views, self->views, output, map, log);
}

tb_status tb_face_transfer(const tb_face_source *source, const tb_face_canvas *canvas,
                           const tb_face_output *output, tb_image *map, tb_log *log) {
    flattened self = {0};
    tb_status status = transfer(source, canvas, output, &self, map, log);
    tb_image_free(&self.views[0]);
    tb_image_free(&self.views[1]);
    tb_image_free(&self.plane);
    tb_image_free(&self.island);
    tb_uv_raster_free(&self.raster);
    tb_arena_free(&self.arena);
    return status;
}
