/* The depth of every sample of a view, for shadows, rims and edge lines. */
#ifndef TOONBAKE_RENDER_DEPTH_MAP_H
#define TOONBAKE_RENDER_DEPTH_MAP_H

#include "render/view.h"

/* By tile, pixel and sample. Codes fall from the stage's nearest depth to 1 at its farthest, and 0
 * is empty, so that empty tiles are never touched. */
typedef struct depth_map {
    projection lens;
    int columns;
    float codes_per_metre;
    uint16_t *codes;
    bool lent; /* so the codes are not ours to free */
} depth_map;

tb_status tb_depth_map_create(const tb_stage *stage, const projection *lens, view_content content,
                              depth_map *map, tb_log *log);
void tb_depth_map_free(depth_map *map);

/* Keeps a stage's depth maps from one picture to the next. */
typedef struct depth_lender {
    tb_status (*lend)(const void *context, const projection *lens, view_content content,
                      depth_map *map, tb_log *log);
    const void *context;
} depth_lender;

/* For each place, the share of the samples about it that are nearer. Its x and y are pixels from
 * the picture's centre, and z is its depth. */
void tb_depth_map_nearer(const depth_map *map, const tb_lanes *places, int count, float *shares);

/* A pixel's mean depth, where empty samples count as `empty`. */
float tb_depth_map_at(const depth_map *map, int x, int y, float empty);

#endif
