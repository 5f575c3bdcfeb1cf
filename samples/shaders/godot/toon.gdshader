// A toon surface for Godot 4. Put toonbake.glsl beside it, renamed to toonbake.gdshaderinc, and
// make a material of outline.gdshader its Next Pass.
shader_type spatial;
render_mode specular_disabled;

#include "toonbake.gdshaderinc"

#define RAMP 0
#define FACE 1
#define SKIN 2

// 0 ramp, 1 face, 2 skin.
uniform int shading : hint_range(0, 2) = 0;
uniform sampler2D base_map : source_color, hint_default_white, filter_linear_mipmap;

group_uniforms ramp;
uniform sampler2D ramp_map : source_color, hint_default_white, filter_linear, repeat_disable;
uniform sampler2D lightmap : hint_default_white, filter_linear_mipmap;
// 0 plain, 1 genshin, 2 ordered, 3 starrail, which needs a lightmap.
uniform int atlas_layout : hint_range(0, 3) = 1;
uniform float atlas_bands = 10.0;
uniform bool at_night = false;

group_uniforms face;
uniform sampler2D face_map : hint_default_white, filter_linear, repeat_disable;
// 0 linear, 1 cosine, 2 starrail, 3 hoyotoon, 4 primotoon, 5 liltoon, 6 two-sided, 7 poiyomi.
uniform int face_target : hint_range(0, 7) = 0;
// On for a map baked with --depth packed.
uniform bool face_packed = false;
uniform float face_mirror = 0.5;
uniform vec3 face_shadow : source_color = vec3(0.94, 0.8, 0.78);
// In the world. head_axes.gd keeps them up to date.
uniform vec3 world_head_forward = vec3(0.0, 0.0, 1.0);
uniform vec3 world_head_left = vec3(1.0, 0.0, 0.0);

group_uniforms skin;
uniform sampler2D skin_lut : source_color, hint_default_white, filter_linear, repeat_disable;
uniform sampler2D paint_lut : source_color, hint_default_white, filter_linear, repeat_disable;
uniform vec3 skin_floor : source_color = vec3(0.94, 0.8, 0.78);

group_uniforms lines;
uniform sampler2D lines_map : hint_default_white, filter_linear;
uniform float lines_spread = 8.0;
uniform vec3 lines_color : source_color = vec3(0.15, 0.13, 0.15);

// What light() needs and no light changes. The face's value and its change are by side.
varying vec4 face_sides;
varying vec2 ramp_row; // the lightmap's green, and the band
varying float curvature;
varying vec3 normal_across;
varying vec3 normal_down;

vec4 tap_packed_face(vec2 uv) {
    vec2 size = vec2(textureSize(face_map, 0));
    ivec2 at = ivec2(tb_packed_texel(uv, size));
    return tb_packed_tap(uv, size, texelFetch(face_map, at, 0), texelFetch(face_map, at + ivec2(1, 0), 0),
                         texelFetch(face_map, at + ivec2(0, 1), 0), texelFetch(face_map, at + ivec2(1, 1), 0));
}

float read_face(vec2 place, float side) {
    vec2 uv = tb_face_uv(face_target, place, side, face_mirror);
    vec4 tap = face_packed ? tap_packed_face(uv) : textureLod(face_map, uv, 0.0);
    return tb_face_value(face_target, tap, side);
}

void fragment() {
    vec2 texels = UV * vec2(textureSize(lines_map, 0));
    float ink = tb_lines_ink(texture(lines_map, UV).r, dFdx(texels), dFdy(texels), lines_spread, 0.0);
    ALBEDO = mix(texture(base_map, UV).rgb, lines_color, ink);

    vec2 sides = vec2(read_face(UV, 1.0), read_face(UV, -1.0));
    face_sides = vec4(sides, fwidth(sides));
    vec4 painted = texture(lightmap, UV);
    ramp_row = vec2(painted.g, tb_ramp_band(atlas_layout, atlas_bands, painted.a, at_night));
    curvature = UV2.x;
    normal_across = dFdx(NORMAL);
    normal_down = dFdy(NORMAL);
}

void light() {
    // The sun's attenuation is its cast shadow, which moves a surface to its unlit side.
    float sunlit = LIGHT_IS_DIRECTIONAL ? ATTENUATION : 1.0;
    float cosine = mix(-1.0, dot(NORMAL, LIGHT), sunlit);
    vec3 shade;
    if (shading == FACE) {
        vec3 world_light = (INV_VIEW_MATRIX * vec4(LIGHT, 0.0)).xyz;
        float turn = tb_face_angle(world_light, world_head_forward, world_head_left);
        vec2 side = turn < 0.0 ? face_sides.yw : face_sides.xz;
        shade = mix(face_shadow, vec3(1.0), tb_face_lit(face_target, side.x, side.y, turn));
    } else if (shading == SKIN) {
        shade = tb_skin_shade(textureLod(skin_lut, tb_lut_uv(cosine, curvature), 0.0).rgb, skin_floor);
        shade *= textureLod(paint_lut, tb_lut_uv(cosine, dot(NORMAL, VIEW)), 0.0).rgb;
    } else if (atlas_layout == TB_RAMP_STARRAIL) {
        shade = textureLod(ramp_map, tb_ramp_starrail_uv(cosine, ramp_row.x, ramp_row.y, atlas_bands), 0.0).rgb;
    } else {
        float unpainted = tb_ramp_open(ramp_row.x);
        vec3 tap = textureLod(ramp_map, tb_ramp_uv(cosine, unpainted, ramp_row.y, atlas_bands), 0.0).rgb;
        float change = abs(dot(normal_across, LIGHT)) + abs(dot(normal_down, LIGHT));
        shade = tb_ramp_shade(tap, cosine, change, unpainted);
    }
    DIFFUSE_LIGHT += shade * LIGHT_COLOR * ((LIGHT_IS_DIRECTIONAL ? 1.0 : ATTENUATION) / PI);
}
