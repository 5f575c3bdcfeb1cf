/* A block of vectors with each component in a row of its own, as vector instructions want them. */
#ifndef TOONBAKE_MESH_LANES_H
#define TOONBAKE_MESH_LANES_H

#include "base/kernel.h"
#include "mesh/scene.h"

#include <string.h>

#define TB_LANES 64

typedef struct tb_lanes {
    float x[TB_LANES], y[TB_LANES], z[TB_LANES];
} tb_lanes;

TB_INLINE tb_vec3 tb_lane(const tb_lanes *from, int i) {
    return (tb_vec3){from->x[i], from->y[i], from->z[i]};
}

TB_INLINE void tb_lane_put(tb_lanes *to, int i, tb_vec3 v) {
    to->x[i] = v.x;
    to->y[i] = v.y;
    to->z[i] = v.z;
}

/* Looks up `count` places in `table`, or with NULL copies them. The rest of the row becomes 0. */
TB_INLINE void tb_lanes_look_up(const uint32_t *table, const uint32_t *places, int count,
                                uint32_t found[restrict TB_LANES]) {
    for (int i = 0; i < count; i++) {
        found[i] = table ? table[places[i]] : places[i];
    }
    for (int i = count; i < TB_LANES; i++) {
        found[i] = 0;
    }
}

/* Fetches the first two or three components of a whole row of values that are `width` wide. Four
 * are stored at once, since single stores would be the limit. */
TB_INLINE void tb_lanes_gather(const float *values, int width, const uint32_t indices[TB_LANES],
                               int components, tb_lanes *restrict to) {
    typedef float four __attribute__((vector_size(4 * sizeof(float))));
    float *rows[] = {to->x, to->y, to->z};
    for (int i = 0; i < TB_LANES; i += 4) {
        const float *at[4];
        for (int k = 0; k < 4; k++) {
            at[k] = values + (size_t)indices[i + k] * width;
        }
        for (int k = 0; k < components; k++) {
            four fetched = {at[0][k], at[1][k], at[2][k], at[3][k]};
            memcpy(rows[k] + i, &fetched, sizeof fetched);
        }
    }
}

/* The mesh must have a vertex. */
TB_INLINE void tb_lanes_positions(const tb_mesh *mesh, const uint32_t *corners, int count,
                                  uint32_t vertices[TB_LANES], tb_lanes *to) {
    tb_lanes_look_up(mesh->corner_vertices, corners, count, vertices);
    tb_lanes_gather(&mesh->positions->x, 3, vertices, 3, to);
}

#endif
