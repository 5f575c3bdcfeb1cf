#include "formats/gltf/accessor.h"

#include "base/bytes.h"
#include "base/kernel.h"
#include "base/parallel.h"

static size_t component_size(int64_t component) {
    switch (component) {
    case GLTF_INT8:
    case GLTF_UINT8:
        return 1;
    case GLTF_INT16:
    case GLTF_UINT16:
        return 2;
    case GLTF_UINT32:
    case GLTF_FLOAT:
        return 4;
    default:
        return 0;
    }
}

/* Sets the width and the element size. A matrix pads each column to four bytes. */
static void measure(const char *type, size_t size, tb_accessor *accessor) {
    static const struct {
        const char *name;
        int rows;
        int columns;
    } types[] = {{"SCALAR", 1, 1}, {"VEC2", 2, 1}, {"VEC3", 3, 1}, {"VEC4", 4, 1},
                 {"MAT2", 2, 2},   {"MAT3", 3, 3}, {"MAT4", 4, 4}};
    for (size_t i = 0; i < TB_COUNT(types); i++) {
        if (strcmp(type, types[i].name) == 0) {
            size_t column = size * types[i].rows;
            accessor->width = types[i].rows * types[i].columns;
            accessor->element_size =
                types[i].columns > 1 ? (column + 3) / 4 * 4 * types[i].columns : column;
        }
    }
}

/* The first of `count` elements in the view that `holder` names, or NULL if they do not fit.
 * Without `stride`, they are packed. */
static const uint8_t *locate(const tb_gltf *gltf, const json_t *holder, size_t count, size_t size,
                             size_t *stride, tb_accessor *accessor) {
    int index = tb_gltf_index(json_object_get(holder, "bufferView"), gltf->view_count);
    int64_t offset = tb_gltf_whole(json_object_get(holder, "byteOffset"), 0);
    if (index < 0 || offset < 0 || size == 0) {
        return NULL;
    }
    const tb_gltf_view *view = &gltf->views[index];
    size_t step = stride && view->stride ? view->stride : size;
    if (stride) {
        *stride = step;
    }
    if (gltf->buffers[view->buffer].outside) {
        accessor->outside = gltf->buffers[view->buffer].path;
    }
    uint64_t end = (uint64_t)offset + (count > 0 ? (uint64_t)(count - 1) * step + size : 0);
    return step >= size && end <= view->bytes.size ? view->bytes.data + offset : NULL;
}

uint32_t tb_accessor_sparse_index(const tb_accessor *accessor, uint32_t entry) {
    size_t size = accessor->sparse_index_size;
    return (uint32_t)tb_load_uint(accessor->sparse_indices + entry * size, size, false);
}

static bool open_sparse(const tb_gltf *gltf, const json_t *sparse, tb_accessor *accessor) {
    const json_t *indices = json_object_get(sparse, "indices");
    int64_t count = tb_gltf_whole(json_object_get(sparse, "count"), -1);
    if (count < 0 || count > accessor->count) {
        return false;
    }
    accessor->sparse_count = (uint32_t)count;
    accessor->sparse_index_size =
        component_size(tb_gltf_whole(json_object_get(indices, "componentType"), -1));
    accessor->sparse_indices =
        locate(gltf, indices, (size_t)count, accessor->sparse_index_size, NULL, accessor);
    accessor->sparse_values = locate(gltf, json_object_get(sparse, "values"), (size_t)count,
                                     accessor->element_size, NULL, accessor);
    bool fits = accessor->sparse_indices && accessor->sparse_values;
    for (uint32_t i = 0; fits && i < accessor->sparse_count; i++) {
        fits = tb_accessor_sparse_index(accessor, i) < accessor->count;
    }
    return fits;
}

tb_status tb_accessor_open(const tb_gltf *gltf, const json_t *index, tb_accessor *accessor,
                           tb_log *log) {
    json_t *json = tb_gltf_item(gltf, "accessors", index);
    long long number = tb_gltf_whole(index, -1);
    int64_t component = tb_gltf_whole(json_object_get(json, "componentType"), -1);
    int64_t count = tb_gltf_whole(json_object_get(json, "count"), -1);
    *accessor = (tb_accessor){.json = json,
                              .normalized = json_is_true(json_object_get(json, "normalized"))};
    measure(tb_gltf_text(json, "type"), component_size(component), accessor);
    if (accessor->element_size == 0 || count < 0) {
        return tb_gltf_damaged(log, "accessor %lld is missing, or has no valid type and count",
                               number);
    }
    if ((uint64_t)count > TB_MAX_BYTES / sizeof(float) / accessor->width) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "accessor %lld has %lld elements, over the limit of 2 GiB; split the mesh",
                       number, (long long)count);
    }
    accessor->component = (int)component;
    accessor->count = (uint32_t)count;
    bool fits = (uint64_t)count <= gltf->stored_size;
    if (json_object_get(json, "bufferView")) {
        accessor->data = locate(gltf, json, accessor->count, accessor->element_size,
                                &accessor->stride, accessor);
        fits = accessor->data != NULL;
    }
    const json_t *sparse = json_object_get(json, "sparse");
    if (!fits || (sparse && !open_sparse(gltf, sparse, accessor))) {
        return tb_gltf_damaged(log, "accessor %lld reaches outside its data", number);
    }
    return TB_OK;
}

