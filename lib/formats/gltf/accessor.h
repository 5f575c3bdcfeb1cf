/* glTF's typed arrays: packed, interleaved, quantised or sparse. */
#ifndef TOONBAKE_FORMATS_GLTF_ACCESSOR_H
#define TOONBAKE_FORMATS_GLTF_ACCESSOR_H

#include "formats/gltf/document.h"

/* Checked: every element and sparse index lies inside its bytes. */
typedef struct tb_accessor {
    json_t *json;
    uint32_t count;
    int width;
    int component;
    bool normalized;
    size_t element_size;
    const uint8_t *data; /* NULL for zeros */
    size_t stride;
    uint32_t sparse_count;
    size_t sparse_index_size;
    const uint8_t *sparse_indices;
    const uint8_t *sparse_values;
    const char *outside; /* a file outside the model's folder that some of it is in, or NULL */
} tb_accessor;

tb_status tb_accessor_open(const tb_gltf *gltf, const json_t *index, tb_accessor *accessor,
                           tb_log *log);

/* The same for the entry `name` of a primitive's attributes or of a target, which must have
 * `vertex_count` elements. */
tb_status tb_accessor_open_attribute(const tb_gltf *gltf, const json_t *attributes,
                                     const char *name, uint32_t vertex_count, tb_accessor *accessor,
                                     tb_log *log);

/* The element that sparse entry `entry` replaces. */
uint32_t tb_accessor_sparse_index(const tb_accessor *accessor, uint32_t entry);

/* The file's own bytes, if they already are a plain array of `width` four-byte components. */
void *tb_accessor_in_place(const tb_accessor *accessor, int component, int width);

/* Writes `width` floats for each element. Those that the accessor lacks are left as they are. */
void tb_accessor_read_floats(const tb_accessor *accessor, int width, float *values);

/* Writes a scalar accessor of unsigned integers. */
void tb_accessor_read_indices(const tb_accessor *accessor, uint32_t *indices);

#endif
