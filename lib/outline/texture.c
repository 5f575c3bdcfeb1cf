/* The texture store. A shader taps it at vertices alone, so corners are what must come out right.
 */
#include "base/parallel.h"
#include "mesh/uv_raster.h"
#include "outline/mesh_bake.h"

#include <string.h>

#define WRONG_DEGREES 10.0F
#define TOLERATED_SHARE 0.05 /* of corners that are wrong, as a few are where islands touch */

typedef struct painter {
    const tb_scene *scene;
    const tb_selection *selection;
    const tb_outline_encoding *encoding;
    tb_arena scratch;
    tb_uv_layout layout;
    tb_uv_raster raster;
    tb_channels channels;
    float *values; /* for each of the layout's corners, one for each of the texture's channels */
    tb_image *texture;
    atomic_size_t wrong; /* corners that read another direction than their own */
} painter;

static void list_values(const painter *self, const tb_mesh_bake *bakes) {
    int width = self->texture->channels;
    for (size_t i = 0; i < (size_t)3 * self->layout.count; i++) {
        const float *encoded =
            tb_attribute_at(&bakes[self->layout.meshes[i / 3]].encoded, self->layout.corners[i]);
        for (int k = 0; k < self->channels.count; k++) {
            self->values[i * width + self->channels.places[k]] = encoded[k];
        }
    }
}

static tb_vec3 decode(const painter *self, const float *texel) {
    float values[4] = {0};
    for (int k = 0; k < self->channels.count; k++) {
        values[k] = texel[self->channels.places[k]];
    }
    return tb_normalize(tb_outline_decode(self->encoding, values));
}

static tb_status count_wrong_corners(void *context, tb_range corners, tb_log *log) {
    (void)log;
    painter *self = context;
    float least = cosf(tb_radians(WRONG_DEGREES));
    size_t wrong = 0;
    for (size_t i = corners.first; i < corners.end; i++) {
        tb_vec2 uv = self->layout.uvs[i];
        tb_vec4 tap = tb_image_sample(self->texture, tb_repeat(uv.x), tb_repeat(uv.y));
        tb_vec3 read = decode(self, (float[]){tap.x, tap.y, tap.z, tap.w});
        wrong += tb_dot(read, decode(self, self->values + i * self->texture->channels)) < least;
    }
    self->wrong += wrong;
    return TB_OK;
}

static tb_status judge_corners(painter *self, tb_log *log) {
    uint32_t count = 3 * self->layout.count;
    TB_TRY(tb_parallel_tasks(count, TB_ITEMS_PER_RANGE, count_wrong_corners, self, log));
    double share = (double)self->wrong / count;
    if (share <= TOLERATED_SHARE) {
        return TB_OK;
    }
    if ((double)self->raster.overlapped > TB_MIXED_OVERLAP * (double)self->raster.covered) {
        TB_TRY(tb_check_one_texture(self->scene, self->selection, log));
    }
    /* No bake can do better: such a mesh has one texel for corners in different frames. */
    tb_warn(log,
            "%.0f%% of corners read a direction over %.0f degrees off, because UVs overlap or "
            "hard edges share texels; cut the UVs there, raise `size`, or use `store` normal",
            100 * share, WRONG_DEGREES);
    return TB_OK;
}

static tb_status draw(painter *self, const tb_mesh_bake *bakes, int size, tb_log *log) {
    int channels = strchr(self->encoding->channels, 'a') ? 4 : 3;
    TB_TRY(tb_image_create(self->texture, size, size, channels, TB_U8, log));
    self->texture->tag = bakes[self->layout.meshes[0]].encoded.tag;
    TB_TRY(tb_uv_rasterize(&self->layout, size, size, &self->raster, log));
    self->values = TB_NEW(&self->scratch, float, (size_t)3 * channels * self->layout.count);
    if (!self->values) {
        return tb_out_of_memory(log);
    }
    list_values(self, bakes);
    TB_TRY(tb_uv_raster_paint(&self->raster, self->values, self->texture, log));
    return judge_corners(self, log);
}

tb_status tb_draw_outline(const tb_scene *scene, const tb_selection *selection,
                          const tb_outline_options *options, const tb_mesh_bake *bakes,
                          tb_image *texture, tb_log *log) {
    painter self = {.scene = scene,
                    .selection = selection,
                    .encoding = &options->encoding,
                    .channels = tb_channels_parse(options->encoding.channels),
                    .texture = texture};
    tb_status status = tb_uv_layout_gather(scene, selection, 0, &self.scratch, &self.layout, log);
    if (status == TB_OK) {
        status = draw(&self, bakes, options->texture_size, log);
    }
    if (status != TB_OK) {
        tb_image_free(texture);
    }
    tb_uv_raster_free(&self.raster);
    tb_arena_free(&self.scratch);
    return status;
}
