/* Which texture does what for each material. Binding also completes the scene itself: files that
 * were found join its pictures, and its materials get their textures, colours, alpha and sides. */
#ifndef TOONBAKE_RECOGNISE_BINDING_H
#define TOONBAKE_RECOGNISE_BINDING_H

#include "base/file.h"
#include "conventions/engine_material.h"
#include "mesh/scene.h"
#include "recognise/texture.h"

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
    /* The face map's target where the shader's names tell it, or -1 to go by the picture. */
    int face_target;
} tb_binding;

/* One binding for each of the scene's materials, from what the model itself links. NULL if memory
 * runs out. */
tb_binding *tb_bind_model(const tb_scene *scene, tb_arena *arena);

#endif
