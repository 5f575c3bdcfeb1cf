/* Patching a model file without loss. */
#ifndef TOONBAKE_FORMATS_MODEL_FILE_H
#define TOONBAKE_FORMATS_MODEL_FILE_H

#include "base/file.h"
#include "mesh/scene.h"
#include "toonbake/model_file.h"

/* Whether the path has the extension of a model. */
bool tb_is_model_path(const char *path);

/* The files to write: copies of textures and libraries, then buffers, and the model last. They live
 * until the model is freed. Start it zeroed, but for `kind`. */
typedef struct tb_model_files {
    const char *kind; /* for the model's blank seal, or NULL to write none */
    tb_output *outputs;
    size_t count;
    size_t copy_count;
} tb_model_files;

/* The traits of the file that tb_model_patch would make at `path`. Fails if it cannot make one:
 * an output has its input's format, except that an OBJ may become a GLB. */
tb_status tb_model_output_traits(const tb_model *model, const char *path,
                                 const tb_model_traits **traits, tb_log *log);

/* The model's file with `edits` applied and all else kept, for saving at `path`. References to
 * other files follow it there. Call it once for a model. */
tb_status tb_model_patch(tb_model *model, const tb_edit *edits, size_t edit_count, const char *path,
                         tb_model_files *files, tb_log *log);

/* Appends a new GLB of a whole scene. A picture with bytes is embedded, and any other is referred
 * to by its name. */
tb_status tb_scene_encode_glb(const tb_scene *scene, tb_buffer *file, tb_log *log);

#endif
