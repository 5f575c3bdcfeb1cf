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
 * set, sharing means that faces are sewn together. */
fbx_value_table tb_fbx_tabulate(fbx_document *document, const fbx_geometry *geometry,
                                const tb_mesh *mesh, const tb_attribute *attribute, int width,
                                bool by_vertex);

#endif
