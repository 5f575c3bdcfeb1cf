/* The fields of TbMaterial, which samples/shaders/toonbake_surface.glsl shades by. `export` writes
 * them from a style, and `preview` reads a style back from a Unity material that has them. */
#ifndef TOONBAKE_RENDER_SHADER_FIELDS_H
#define TOONBAKE_RENDER_SHADER_FIELDS_H

#include "render/style.h"

typedef enum look_type {
    LOOK_NUMBER,
    LOOK_SWITCH,
    LOOK_CHANNEL,
    LOOK_COLOR,
    LOOK_COLOR_WITH_ALPHA
} look_type;

/* A field of TbMaterial that is a style's own, as it stands. */
typedef struct look_field {
    const char *name;
    size_t offset; /* in a tb_style */
    look_type type;
} look_field;

extern const look_field look_fields[]; /* up to a zeroed row */

/* A sampler of the shader. */
typedef struct look_map {
    const char *name;
    const char *place; /* the field that says where it lies */
    int role;          /* in a style's `maps` */
    bool has_mipmaps;
} look_map;

extern const look_map look_maps[]; /* up to a zeroed row */

#define UNITY_FULL_SHADING 3 /* the values of _Shading below it are presets */
#define UNITY_NAME_SIZE 48

typedef struct unity_name {
    char text[UNITY_NAME_SIZE];
} unity_name;

/* A field's property in our URP shader: base_map_uv is _BaseMapUv. It is empty for a field that
 * the shader leaves at 0, or works out for itself. */
unity_name unity_property_of(const char *field);

#endif