tb_status tb_accessor_open_attribute(const tb_gltf *gltf, const json_t *attributes,
                                     const char *name, uint32_t vertex_count, tb_accessor *accessor,
                                     tb_log *log) {
    TB_TRY(tb_accessor_open(gltf, json_object_get(attributes, name), accessor, log));
    if (accessor->count != vertex_count) {
        return tb_gltf_damaged(log, "%.100s has %u values for %u vertices", name, accessor->count,
                               vertex_count);
    }
    return TB_OK;
}

void *tb_accessor_in_place(const tb_accessor *accessor, int component, int width) {
    bool plain = accessor->component == component && accessor->width == width &&
                 accessor->stride == accessor->element_size && accessor->sparse_count == 0 &&
                 (uintptr_t)accessor->data % sizeof(float) == 0;
    return plain ? (void *)accessor->data : NULL;
}

TB_INLINE float load_component(const uint8_t *element, int k, int component, bool normalized) {
    float value = 0;
    float full = 1;
    switch (component) {
    case GLTF_INT8:
        value = (int8_t)element[k];
        full = INT8_MAX;
        break;
    case GLTF_UINT8:
        value = element[k];
        full = UINT8_MAX;
        break;
    case GLTF_INT16:
        value = (int16_t)tb_load_uint(element + 2 * k, 2, false);
        full = INT16_MAX;
        break;
    case GLTF_UINT16:
        value = (uint16_t)tb_load_uint(element + 2 * k, 2, false);
        full = UINT16_MAX;
        break;
    case GLTF_UINT32:
        return (float)(uint32_t)tb_load_uint(element + 4 * k, 4, false);
    default:
        return tb_float_from_bits((uint32_t)tb_load_uint(element + 4 * k, 4, false));
    }
    return normalized ? tb_max(value / full, -1) : value;
}

TB_INLINE void load_element(const tb_accessor *accessor, const uint8_t *element, int width,
                            float *values) {
    for (int k = 0; k < width; k++) {
        values[k] =
            element ? load_component(element, k, accessor->component, accessor->normalized) : 0;
    }
}

typedef struct copying {
    uint8_t *to;
    const uint8_t *from;
    size_t element_size;
} copying;

static void copy_elements(const void *context, uint32_t first, uint32_t end) {
    const copying *self = context;
    size_t start = first * self->element_size;
    memcpy(self->to + start, self->from + start, (end - first) * self->element_size);
}

/* Threads share the cost of the new pages. */
static void copy_on_threads(void *to, const tb_accessor *accessor) {
    const size_t huge_page = (size_t)2 << 20;
    tb_parallel_ranges(accessor->count, (uint32_t)(huge_page / accessor->element_size),
                       copy_elements, &(copying){to, accessor->data, accessor->element_size});
}

typedef struct loading {
    const tb_accessor *accessor;
    int width;
    float *values;
} loading;

static void load_elements(const void *context, uint32_t first, uint32_t end) {
    loading self = *(const loading *)context;
    const tb_accessor *accessor = self.accessor;
    int present = tb_min_int(self.width, accessor->width);
    for (size_t i = first; i < end; i++) {
        const uint8_t *element = accessor->data ? accessor->data + i * accessor->stride : NULL;
        load_element(accessor, element, present, self.values + i * self.width);
    }
}

void tb_accessor_read_floats(const tb_accessor *accessor, int width, float *values) {
    int present = tb_min_int(width, accessor->width);
    if (tb_accessor_in_place(accessor, GLTF_FLOAT, width)) {
        copy_on_threads(values, accessor);
        return;
    }
    tb_parallel_ranges(accessor->count, TB_PARALLEL_WORK, load_elements,
                       &(loading){accessor, width, values});
    for (uint32_t i = 0; i < accessor->sparse_count; i++) {
        load_element(accessor, accessor->sparse_values + i * accessor->element_size, present,
                     values + (size_t)tb_accessor_sparse_index(accessor, i) * width);
    }
}

TB_INLINE void load_indices(const tb_accessor *accessor, size_t size, uint32_t *indices) {
    const uint8_t *data = accessor->data;
    size_t stride = accessor->stride;
    size_t count = accessor->count;
    for (size_t i = 0; i < count; i++) {
        indices[i] = (uint32_t)tb_load_uint(data + i * stride, size, false);
    }
}

void tb_accessor_read_indices(const tb_accessor *accessor, uint32_t *indices) {
    size_t size = accessor->element_size;
    if (!accessor->data) {
        memset(indices, 0, accessor->count * sizeof *indices);
    } else if (tb_accessor_in_place(accessor, GLTF_UINT32, 1)) {
        copy_on_threads(indices, accessor);
    } else if (size == 1) {
        load_indices(accessor, 1, indices);
    } else if (size == 2) {
        load_indices(accessor, 2, indices);
    } else {
        load_indices(accessor, 4, indices);
    }
    for (uint32_t i = 0; i < accessor->sparse_count; i++) {
        indices[tb_accessor_sparse_index(accessor, i)] =
            (uint32_t)tb_load_uint(accessor->sparse_values + i * size, size, false);
    }
}
