/* Each texel's reflection in the symmetry plane, as a place on the texture. */
#include "face/mesh_surface.h"

#include "base/kernel.h"
#include "base/parallel.h"

#include <string.h>

#define TOLERANCE 0.1F /* texels by which a straight stretch may miss the true reflection */
#define STRETCH 64     /* texels tapped at a time, on the stack */
#define TWIN_GAP 1e-4F
#define TWIN_BEND 0.02F /* of a twin's girth: a centre that is farther off has crossed a seam */

/* The work on one image. */
typedef struct mirror {
    const face_surface *surface;
    tb_uv_raster raster;
    tb_vec2 *twin_uvs; /* by corner: its reflection, where `has_twin` */
    bool *has_twin;    /* by triangle: its corners' reflections tell the rest */
    uint32_t *guesses; /* by triangle: the one nearest to its centre's reflection */
    const tb_image *source;
    tb_image *image;
    float *scratch; /* for each worker: a place and a value for each texel of a row */
} mirror;

static float uv_gap(tb_vec2 a, tb_vec2 b) {
    return fabsf(a.x - b.x) + fabsf(a.y - b.y);
}

/* Mirrored quads are often cut along different diagonals, so each corner may need a triangle of its
 * own. It is sought from just inside, which keeps to the right side of a seam. */
static void find_twin(const mirror *self, uint32_t triangle, uint32_t guess) {
    const float inset = 0.05F;
    const tb_triangle_tree *tree = &self->surface->tree;
    tb_vec3 centre =
        face_reflect(tb_tree_point(tree, triangle, (tb_vec3){1.0F / 3, 1.0F / 3, 1.0F / 3}));
    tb_tree_hit middle = tb_tree_nearest(tree, centre, guess, FACE_SAME_POINT / 10);
    tb_vec2 *uvs = self->twin_uvs + 3 * (size_t)triangle;
    bool symmetric = true;
    for (int k = 0; k < 3 && symmetric; k++) {
        tb_vec3 corner = face_reflect(tree->corners[3 * (size_t)triangle + k]);
        tb_tree_hit hit = tb_tree_project(tree, corner, middle.triangle);
        if (hit.distance > FACE_SAME_POINT) {
            hit = tb_tree_nearest(tree, tb_mix3(corner, centre, inset), middle.triangle,
                                  FACE_SAME_POINT / 10);
            hit = tb_tree_project(tree, corner, hit.triangle);
        }
        uvs[k] = face_uv(self->surface, hit);
        symmetric = hit.distance < TWIN_GAP;
    }
    tb_vec2 mean = {(uvs[0].x + uvs[1].x + uvs[2].x) / 3, (uvs[0].y + uvs[1].y + uvs[2].y) / 3};
    float girth = uv_gap(uvs[0], uvs[1]) + uv_gap(uvs[1], uvs[2]) + uv_gap(uvs[2], uvs[0]);
    self->guesses[triangle] = middle.triangle;
    self->has_twin[triangle] =
        symmetric && uv_gap(mean, face_uv(self->surface, middle)) <= TWIN_BEND * girth;
}

static tb_vec2 search(const mirror *self, uint32_t triangle, int x, int y, uint32_t *guess) {
    const tb_triangle_tree *tree = &self->surface->tree;
    tb_vec3 point = tb_tree_point(tree, triangle, tb_uv_raster_weights(&self->raster, x, y));
    tb_tree_hit hit = tb_tree_nearest(tree, face_reflect(point), *guess, FACE_SAME_POINT);
    *guess = hit.triangle;
    return face_uv(self->surface, hit);
}

static tb_vec2 between(const tb_vec2 *row, int first, int last, int x) {
    float share = (float)(x - first) / (float)(last - first);
    return (tb_vec2){tb_mix(row[first].x, row[last].x, share),
                     tb_mix(row[first].y, row[last].y, share)};
}

/* Fills in between two known texels of one triangle, searching only where the map bends. */
static void bisect(const mirror *self, uint32_t triangle, int first, int last, int y, tb_vec2 *row,
                   uint32_t guess) {
    if (last - first < 2) {
        return;
    }
    int middle = (first + last) / 2;
    tb_vec2 expected = between(row, first, last, middle);
    row[middle] = search(self, triangle, middle, y, &guess);
    if (fabsf(row[middle].x - expected.x) * (float)self->raster.width > TOLERANCE ||
        fabsf(row[middle].y - expected.y) * (float)self->raster.height > TOLERANCE) {
        bisect(self, triangle, first, middle, y, row, guess);
        bisect(self, triangle, middle, last, y, row, guess);
        return;
    }
    for (int x = first + 1; x < last; x++) {
        row[x] = between(row, first, last, x);
    }
}

static void reflect_row(const mirror *self, int y, tb_vec2 *row) {
    const tb_uv_raster *raster = &self->raster;
    const uint8_t *counts = raster->counts + (size_t)y * raster->width;
    const uint32_t *triangles = raster->triangles + (size_t)y * raster->width;
    tb_uv_raster_row(raster, y, &self->twin_uvs->x, 2, &row->x);
    for (int x = 0; x < raster->width; x++) {
        if (counts[x] && !self->has_twin[triangles[x]]) {
            int first = x;
            while (x + 1 < raster->width && counts[x + 1] && triangles[x + 1] == triangles[x]) {
                x++;
            }
            uint32_t guess = self->guesses[triangles[x]];
            row[first] = search(self, triangles[x], first, y, &guess);
            row[x] = search(self, triangles[x], x, y, &guess);
            bisect(self, triangles[x], first, x, y, row, guess);
        }
    }
}

