/* The look as a game takes it, for toonbake_surface.glsl: materials, their textures, and a model.
 *
 * The model is in metres, in its rest pose, with one skeleton. Each part is a primitive, and its
 * outline is another, wound the other way, whose normals are the outline's directions. So any
 * engine that skins a normal keeps the outline closed. COLOR_0 is the paint, with 1 in a channel
 * that holds none. TEXCOORD_2.x is a surface's curvature, or an outline's width. */
#ifndef TOONBAKE_JOBS_EXPORT_LOOK_H
#define TOONBAKE_JOBS_EXPORT_LOOK_H

#include "jobs/export/export.h"
#include "render/shader_fields.h"
#include "render/stage.h"

#include <string.h>

/* The files of samples/shaders, embedded. */
extern const char toonbake_glsl[];
extern const char toonbake_hlsl[];
extern const char toonbake_surface_glsl[];
extern const char toonbake_surface_hlsl[];

static inline tb_span look_text(const char *text) {
    return (tb_span){(const uint8_t *)text, strlen(text)};
}

/* A field of TbMaterial, with one material's value. */
typedef struct look_value {
    const char *name;
    int size;      /* in floats, from 1 to 4 */
    bool is_color; /* and linear */
    bool is_fixed; /* a whole number that a shader may take as a constant: a model or a map's place
                    */
    float numbers[4];
} look_value;

#define LOOK_MOST_VALUES 160

/* Every material has the same fields, in the same order. */
typedef struct look_values {
    look_value items[LOOK_MOST_VALUES];
    size_t count;
} look_values;

/* An 8-bit PNG with no colour chunk. It is sRGB where tb_map_is_color says so, and otherwise data.
 */
typedef struct look_texture {
    const char *name; /* fit for a file, and unlike any other's in any letter case */
    int role;
    bool has_mipmaps;
    tb_span png;
} look_texture;

typedef struct look_material {
    const char *name;         /* as a texture's; the model's material has it too */
    const char *outline_name; /* of the model's material for its outline, or NULL for none */
    const stage_part *part; /* the first that has it: its `style` says the alpha, sides and wraps */
    int textures[TB_MAP_COUNT]; /* by role, or -1 */
    look_values values;
} look_material;

typedef struct look {
    exporter *from;
    look_material *materials;
    size_t material_count;
    int *part_materials; /* by part of the preview; -1 for one that is not drawn */
    look_texture *textures;
    size_t texture_count;
    tb_scene model;    /* its nodes start with the character's own, which keep their numbers */
    stage_part *rest;  /* by part, the vertices of the rest pose */
    head_frame head;   /* in the rest pose */
    float hair_shadow; /* how far it falls, or 0 if no hair casts one */
    int head_node;     /* that it follows */
} look;

/* All is in the job's arena. It notes the settings that the shader lacks. */
tb_status look_open(exporter *from, look *self);

/* The model as a GLB, with the textures inside if `embedded`. `extras` may be NULL. */
tb_status look_encode_model(const look *self, bool embedded, json_t *extras, tb_buffer *glb);

/* The name in the model of a bone that the pose names. */
const char *look_bone_name(const look *self, const char *own_name);

/* The head's frame on its bone: z is out of the face, x to its left, and y up. */
tb_affine look_head_on_bone(const look *self);

/* The steps of look_open. */
tb_status look_build_rest(look *self);
tb_status look_encode_textures(look *self, int *by_map); /* of the stage; -1 for one left out */
void look_find_values(const look *self, look_material *material);
tb_status look_build_model(look *self);

#endif
