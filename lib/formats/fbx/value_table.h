/* An attribute as FBX's IndexToDirect stores it. */
#ifndef TOONBAKE_FORMATS_FBX_VALUE_TABLE_H
#define TOONBAKE_FORMATS_FBX_VALUE_TABLE_H

#include "formats/fbx/layers.h"

typedef struct fbx_value_table {
    float *values;
    float *fourths; /* where the attribute is wider than `values`; else NULL */
    uint32_t count;
    uint32_t *indices; /* by the file's corner */
} fbx_value_table;

/* Equal values are stored once, in the order of their first corners, which leaves a small part of
 * an 8-bit colour layer. With `by_vertex` only the corners of one vertex share a value: in a UV
 * set, sharing means that faces are sewn together. `values` is NULL if memory runs out. */
fbx_value_table tb_fbx_tabulate(tb_arena *arena, const fbx_geometry *geometry, const tb_mesh *mesh,
                                const tb_attribute *attribute, int width, bool by_vertex);

/* What an edit writes. */
typedef struct fbx_edit_tables {
    fbx_value_table own;
    fbx_value_table binormals; /* of an edit of tangents */
} fbx_edit_tables;

/* `normals` are the mesh's as they will be written. Threads may take different edits. */
tb_status tb_fbx_tabulate_edit(tb_arena *arena, const fbx_geometry *geometry, const tb_mesh *mesh,
                               const tb_attribute *normals, const tb_edit *edit,
                               fbx_edit_tables *tables, tb_log *log);

#endif
