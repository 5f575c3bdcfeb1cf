/* Unity's text assets, as far as they say how a model looks. Each reader takes a file's bytes, and
 * puts all that it finds in the arena. A guid is 32 hexadecimal digits in lower case. */
#ifndef TOONBAKE_FORMATS_UNITY_UNITY_H
#define TOONBAKE_FORMATS_UNITY_UNITY_H

#include "base/file.h"
#include "conventions/engine_material.h"

/* The most remaps, names, properties or assignments in one file. */
#define TB_UNITY_MAX_ITEMS 65536

/* The guid that a .meta file gives its asset, or NULL if it has none. */
tb_status tb_unity_read_guid(tb_span meta, tb_arena *arena, const char **guid, tb_log *log);

/* Whether the bytes hold this guid anywhere, which is far quicker to find out than what they say.
 */
bool tb_unity_mentions(tb_span text, const char *guid);

typedef struct tb_unity_remap {
    const char *material; /* the model's own name for it */
    const char *guid;
} tb_unity_remap;

typedef struct tb_unity_name {
    int64_t id;
    const char *name;
} tb_unity_name;

typedef struct tb_unity_model {
    const char *guid;
    float scale;
    bool uses_file_units;  /* otherwise `scale` is the metres in one of the file's units */
    bool searches_by_name; /* the legacy way: a material is the nearest .mat file of its name */
    tb_unity_remap *remaps;
    size_t remap_count;
    tb_unity_name *names; /* of its objects; since 2019 their ids are hashes instead */
    size_t name_count;
} tb_unity_model;

tb_status tb_unity_read_model_meta(tb_span meta, tb_arena *arena, tb_unity_model *model,
                                   tb_log *log);

/* The id of an object in an imported model. `type` is its class, and `place` is a mesh's name, or
 * a component's way down from "//RootNode/root", ending with its class. */
int64_t tb_unity_object_id(const char *type, const char *place);

typedef struct tb_unity_material {
    tb_engine_material values; /* no path is set */
    const char *shader_guid;   /* these two may be NULL */
    const char *parent_guid;   /* of the material that this is a variant of */
} tb_unity_material;

tb_status tb_unity_read_material(tb_span text, tb_arena *arena, tb_unity_material *material,
                                 tb_log *log);

/* What a ShaderLab file fixes for its materials. */
typedef struct tb_unity_shader {
    tb_strings properties; /* a material keeps those of its earlier shaders too, to no effect */
    int queue;             /* or -1 */
    bool never_culls;
} tb_unity_shader;

tb_status tb_unity_read_shader(tb_span text, tb_arena *arena, tb_unity_shader *shader, tb_log *log);

/* A material that a prefab or a scene puts in one slot of a renderer. */
typedef struct tb_unity_assignment {
    int64_t id;       /* in the model: of the renderer, or of its mesh */
    const char *name; /* of its game object, or NULL */
    int slot;
    const char *guid;
} tb_unity_assignment;

typedef struct tb_unity_assignments {
    tb_unity_assignment *items;
    size_t count;
} tb_unity_assignments;

/* Those that concern the model with this guid, in the file's order. */
tb_status tb_unity_read_prefab(tb_span text, const char *model_guid, tb_arena *arena,
                               tb_unity_assignments *assignments, tb_log *log);

#endif
