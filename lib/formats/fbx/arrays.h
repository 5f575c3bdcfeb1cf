/* Decodes arrays. They are most of a file and few are needed, so readers first say which they
 * want, and then all of those are decoded side by side. */
#ifndef TOONBAKE_FORMATS_FBX_ARRAYS_H
#define TOONBAKE_FORMATS_FBX_ARRAYS_H

#include "formats/fbx/document.h"

/* Room after an array's last number, for a value that stands in for missing ones. */
#define FBX_SPARE_NUMBERS 4

typedef enum fbx_number_type { FBX_FLOATS, FBX_INTEGERS } fbx_number_type;

typedef struct fbx_array {
    union {
        float *floats;
        uint32_t *integers; /* negative ones wrap */
    };
    uint32_t count;
    uint32_t largest; /* of the integers */
    bool not_finite;  /* some floats were not, and are 0 now */
    fbx_number_type type;
    fbx_value source;
    const fbx_node *node;
    struct fbx_array *next;
} fbx_array;

/* Adds the child of `parent` with this name, if it has one, to the list `wanted`. */
void tb_fbx_want(fbx_document *document, fbx_array **wanted, const fbx_node *parent,
                 const char *name, fbx_number_type type);

tb_status tb_fbx_decode(fbx_document *document, fbx_array *wanted, tb_log *log);

/* A decoded array, or an empty one. */
static inline const fbx_array *fbx_decoded(const fbx_node *parent, const char *name) {
    static const fbx_array empty;
    const fbx_node *node = tb_fbx_child(parent, name);
    return node && node->array ? node->array : &empty;
}

#endif
