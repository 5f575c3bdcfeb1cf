/* Model files: glTF, GLB, VRM, FBX, PMX and OBJ, read into a scene. */
#ifndef TOONBAKE_MODEL_FILE_H
#define TOONBAKE_MODEL_FILE_H

#include "toonbake/scene.h"

TB_BEGIN_C

typedef struct tb_model_options {
    /* A reader may leave out skins, shapes, embedded pictures, and tangents that engines ignore
     * and that hold no bake. */
    bool geometry_only;
    /* Reads the model and each buffer or material library that it names. NULL: tb_file_read. */
    tb_status (*read)(void *context, const char *path, tb_arena *arena, tb_span *bytes,
                      tb_log *log);
    void *context;
    /* Told of each place where a file that the model names was sought in vain. Optional. */
    void (*missed)(void *context, const char *path);
    const char *project; /* its folder; NULL for the nearest with a toonbake.json */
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
    void *document;     /* the format's own record of the file */
    bool out_of_memory; /* while files were sought */
} tb_model;

/* Errors name the file. Call tb_model_free afterwards, whatever the result. */
TB_API tb_status tb_model_read(const char *path, const tb_model_options *options, tb_model *model,
                               tb_log *log);
TB_API void tb_model_free(tb_model *model);

TB_END_C

#endif
