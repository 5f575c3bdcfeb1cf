/* Which texture does what for each material. Binding also completes the scene itself: files that
 * were found join its pictures, and its materials get their textures, colours, alpha and sides. */
#ifndef TOONBAKE_RECOGNISE_BINDING_H
#define TOONBAKE_RECOGNISE_BINDING_H

#include "base/file.h"
#include "conventions/engine_material.h"
#include "recognise/anatomy.h"
#include "recognise/texture_names.h"

typedef enum tb_use {
    TB_USE_BASE, /* these five are in the scene's material too */
    TB_USE_SHADE,
    TB_USE_NORMAL,
    TB_USE_EMISSION,
    TB_USE_MATCAP,
    TB_USE_LIGHTMAP,
    TB_USE_RAMP,      /* by day, or warm; an atlas may hold the night's bands too */
    TB_USE_COOL_RAMP, /* by night, where that is a texture of its own */
    TB_USE_SPECULAR_RAMP,
    TB_USE_FACE_MAP,
    TB_USE_FACE_MASK,
    TB_USE_METAL_MATCAP,
    TB_USE_DETAIL, /* drawn lines that multiply the colour */
    TB_USE_COUNT
} tb_use;

/* As in `inspect --json`: "base_map", "lightmap", "cool_ramp" and so on. NULL past the last. */
const char *tb_use_name(int use);
tb_texture_kind tb_use_kind(tb_use use);

typedef struct tb_bound {
    int picture;          /* of the scene, or -1 */
    const char *evidence; /* why, in words; NULL where nothing is bound or missing */
    const char *missing;  /* the name or guid of a file that is asked for and is not there */
    tb_strings rivals;    /* files that fit as well as `picture` does, which makes it unsure */
} tb_bound;

typedef struct tb_binding {
    tb_bound maps[TB_USE_COUNT];
    const tb_engine_material *engine; /* Unity's material, with all its values, or NULL */
    const char *engine_evidence;
    /* The day band for each of the lightmap's ids, by rising alpha; -1 where nothing states it. */
    int bands[TB_MAX_RAMP_MATERIALS];
    /* The face map's target where the shader's names tell it, or -1. A map's tag outranks it. */
    int face_target;
    const char *alpha_evidence; /* for the material's alpha mode; NULL where the model has set it */
    bool alpha_is_stated;       /* by an engine's material, so that the pixels have no say */
} tb_binding;

/* The files that a character may draw on, nearest to its model first. */
typedef struct tb_asset_files {
    const char *model; /* spelt as the others are, so that their folders can be compared */
    tb_strings images;
    tb_strings materials;
    tb_strings shaders;
    tb_strings prefabs; /* and then scenes */
} tb_asset_files;

/* How many folders lie on the way from one file to another, counting those that lead up twice. */
int tb_folder_distance(const char *from, const char *to);

/* A scene that is being bound. All that is added to it lives in the arena. */
typedef struct tb_binder {
    tb_scene *scene;
    tb_arena *arena;
    tb_binding *bindings; /* by material */
    uint32_t picture_room;
    bool out_of_memory; /* stays set, so that a caller checks once, at its end */
} tb_binder;

/* Starts from what the model itself links. */
tb_binder tb_binder_start(tb_scene *scene, tb_arena *arena);

/* The picture for a file, which is added if it is new. -1 if memory runs out. */
int tb_binder_picture(tb_binder *self, const char *path);

/* Binds a picture, or with -1 nothing, in the binding and in the scene's material. */
void tb_binder_set(tb_binder *self, int material, tb_use use, int picture, const char *evidence);

/* Notes a file that fits as well as the one that is bound. */
void tb_binder_add_rival(tb_binder *self, int material, tb_use use, const char *path);

/* Text for evidence. It is "" if memory runs out. */
const char *tb_binder_text(tb_binder *self, const char *format, ...) TB_PRINTF(2, 3);

/* Whether a node that is not hidden shows each material. NULL if memory runs out. */
bool *tb_materials_in_use(const tb_scene *scene, tb_arena *arena);

/* The use that a name's words tell, or TB_USE_COUNT. */
tb_use tb_use_by_words(const tb_name_words *name);

/* Looks for each file that the model names and that is not where it says: by its name in any
 * letter case, or else with another extension. */
void tb_bind_moved_files(tb_binder *self, const tb_asset_files *files);

/* The property that holds a material's base map, or NULL. */
const tb_property *tb_engine_base_map(const tb_engine_material *engine);

/* How alike two materials' names are, for choosing among those that share a base map. */
int tb_name_likeness(const char *first, const char *second);

/* Takes textures, colours, alpha, sides and ramp indices from an engine's material. */
void tb_bind_engine_material(tb_binder *self, int material, const tb_engine_material *engine,
                             const char *evidence);

/* Gives a picture's pixels, or NULL for one that cannot be had. They outlive the binding. */
typedef struct tb_picture_source {
    tb_status (*read)(void *context, const int *pictures, size_t count, const tb_image **images,
                      tb_log *log);
    void *context;
} tb_picture_source;

/* Binds the base maps that nothing links, by names and roles. */
tb_status tb_bind_bases(tb_binder *self, const tb_asset_files *files, const tb_anatomy *anatomy,
                        tb_picture_source source, bool *bound_any, tb_log *log);

/* Binds the other maps that nothing links, by the names that games use. With `finished`, the
 * model's format says all about its materials, so only maps that the format has no place for are
 * added. */
tb_status tb_bind_companions(tb_binder *self, const tb_asset_files *files,
                             const tb_anatomy *anatomy, bool finished, tb_log *log);

/* What a model's format says of its textures' alpha. */
typedef enum tb_alpha_rule {
    TB_ALPHA_STATED,
    TB_ALPHA_UNSTATED,
    TB_ALPHA_IS_OPACITY /* in every material, whether it needs blending or only cutting out */
} tb_alpha_rule;

/* Corrects from the pixels what names and slots have left open: which of a face's maps is its
 * threshold map, and which materials blend or cut out. */
tb_status tb_bind_by_pixels(tb_binder *self, const tb_anatomy *anatomy, tb_alpha_rule rule,
                            tb_picture_source source, tb_log *log);

#endif
