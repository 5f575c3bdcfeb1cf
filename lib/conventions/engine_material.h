/* A material as a game engine stores it: a shader, and values under that shader's own names. */
#ifndef TOONBAKE_CONVENTIONS_ENGINE_MATERIAL_H
#define TOONBAKE_CONVENTIONS_ENGINE_MATERIAL_H

#include "base/vector.h"

#include <stddef.h>
#include <string.h>

/* Unity draws materials in the order of these numbers. */
#define TB_GEOMETRY_QUEUE 2000
#define TB_ALPHA_TEST_QUEUE 2450
#define TB_TRANSPARENT_QUEUE 3000

typedef enum tb_property_type {
    TB_NUMBER_PROPERTY,
    TB_COLOR_PROPERTY,
    TB_TEXTURE_PROPERTY
} tb_property_type;

typedef struct tb_property {
    const char *name;
    tb_property_type type;
    /* A number is in x. A colour is as stored, which is sRGB unless the shader calls it HDR. A
     * texture has its scale in x and y, and its offset in z and w, with v running up. */
    tb_vec4 value;
    const char *guid; /* of a texture; slots with none are left out */
    const char *path; /* the file that has that guid, or NULL */
} tb_property;

typedef struct tb_engine_material {
    const char *name;
    const char *path;     /* of its own file */
    const char *keywords; /* parted by spaces */
    const char *render_type;
    int queue;           /* or -1 for the shader's own */
    int built_in_shader; /* Unity's number for it, or 0 for a shader in a file */
    bool has_shader;     /* its file was found, so the queue and the properties are the true ones */
    bool never_culls;    /* its shader says so */
    tb_property *properties;
    size_t property_count;
} tb_engine_material;

/* NULL if there is none such. `material` may be NULL. */
static inline const tb_property *tb_property_find(const tb_engine_material *material,
                                                  tb_property_type type, const char *name) {
    for (size_t i = 0; material && i < material->property_count; i++) {
        const tb_property *property = &material->properties[i];
        if (property->type == type && strcmp(property->name, name) == 0) {
            return property;
        }
    }
    return NULL;
}

static inline float tb_property_number(const tb_engine_material *material, const char *name,
                                       float otherwise) {
    const tb_property *found = tb_property_find(material, TB_NUMBER_PROPERTY, name);
    return found ? found->value.x : otherwise;
}

/* Whether it is a material of our own shader. */
static inline bool tb_is_our_material(const tb_engine_material *material) {
    return tb_property_find(material, TB_NUMBER_PROPERTY, "_Shading") &&
           tb_property_find(material, TB_COLOR_PROPERTY, "_HeadLeft");
}

#endif
