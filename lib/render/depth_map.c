/* Rasterises a view for its depths alone. A look-up counts the nearer samples in the four pixels
 * round a place, and mixes the counts bilinearly, so that a shadow's or a rim's edge is smooth. */
#include "render/depth_map.h"

#include "base/parallel.h"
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

typedef struct map_filling {
    const view *seen;
    const depth_map *map;
    tile_work **rooms; /* by worker, made when first needed */
} map_filling;

static tb_status fill_tiles(void *context, tb_range tiles, tb_log *log) {
    const map_filling *self = context;
    tile_work **work = &self->rooms[tiles.worker];
    for (int tile = (int)tiles.first; tile < (int)tiles.end; tile++) {
        if (tile_is_empty(self->seen, tile)) {
            continue;
        }
        *work = *work ? *work : tb_tile_work_create();
        if (!*work || !tb_tile_rasterise(*work, self->seen, tile)) {
            return tb_out_of_memory(log);
        }
        store_tile(*self->map, (*work)->samples.nearness, self->map->codes + tile * TILE_SAMPLES);
    }
    return TB_OK;
}

static tb_status fill_map(view *seen, depth_map *map, tb_log *log) {
    const uint32_t tiles_per_task = 8;
    uint32_t tiles = (uint32_t)(seen->tiles.columns * seen->tiles.rows);
    int workers = tb_worker_count();
    map->columns = seen->tiles.columns;
    map->codes = tb_alloc_zeroed(tiles, TILE_SAMPLES * sizeof *map->codes);
    map_filling task = {seen, map, TB_NEW(&seen->arena, tile_work *, (size_t)workers)};
    if (!map->codes || !task.rooms) {
        return tb_out_of_memory(log);
    }
    tb_status status = tb_parallel_tasks(tiles, tiles_per_task, fill_tiles, &task, log);
    for (int i = 0; i < workers; i++) {
        tb_tile_work_free(task.rooms[i]);
    }
    return status;
}

tb_status tb_depth_map_create(const tb_stage *stage, const projection *lens, view_content content,
                              depth_map *map, tb_log *log) {
    *map = (depth_map){.lens = *lens,
                       .codes_per_metre = (UINT16_MAX - 1) / (lens->farthest - lens->nearest)};
    view seen;
    tb_status status = tb_view_create(stage, lens, content, &seen, log);
    status = status == TB_OK ? fill_map(&seen, map, log) : status;
    tb_view_free(&seen);
    return status;
}

void tb_depth_map_free(depth_map *map) {
    if (!map->lent) {
        free(map->codes);
    }
    *map = (depth_map){0};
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