TB_INLINE float sample_at(const void *pixels, tb_depth depth, int index) {
    if (depth == TB_U8) {
        return (float)((const uint8_t *)pixels)[index] * (1.0F / UINT8_MAX);
    }
    return depth == TB_U16 ? (float)((const uint16_t *)pixels)[index] * (1.0F / UINT16_MAX)
                           : ((const float *)pixels)[index];
}

/* As tb_image_sample, but in loops that know the depth and vectorise. */
TB_INLINE void tap_as(const tb_image *source, tb_depth depth, const tb_vec2 *places, int count,
                      float *restrict values) {
    int width = source->width;
    int height = source->height;
    int right = width > 1;
    int down = height > 1 ? width : 0;
    int firsts[STRETCH];
    float across[STRETCH];
    float below[STRETCH];
    for (int i = 0; i < count; i++) {
        float x = tb_clamp(places[i].x * (float)width - 0.5F, 0, (float)(width - 1));
        float y = tb_clamp(places[i].y * (float)height - 0.5F, 0, (float)(height - 1));
        int column = tb_min_int((int)x, width - 1 - right);
        int row = tb_min_int((int)y, tb_max_int(height - 2, 0));
        firsts[i] = row * width + column;
        across[i] = x - (float)column;
        below[i] = y - (float)row;
    }
    const void *pixels = source->pixels;
    for (int i = 0; i < count; i++) {
        int at = firsts[i];
        float upper =
            tb_mix(sample_at(pixels, depth, at), sample_at(pixels, depth, at + right), across[i]);
        float lower = tb_mix(sample_at(pixels, depth, at + down),
                             sample_at(pixels, depth, at + down + right), across[i]);
        values[i] = tb_mix(upper, lower, below[i]);
    }
}

/* Stretches that are off the islands are left as they were. */
TB_KERNEL static void tap_row(const tb_image *source, const uint8_t *counts, const tb_vec2 *places,
                              float *values) {
    static const uint8_t uncovered[STRETCH] = {0};
    for (int x = 0; x < source->width; x += STRETCH) {
        int count = tb_min_int(STRETCH, source->width - x);
        if (memcmp(counts + x, uncovered, (size_t)count) == 0) {
            continue;
        }
        if (source->depth == TB_U8) {
            tap_as(source, TB_U8, places + x, count, values + x);
        } else if (source->depth == TB_U16) {
            tap_as(source, TB_U16, places + x, count, values + x);
        } else {
            tap_as(source, TB_FLOAT, places + x, count, values + x);
        }
    }
}

static tb_status find_twins(void *context, tb_range triangles, tb_log *log) {
    (void)log;
    const mirror *self = context;
    for (uint32_t i = triangles.first; i < triangles.end; i++) {
        find_twin(self, i, i > triangles.first ? self->guesses[i - 1] : 0);
    }
    return TB_OK;
}

static tb_status reflect_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const mirror *self = context;
    size_t width = (size_t)self->image->width;
    float *places = self->scratch + (size_t)rows.worker * 3 * width;
    float *values = places + 2 * width;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        reflect_row(self, y, (tb_vec2 *)places);
        tap_row(self->source, self->raster.counts + (size_t)y * width, (tb_vec2 *)places, values);
        tb_image_store_row(self->image, y, values);
    }
    return TB_OK;
}

static tb_status reflect(mirror *self, tb_arena *arena, tb_log *log) {
    const uint32_t batch = 256;
    tb_image *image = self->image;
    uint32_t count = self->surface->layout.count;
    self->twin_uvs = TB_NEW(arena, tb_vec2, 3 * (size_t)count);
    self->has_twin = TB_NEW(arena, bool, count);
    self->guesses = TB_NEW(arena, uint32_t, count);
    self->scratch = TB_NEW(arena, float, 3 * (size_t)image->width * (size_t)tb_worker_count());
    if (!self->twin_uvs || !self->has_twin || !self->guesses || !self->scratch) {
        return tb_out_of_memory(log);
    }
    TB_TRY(
        tb_uv_rasterize(&self->surface->layout, image->width, image->height, &self->raster, log));
    TB_TRY(tb_parallel_tasks(count, batch, find_twins, self, log));
    TB_TRY(tb_parallel_tasks((uint32_t)image->height, tb_rows_per_range((size_t)image->width),
                             reflect_rows, self, log));
    return tb_pad_islands(image, self->raster.counts, log);
}

tb_status tb_face_mesh_mirror(const tb_face_mesh *face, const tb_image *source, tb_image *mirrored,
                              tb_log *log) {
    *mirrored = (tb_image){0};
    if (source->channels != 1) {
        return tb_fail(log, TB_BAD_USAGE, "only a grey image can be mirrored through a face");
    }
    size_t rest = tb_image_row_size(source) * source->height - tb_sample_size(source->depth);
    if (memcmp(source->pixels, tb_image_at(source, 1, 0), rest) == 0) {
        /* End masks are often all one value. */
        return tb_image_convert(source, 1, source->depth, mirrored, log);
    }
    TB_TRY(tb_image_create(mirrored, source->width, source->height, 1, source->depth, log));
    tb_arena arena = {0};
    mirror self = {face->surface, .source = source, .image = mirrored};
    tb_status status = reflect(&self, &arena, log);
    tb_uv_raster_free(&self.raster);
    tb_arena_free(&arena);
    if (status != TB_OK) {
        tb_image_free(mirrored);
    }
    return status;
}
