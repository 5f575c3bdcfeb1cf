/* Model files: glTF, GLB, VRM, FBX, PMX and OBJ, read into a scene and patched without loss. */
#ifndef TOONBAKE_FORMATS_MODEL_FILE_H
#define TOONBAKE_FORMATS_MODEL_FILE_H

#include "base/file.h"
#include "mesh/scene.h"

typedef struct tb_model_options {
    /* A reader may leave out skins, shapes, embedded pictures, and tangents that engines ignore
     * and that hold no bake. */
    bool geometry_only;
    /* Reads the model and each buffer or material library that it names. NULL: tb_file_read. */
    tb_status (*read)(void *context, const char *path, tb_arena *arena, tb_span *bytes,
                      tb_log *log);
    void *context;
} tb_model_options;

/* What a format can store, so that a baker can refuse before it works. */
typedef struct tb_model_traits {
    const char *name;
    uint32_t slots;   /* bit 1 << slot: an edit may write it */
    int uv_width;     /* of the sets after the first */
    int color_width;  /* 3 where there is no alpha */
    bool corner_data; /* colours and UVs may differ between the corners of one vertex, if need be
                         by splitting it */
} tb_model_traits;

typedef struct tb_model {
    tb_scene scene;
    const tb_model_traits *traits;
    const char *path;
    tb_span bytes;
    tb_model_options options;
    tb_arena arena; /* owns all of the above */
    const struct tb_model_format *format;
    void *document; /* the format's own record of the file */
} tb_model;

/* Whether the path has the extension of a model. */
bool tb_is_model_path(const char *path);

/* Errors name the file. Call tb_model_free afterwards, whatever the result. */
tb_status tb_model_read(const char *path, const tb_model_options *options, tb_model *model,
                        tb_log *log);
void tb_model_free(tb_model *model);

/* The files to write, the model last. They live until the model is freed. */
typedef struct tb_model_files {
    tb_output *outputs;
    size_t count;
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
