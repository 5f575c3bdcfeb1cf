/* Starting masks: the head's shading drawn onto the texture and cut at each key. */
#include "base/kernel.h"
#include "face/mesh_shading.h"

#include <string.h>

#define BANDS 32

tb_face_mesh_options tb_face_mesh_defaults(void) {
    return (tb_face_mesh_options){
        .count = 9, .width = 1024, .height = 1024, .roundness = 0.4F, .nose = 1};
}

static void shade_row(const face_surface *surface, const face_shading *shading,
                      const tb_uv_raster *raster, int y, tb_vec3 *points, float *angles) {
    const uint8_t *counts = raster->counts + (size_t)y * raster->width;
    tb_uv_raster_row(raster, y, &surface->corners->x, 3, &points->x);
    for (int x = 0; x < raster->width; x++) {
        int first = x;
        while (x < raster->width && counts[x]) {
            x++;
        }
        if (x > first) {
            tb_face_shading_angles(shading, points + first, x - first, angles + first);
        }
    }
}

/* Each texel's last lit angle, padded. */
static tb_status draw_angles(const face_surface *surface, const face_shading *shading,
                             tb_image *angles, float *scratch, tb_log *log) {
    tb_uv_raster raster;
    TB_TRY(tb_uv_rasterize(&surface->layout, angles->width, angles->height, &raster, log));
#pragma omp parallel for schedule(dynamic)
    for (int band = 0; band < BANDS; band++) {
        tb_vec3 *points = (tb_vec3 *)scratch + (size_t)band * angles->width;
        for (int y = band * angles->height / BANDS; y < (band + 1) * angles->height / BANDS; y++) {
            shade_row(surface, shading, &raster, y, points, tb_image_row(angles, y));
        }
    }
    tb_status status = tb_pad_islands(angles, raster.counts, log);
    tb_uv_raster_free(&raster);
    return status;
}

/* For each texel, the inverse of the angles' change across it: the smaller step each way, so that
 * an edge stays one texel wide where islands' paddings meet. */
TB_KERNEL static void find_sharpness(const float *above, const float *row, const float *below,
                                     int width, float *restrict sharpness) {
    const float least_change = 1e-4F;
    sharpness[0] = sharpness[width - 1] = 1 / least_change;
    for (int x = 1; x < width - 1; x++) {
        float across = tb_min(fabsf(row[x + 1] - row[x]), fabsf(row[x] - row[x - 1]));
        float down = tb_min(fabsf(below[x] - row[x]), fabsf(row[x] - above[x]));
        sharpness[x] = 1 / tb_max(sqrtf(across * across + down * down), least_change);
    }
}

TB_KERNEL static void cut(const float *angles, const float *sharpness, int width, float key,
                          uint8_t *restrict mask) {
    for (int x = 0; x < width; x++) {
        mask[x] =
            (uint8_t)(tb_saturate(0.5F + (angles[x] - key) * sharpness[x]) * UINT8_MAX + 0.5F);
    }
}

/* The first mask is all lit and the last all dark, so nothing pops when a shader changes sides. */
static void cut_masks(const tb_image *angles, int count, float *scratch, tb_image *masks) {
    int width = angles->width;
#pragma omp parallel for schedule(dynamic)
    for (int band = 0; band < BANDS; band++) {
        float *sharpness = scratch + (size_t)band * width;
        for (int y = band * angles->height / BANDS; y < (band + 1) * angles->height / BANDS; y++) {
            const float *row = tb_image_row(angles, y);
            find_sharpness(tb_image_row(angles, tb_max_int(y - 1, 0)), row,
                           tb_image_row(angles, tb_min_int(y + 1, angles->height - 1)), width,
                           sharpness);
            memset(tb_image_row(masks, y), UINT8_MAX, (size_t)width);
            for (int key = 1; key < count - 1; key++) {
                cut(row, sharpness, width, face_key_angle(key, count),
                    tb_image_row(&masks[key], y));
            }
        }
    }
}

static tb_status make_masks(const face_surface *surface, const tb_face_mesh_options *options,
                            tb_arena *arena, tb_image *angles, tb_image *masks, tb_log *log) {
    TB_TRY(tb_image_create(angles, options->width, options->height, 1, TB_FLOAT, log));
    if ((size_t)options->width * options->height * options->count > TB_MAX_BYTES) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "%d masks of %dx%d are over the limit of 2 GiB; use a smaller count or size",
                       options->count, options->width, options->height);
    }
    face_shading *shading = TB_NEW(arena, face_shading, 1);
    float *scratch = TB_NEW(arena, float, (size_t)3 * BANDS * options->width);
    if (!shading || !scratch) {
        return tb_out_of_memory(log);
    }
    face_surface skin = *surface;
    skin.tree = surface->skin_tree;
    TB_TRY(tb_face_shading_create(&skin, options, shading, log));
    TB_TRY(draw_angles(surface, shading, angles, scratch, log));
    for (int key = 0; key < options->count; key++) {
        TB_TRY(tb_image_create(&masks[key], options->width, options->height, 1, TB_U8, log));
    }
    cut_masks(angles, options->count, scratch, masks);
    return TB_OK;
}

tb_status tb_face_mesh_masks(const tb_face_mesh *face, const tb_face_mesh_options *options,
                             tb_image *masks, tb_log *log) {
    if (options->count < 2 || options->count > TB_MAX_KEYS) {
        return tb_fail(log, TB_BAD_USAGE, "a set has 2 to %d masks, not %d", TB_MAX_KEYS,
                       options->count);
    }
    memset(masks, 0, (size_t)options->count * sizeof *masks);
    tb_arena arena = {0};
    tb_image angles = {0};
    tb_status status = make_masks(face->surface, options, &arena, &angles, masks, log);
    tb_image_free(&angles);
    tb_arena_free(&arena);
    for (int key = 0; status != TB_OK && key < options->count; key++) {
        tb_image_free(&masks[key]);
    }
    return status;
}
