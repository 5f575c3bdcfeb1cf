/* Layer elements: how a geometry stores a value for each corner, and where our tag goes. */
#ifndef TOONBAKE_FORMATS_FBX_LAYERS_H
#define TOONBAKE_FORMATS_FBX_LAYERS_H

#include "formats/fbx/arrays.h"
#include "mesh/scene.h"

/* The child of a layer element that holds our tag. Importers pass over children that they do not
 * know, whereas an element's name is the artist's, and textures refer to it. */
#define FBX_TAG_NODE "Toonbake"
#define FBX_UNUSED_TAG "unused" /* a UV set that only keeps a later one in its place */

typedef struct fbx_layer_kind {
    const char *element;
    const char *values;
    const char *indices;
    const char *fourths; /* the array of w, or NULL */
    int width;
    int version;  /* of a new element; from 102 it has `fourths` */
    float filler; /* for a corner with no value */
} fbx_layer_kind;

extern const fbx_layer_kind tb_fbx_binormals;
const fbx_layer_kind *tb_fbx_layer_kind(int slot);

/* Which element of its kind a slot is. */
static inline int fbx_layer_number(int slot) {
    return slot >= TB_UV0 ? slot - TB_UV0 : 0;
}

/* A geometry's element of a kind, counted in the file's order, or NULL. */
fbx_node *tb_fbx_element(const fbx_node *geometry, const fbx_layer_kind *kind, int number);

/* Where a mesh is in the file. Polygons of under three corners are in the file alone. */
typedef struct fbx_geometry {
    fbx_node *node;
    uint32_t file_corner_count;
    uint32_t *file_corners; /* by the mesh's corner; NULL where no polygon was left out */
    uint32_t *file_faces;   /* likewise */
    int skin;
    fbx_node **shapes; /* by the mesh's shape */
} fbx_geometry;

/* Tangents and binormals are two thirds of a file that has them, and engines compute their own, so
 * with `geometry_only` they are read only if they hold a bake. */
void tb_fbx_want_layers(fbx_document *document, fbx_array **wanted, const fbx_node *geometry,
                        bool geometry_only);

/* Fills the runs and attributes of a mesh that has its faces. */
void tb_fbx_read_layers(fbx_document *document, const fbx_geometry *geometry, tb_mesh *mesh,
                        tb_log *log);

#endif
