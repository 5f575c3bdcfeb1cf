/* From values by corner to values by vertex, for formats that store only those. */
#ifndef TOONBAKE_FORMATS_VERTEX_SPLIT_H
#define TOONBAKE_FORMATS_VERTEX_SPLIT_H

#include "mesh/scene.h"

/* Vertices are numbered from `first_vertex`. They keep their numbers, and copies follow them. */
typedef struct tb_split {
    const tb_mesh *mesh;
    const tb_mesh_run *runs; /* some of the mesh's, which use these vertices alone */
    size_t run_count;
    uint32_t first_vertex;
    uint32_t vertex_count;
    const tb_attribute *attributes[TB_SLOT_COUNT]; /* or NULL: what corners must agree in */
    uint32_t *indices; /* room for the mesh's corners: those of the runs get their vertices */

    uint32_t copy_count;
    uint32_t *corners; /* by vertex and copy: one that has its values, or TB_NO_CORNER */
} tb_split;

/* Copies a vertex for each further set of values among its corners, in linear time. Fills
 * `indices` and the members after it. */
tb_status tb_split_vertices(tb_split *split, tb_arena *arena, tb_log *log);

/* The vertex that a vertex or a copy came from. */
static inline uint32_t tb_split_source(const tb_split *split, uint32_t vertex) {
    return vertex < split->vertex_count
               ? vertex
               : split->mesh->corner_vertices[split->corners[vertex]] - split->first_vertex;
}

/* The copies of each vertex as a chain: entry v is the next copy after vertex or copy v, or 0.
 * NULL if memory runs out. */
uint32_t *tb_split_chains(const tb_split *split, tb_arena *arena);

#endif
