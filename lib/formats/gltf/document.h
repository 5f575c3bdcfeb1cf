/* A glTF file as it was read: its JSON, its buffers, and where each scene mesh came from. */
#ifndef TOONBAKE_FORMATS_GLTF_DOCUMENT_H
#define TOONBAKE_FORMATS_GLTF_DOCUMENT_H

#include "formats/model_format.h"

#include <jansson.h>

#define GLB_MAGIC 0x46546C67      /* "glTF" */
#define GLB_JSON_CHUNK 0x4E4F534A /* "JSON" */
#define GLB_BIN_CHUNK 0x004E4942  /* "BIN" */
#define GLB_HEADER_SIZE 12
#define GLB_CHUNK_HEADER_SIZE 8
#define GLTF_MATRIX_SIZE 16

/* The tag of a UV set that only closes a gap below a baked one. It reads as absent. */
#define GLTF_FILLER_TAG "filler=zero"

/* OpenGL's numbers, which glTF keeps. */
enum {
    GLTF_TRIANGLES = 4,
    GLTF_STRIP = 5,
    GLTF_FAN = 6,
    GLTF_INT8 = 5120,
    GLTF_UINT8 = 5121,
    GLTF_INT16 = 5122,
    GLTF_UINT16 = 5123,
    GLTF_UINT32 = 5125,
    GLTF_FLOAT = 5126,
    GLTF_NEAREST = 9728,
    GLTF_LINEAR = 9729,
    GLTF_TRILINEAR = 9987,
    GLTF_REPEAT = 10497,
    GLTF_CLAMP = 33071,
    GLTF_MIRROR = 33648,
    GLTF_VERTEX_TARGET = 34962,
    GLTF_INDEX_TARGET = 34963
};

typedef struct tb_gltf_buffer {
    tb_span bytes;
    const char *path; /* of its own file, or NULL */
    tb_file_info file;
    bool outside; /* that file is not in the character's root, so no output may hold its bytes */
} tb_gltf_buffer;

typedef struct tb_gltf_view {
    size_t buffer;
    size_t offset;
    size_t stride; /* 0 where elements are packed */
    tb_span bytes;
} tb_gltf_view;

/* The primitive behind a run. Primitives with the same attributes and targets share vertices. */
typedef struct tb_gltf_primitive {
    json_t *json;
    uint32_t leader; /* the first run that has these vertices */
    uint32_t first_vertex;
    uint32_t vertex_count;
} tb_gltf_primitive;

typedef struct tb_gltf {
    tb_model *model;
    json_t *root;
    bool binary;
    tb_span later_chunks; /* of a GLB, after the JSON and the buffer */
    size_t stored_size;   /* of the file and its buffers, which bounds every count in it */
    size_t buffer_count;
    tb_gltf_buffer *buffers;
    size_t view_count;
    tb_gltf_view *views;
    tb_gltf_primitive **primitives;          /* by mesh, then by run */
    const struct tb_vrm_change *vrm_changes; /* by material, for the patch to make; or NULL */
} tb_gltf;

/* These take NULL and values of the wrong type as absent. */
json_t *tb_gltf_list(const tb_gltf *gltf, const char *name);
json_t *tb_gltf_item(const tb_gltf *gltf, const char *list, const json_t *index);
json_t *tb_gltf_extension(const json_t *object, const char *name);
const char *tb_gltf_text(const json_t *object, const char *key); /* or "" */
float tb_gltf_number(const json_t *object, const char *key, float otherwise);
void tb_gltf_numbers(const json_t *array, void *floats, size_t count); /* or leaves them */

/* A whole number from 0 up; `otherwise` if there is no value, and -1 for any other. */
int64_t tb_gltf_whole(const json_t *value, int64_t otherwise);

/* The value as an index into `count` things, or -1. */
int tb_gltf_index(const json_t *value, size_t count);

/* The name of a slot's attribute, such as "TEXCOORD_1". */
const char *tb_gltf_semantic(int slot);

static inline int tb_gltf_slot_width(int slot) {
    return slot >= TB_UV0 ? 2 : slot == TB_NORMAL ? 3 : 4;
}

#define tb_gltf_damaged(log, format, ...)                                                          \
    tb_fail(log, TB_BAD_INPUT, format "; export the model again", __VA_ARGS__)

/* Fills all of `gltf` but `primitives`, from its model's bytes. */
tb_status tb_gltf_open(tb_gltf *gltf, tb_log *log);

tb_status tb_gltf_read_meshes(tb_gltf *gltf, tb_log *log);
tb_status tb_gltf_read_materials(tb_gltf *gltf, tb_log *log);

tb_status tb_gltf_patch(tb_model *model, const tb_edit *edits, size_t edit_count, const char *path,
                        tb_model_files *files, tb_log *log);

#endif
