#include "render/depth_map.h"

#include "render/fragments.h"

#include <stdlib.h>
#include <string.h>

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

/* Where a pixel's codes start. Beyond the picture its border goes on. */
TB_INLINE uint32_t first_code(const depth_map *map, int x, int y) {
    uint32_t column = (uint32_t)tb_clamp_int(x, 0, map->lens.port.width - 1);
    uint32_t row = (uint32_t)tb_clamp_int(y, 0, map->lens.port.height - 1);
    uint32_t tile = row / TILE * (uint32_t)map->columns + column / TILE;
    return (tile * TILE_PIXELS + row % TILE * TILE + column % TILE) * SAMPLES;
}

/* Of two codes side by side. */
TB_INLINE int count_nearer(uint32_t pair, int code) {
    return ((int)(pair & UINT16_MAX) >= code) + ((int)(pair >> 16) >= code);
}

/* Only the middle loop reads the map, so that the other two vectorise. */
TB_KERNEL static void find_nearer(depth_map map, const tb_lanes *places, int count,
                                  float *restrict shares) {
    tb_vec2 size = {(float)map.lens.port.width, (float)map.lens.port.height};
    uint32_t starts[4][LANES];
    uint32_t pairs[4][LANES][SAMPLES / 2];
    float across[LANES];
    float down[LANES];
    EACH_LANE(i, count) {
        float x = tb_clamp(places->x[i] + size.x / 2 + 0.5F, 0, size.x);
        float y = tb_clamp(places->y[i] + size.y / 2 + 0.5F, 0, size.y);
        across[i] = x - (float)(int)x;
        down[i] = y - (float)(int)y;
        for (int k = 0; k < 4; k++) {
            starts[k][i] = first_code(&map, (int)x - 1 + k % 2, (int)y - 1 + k / 2);
        }
    }
    EACH_LANE(i, count) {
        for (int k = 0; k < 4; k++) {
            memcpy(pairs[k][i], map.codes + starts[k][i], sizeof pairs[k][i]);
        }
    }
    EACH_LANE(i, count) {
        int code = (int)depth_code(&map, places->z[i]);
        float nearer[4];
        for (int k = 0; k < 4; k++) {
            nearer[k] =
                (float)(count_nearer(pairs[k][i][0], code) + count_nearer(pairs[k][i][1], code));
        }
        shares[i] = tb_mix(tb_mix(nearer[0], nearer[1], across[i]),
                           tb_mix(nearer[2], nearer[3], across[i]), down[i]) /
                    SAMPLES;
    }
}

void tb_depth_map_nearer(const depth_map *map, const tb_lanes *places, int count, float *shares) {
    find_nearer(*map, places, count, shares);
}

float tb_depth_map_at(const depth_map *map, int x, int y, float empty) {
    const uint16_t *codes = map->codes + first_code(map, x, y);
    float sum = 0;
    for (int k = 0; k < SAMPLES; k++) {
        sum += codes[k] ? map->lens.farthest - (float)(codes[k] - 1) / map->codes_per_metre : empty;
    }
    return sum / SAMPLES;
}
