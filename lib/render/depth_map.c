#include "render/depth_map.h"

#include "render/fragments.h"

#include <stdlib.h>

#define TILE_SAMPLES ((size_t)TILE_PIXELS * SAMPLES)

TB_INLINE float depth_code(const depth_map *map, float depth) {
    return tb_clamp((map->lens.farthest - depth) * map->codes_per_metre + 1, 1, UINT16_MAX);
}

TB_KERNEL static void store_tile(depth_map map, const float *nearness, uint16_t *restrict codes) {
    for (size_t i = 0; i < TILE_SAMPLES; i++) {
        float code = depth_code(&map, depth_at(&map.lens.port, nearness[i])) + 0.25F;
        codes[i] = (uint16_t)(nearness[i] > 0 ? code : 0);
    }
}

static bool fill_map(const view *seen, depth_map *map) {
    bool whole = true;
#pragma omp parallel reduction(&& : whole)
    {
        tile_work *work = tb_tile_work_create();
        whole = work != NULL;
#pragma omp for schedule(dynamic, 4)
        for (int tile = 0; tile < seen->tiles.columns * seen->tiles.rows; tile++) {
            if (whole && !tile_is_empty(seen, tile)) {
                whole = tb_tile_rasterise(work, seen, tile);
                store_tile(*map, work->samples.nearness, map->codes + tile * TILE_SAMPLES);
            }
        }
        tb_tile_work_free(work);
    }
    return whole;
}

tb_status tb_depth_map_create(const tb_stage *stage, const projection *lens, view_content content,
                              depth_map *map, tb_log *log) {
    *map = (depth_map){.lens = *lens,
                       .codes_per_metre = (UINT16_MAX - 1) / (lens->farthest - lens->nearest)};
    view seen;
    tb_status status = tb_view_create(stage, lens, content, &seen, log);
    if (status == TB_OK) {
        map->columns = seen.tiles.columns;
        map->codes = tb_alloc_zeroed((size_t)seen.tiles.columns * seen.tiles.rows,
                                     TILE_SAMPLES * sizeof *map->codes);
        status = map->codes && fill_map(&seen, map) ? TB_OK : tb_out_of_memory(log);
    }
    tb_view_free(&seen);
    return status;
}

/* Beyond the picture its border goes on. */
static const uint16_t *pixel_codes(const depth_map *map, int x, int y) {
    size_t column = (size_t)tb_clamp_int(x, 0, map->lens.port.width - 1);
    size_t row = (size_t)tb_clamp_int(y, 0, map->lens.port.height - 1);
    size_t tile = row / TILE * (size_t)map->columns + column / TILE;
    return map->codes + tile * TILE_SAMPLES + (row % TILE * TILE + column % TILE) * SAMPLES;
}

static float pixel_nearer(const depth_map *map, int x, int y, int code) {
    const uint16_t *codes = pixel_codes(map, x, y);
    int count = 0;
    for (int k = 0; k < SAMPLES; k++) {
        count += codes[k] >= code;
    }
    return (float)count / SAMPLES;
}

float tb_depth_map_nearer(const depth_map *map, float x, float y, float depth) {
    float width = (float)map->lens.port.width;
    float height = (float)map->lens.port.height;
    float across = tb_clamp(x + width / 2 + 0.5F, 0, width);
    float down = tb_clamp(y + height / 2 + 0.5F, 0, height);
    int right = (int)across;
    int lower = (int)down;
    int code = (int)depth_code(map, depth);
    float rows[2];
    for (int k = 0; k < 2; k++) {
        rows[k] = tb_mix(pixel_nearer(map, right - 1, lower - 1 + k, code),
                         pixel_nearer(map, right, lower - 1 + k, code), across - (float)right);
    }
    return tb_mix(rows[0], rows[1], down - (float)lower);
}

float tb_depth_map_at(const depth_map *map, int x, int y, float empty) {
    const uint16_t *codes = pixel_codes(map, x, y);
    float sum = 0;
    for (int k = 0; k < SAMPLES; k++) {
        sum += codes[k] ? map->lens.farthest - (float)(codes[k] - 1) / map->codes_per_metre : empty;
    }
    return sum / SAMPLES;
}
