#include "outline/width/vertex_texture.h"

#include "image/color.h"
#include "mesh/uv_raster.h"

#include <stdlib.h>

#define SIZE 1024
#define FEW_VERTICES 1000 /* with fewer, half that size keeps them apart */
#define GREEN 1

/* The texel at or before a tap, counted from `step` further on. */
static int texel_at(float place, int step, int size) {
    int texel = (int)floorf((place - floorf(place)) * (float)size - 0.5F) + step;
    return (texel + size) % size;
}

static void mark(const tb_vertex_width *vertex, bool srgb_red, tb_image *texture,
                 uint8_t *covered) {
    int size = texture->width;
    float width = tb_saturate(vertex->width);
    const float values[3] = {srgb_red ? tb_linear_to_srgb(width) : width, width, width};
    for (int k = 0; k < 4; k++) {
        int x = texel_at(vertex->uv.x, k % 2, size);
        int y = texel_at(vertex->uv.y, k / 2, size);
        uint8_t *texel = tb_image_at(texture, x, y);
        if (width * UINT8_MAX >= (float)texel[GREEN]) {
            tb_samples_store(texel, TB_U8, values, TB_COUNT(values));
        }
        covered[(size_t)y * size + x] = 1;
    }
}

tb_status tb_draw_vertex_widths(const tb_vertex_width *vertices, size_t count, bool srgb_red,
                                tb_image *texture, tb_log *log) {
    int size = count < FEW_VERTICES ? SIZE / 2 : SIZE;
    TB_TRY(tb_image_create(texture, size, size, 3, TB_U8, log));
    uint8_t *covered = tb_alloc_zeroed((size_t)size, (size_t)size);
    if (!covered) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < count; i++) {
        if (isfinite(vertices[i].uv.x + vertices[i].uv.y)) {
            mark(&vertices[i], srgb_red, texture, covered);
        }
    }
    tb_status status = tb_pad_islands(texture, covered, log);
    free(covered);
    return status;
}
