/* What each model format gives to toonbake/model_file.h. */
#ifndef TOONBAKE_FORMATS_MODEL_FORMAT_H
#define TOONBAKE_FORMATS_MODEL_FORMAT_H

#include "formats/model_file.h"

typedef struct tb_model_format {
    const char *extensions[4]; /* lower case, then NULL */
    tb_model_traits traits;
    /* Fills `scene`, all but `world`, and `document` from `bytes`, in the model's arena. Errors
     * need not name the model. */
    tb_status (*read)(tb_model *model, tb_log *log);
    tb_status (*patch)(tb_model *model, const tb_edit *edits, size_t edit_count, const char *path,
                       tb_model_files *files, tb_log *log);
    void (*release)(tb_model *model); /* what the arena does not own; optional */
} tb_model_format;

extern const tb_model_format tb_gltf_format;
extern const tb_model_format tb_fbx_format;
extern const tb_model_format tb_obj_format;
extern const tb_model_format tb_pmx_format;

#define tb_too_many_triangles(log)                                                                 \
    tb_fail(log, TB_UNSUPPORTED, "the model is over the limit of %d triangles; split it",          \
            TB_MAX_TRIANGLES)

/* For checking that all are in range. 0 if there are none. */
uint32_t tb_largest_index(const uint32_t *indices, size_t count);

/* Reads a file that the model names, as its options say, into its arena. */
tb_status tb_model_read_file(tb_model *model, const char *path, tb_span *bytes, tb_log *log);

/* Adds a file at `path`, from a buffer of tb_span pieces, which it frees. */
tb_status tb_model_add_file(tb_model *model, const char *path, tb_buffer *pieces,
                            tb_model_files *files, tb_log *log);

/* The model's blank seal, which lists the files that were added so far. It is "" if `files` has no
 * kind, and NULL if memory runs out. */
const char *tb_model_seal(tb_model *model, const tb_model_files *files);

typedef struct tb_mesh_edits {
    const tb_edit *slots[TB_SLOT_COUNT]; /* or NULL */
    bool any;
} tb_mesh_edits;

/* The edits by mesh, or NULL if memory runs out. */
const tb_mesh_edits *tb_model_sort_edits(tb_model *model, const tb_edit *edits, size_t edit_count);

/* Makes `files` a new GLB of `scene`, in the arena of `owner`, from whose folder the pictures'
 * names start. */
tb_status tb_gltf_encode(tb_model *owner, const tb_scene *scene, const char *path,
                         tb_model_files *files, tb_log *log);

#endif
