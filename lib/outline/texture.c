/* The texture store. A shader taps it at vertices alone, so corners are what must come out right.
 */
#include "mesh/uv_raster.h"
#include "outline/mesh_bake.h"

#include <stdlib.h>
#include <string.h>

#define WRONG_DEGREES 10.0F
#define TOLERATED_SHARE 0.05 /* of corners that are wrong, before it is worth a warning */

typedef struct painter {
    const tb_outline_encoding *encoding;
    tb_arena scratch;
    tb_uv_layout layout;
    tb_uv_raster raster;
    tb_channels channels;
    float *values; /* for each of the layout's corners, one for each of the texture's channels */
    tb_image *texture;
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

static bool draw_rows(const painter *self) {
    tb_image *texture = self->texture;
    bool drawn = true;
#pragma omp parallel reduction(&& : drawn)
    {
        float *row = tb_alloc((size_t)texture->width * texture->channels, sizeof *row);
        drawn = row != NULL;
#pragma omp for schedule(dynamic, 16)
        for (int y = 0; y < texture->height; y++) {
            if (row) {
                tb_uv_raster_row(&self->raster, y, self->values, texture->channels, row);
                tb_image_store_row(texture, y, row);
            }
        }
        free(row);
    }
    return drawn;
}

static tb_vec3 decode(const painter *self, const float *texel) {
    float values[4] = {0};
    for (int k = 0; k < self->channels.count; k++) {
        values[k] = texel[self->channels.places[k]];
    }
    return tb_normalize(tb_outline_decode(self->encoding, values));
}

static void warn_of_wrong_corners(const painter *self, tb_log *log) {
    float least = cosf(tb_radians(WRONG_DEGREES));
    size_t count = (size_t)3 * self->layout.count;
    size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
    for (size_t i = 0; i < count; i++) {
        tb_vec2 uv = self->layout.uvs[i];
        tb_vec4 tap = tb_image_sample(self->texture, tb_repeat(uv.x), tb_repeat(uv.y));
        tb_vec3 read = decode(self, (float[]){tap.x, tap.y, tap.z, tap.w});
        wrong += tb_dot(read, decode(self, self->values + i * self->texture->channels)) < least;
    }
    if ((double)wrong > TOLERATED_SHARE * (double)count) {
        tb_warn(log,
                "%.0f%% of corners read a direction over %.0f degrees off, because UVs overlap or "
                "hard edges share texels; bake one material at a time with `part`, raise `size`, "
                "or use `store` color",
                100.0 * (double)wrong / (double)count, WRONG_DEGREES);
    }
}

static tb_status draw(painter *self, const tb_mesh_bake *bakes, int size, tb_log *log) {
    int channels = strchr(self->encoding->channels, 'a') ? 4 : 3;
    TB_TRY(tb_image_create(self->texture, size, size, channels, TB_U8, log));
    self->texture->tag = tb_outline_tag(self->encoding);
    TB_TRY(tb_uv_rasterize(&self->layout, size, size, &self->raster, log));
    self->values = TB_NEW(&self->scratch, float, (size_t)3 * channels * self->layout.count);
    if (!self->values) {
        return tb_out_of_memory(log);
    }
    list_values(self, bakes);
    TB_TRY(draw_rows(self) ? tb_pad_islands(self->texture, self->raster.counts, log)
                           : tb_out_of_memory(log));
    warn_of_wrong_corners(self, log);
    return TB_OK;
}

tb_status tb_draw_outline(const tb_scene *scene, const tb_selection *selection,
                          const tb_outline_options *options, const tb_mesh_bake *bakes,
                          tb_image *texture, tb_log *log) {
    painter self = {.encoding = &options->encoding,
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
