// The body of toon.gdshader and toon_blended.gdshader.
#include "toonbake.gdshaderinc"

#define RAMP 0
#define FACE 1
#define SKIN 2
#define FILMIC 2
#define ACES 3

// 0 ramp, 1 face, 2 skin.
uniform int shading : hint_range(0, 2) = 0;
uniform sampler2D base_map : source_color, hint_default_white, filter_linear_mipmap;
uniform vec4 base_color : source_color = vec4(1.0);
#ifndef BLENDED
// What has less alpha is left out. Set it to 0 where the base map's alpha means something else.
uniform float alpha_cutoff : hint_range(0.0, 1.0) = 0.5;
#endif

group_uniforms scene;
// How much of the sky and the ambient light counts. Under a sun they only wash the colours out, so
// raise it as the sun fades.
uniform float ambient_share : hint_range(0.0, 1.0) = 0.0;
// The Environment's tone mapping, which is undone so that the colours stay as painted.
uniform int tone_mapper : hint_enum("Linear", "Reinhard", "Filmic", "ACES") = 0;

group_uniforms ramp;
uniform sampler2D ramp_map : source_color, hint_default_white, filter_linear, repeat_disable;
uniform sampler2D lightmap : hint_default_white, filter_linear_mipmap;
// Multiplies the lightmap's alpha, which picks the band. With no lightmap, 1 is skin's, and 0.3 suits
// hair and cloth.
uniform float material_id : hint_range(0.0, 1.0) = 1.0;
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
// For a model from `face project`, the UV set that it names.
uniform int face_uv_set : hint_range(0, 3) = 0;
// In metres: from the chin to a place above the hair and any hat.
uniform float face_clearance = 0.5;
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

varying vec2 face_place;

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

// The Compatibility renderer leaves textures and colours in sRGB, though light() works in linear.
vec3 from_source(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    return mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
#else
    return color;
#endif
}

vec3 read_table(sampler2D table, vec2 uv) {
    return from_source(textureLod(table, uv, 0.0).rgb);
}

void vertex() {
    vec4 first_sets = vec4(UV, UV2);
    vec4 pair = face_uv_set < 2 ? first_sets : CUSTOM0;
    face_place = face_uv_set % 2 == 0 ? pair.xy : pair.zw;
    // A face ignores the shadows of its own nose and hair but not a roof's, so it is drawn where it
    // is, and lit as if it were above the head.
    POSITION = PROJECTION_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0));
    if (shading == FACE && !IN_SHADOW_PASS) {
        VERTEX += inverse(mat3(MODEL_MATRIX)) * vec3(0.0, face_clearance, 0.0);
    }
}

void fragment() {
    vec4 base = texture(base_map, UV) * base_color;
    vec2 texels = UV * vec2(textureSize(lines_map, 0));
    float ink = tb_lines_ink(texture(lines_map, UV).r, dFdx(texels), dFdy(texels), lines_spread, 0.0);
    ALBEDO = mix(base.rgb, lines_color, ink);
    AO = ambient_share;

    vec2 sides = vec2(read_face(face_place, 1.0), read_face(face_place, -1.0));
    face_sides = vec4(sides, fwidth(sides));
    vec4 painted = texture(lightmap, UV);
    ramp_row = vec2(painted.g, tb_ramp_band(atlas_layout, atlas_bands, painted.a * material_id, at_night));
    curvature = UV2.x;
    normal_across = dFdx(NORMAL);
    normal_down = dFdy(NORMAL);
#ifdef BLENDED
    ALPHA = base.a;
#else
    if (base.a < alpha_cutoff) {
        discard;
    }
#endif
}

// The curve of `tone_mapper` at a White of 1, as the two rows that tb_tone takes. Reinhard's is then
// a straight line.
mat3 tone_curve() {
    vec3 top = vec3(0.0, 1.0, 0.0);
    vec3 bottom = vec3(0.0, 0.0, 1.0);
    if (tone_mapper == FILMIC) { // Hable's curve at twice the exposure, less its toe
        bottom = vec3(0.88, 0.6, 0.06);
        top = vec3(0.88, 0.06, 0.002) - bottom / 30.0;
    } else if (tone_mapper == ACES) { // Hill's fit at 1.8 times the exposure
        top = vec3(1.8 * 1.8, 1.8 * 0.0245786, 0.0);
        bottom = vec3(1.8 * 1.8 * 0.983729, 1.8 * 0.432951, 0.238081);
    }
    return mat3(top * (dot(bottom, vec3(1.0)) / dot(top, vec3(1.0))), bottom, vec3(0.0));
}

void light() {
    // The sun's attenuation is its cast shadow, which moves a surface to its unlit side.
    float sunlit = LIGHT_IS_DIRECTIONAL ? ATTENUATION : 1.0;
    float cosine = mix(-1.0, dot(NORMAL, LIGHT), sunlit);
    float change = abs(dot(normal_across, LIGHT)) + abs(dot(normal_down, LIGHT));
    float lit = tb_step(cosine, change);
    vec3 shade;
    if (shading == FACE) {
        vec3 world_light = (INV_VIEW_MATRIX * vec4(LIGHT, 0.0)).xyz;
        float turn = tb_face_angle(world_light, world_head_forward, world_head_left);
        vec2 side = turn < 0.0 ? face_sides.yw : face_sides.xz;
        lit = sunlit * tb_face_lit(face_target, side.x, side.y, turn);
        shade = mix(from_source(face_shadow), vec3(1.0), lit);
    } else if (shading == SKIN) {
        shade = tb_skin_shade(read_table(skin_lut, tb_lut_uv(cosine, curvature)), from_source(skin_floor));
        shade *= read_table(paint_lut, tb_lut_uv(cosine, dot(NORMAL, VIEW)));
    } else if (atlas_layout == TB_RAMP_STARRAIL) {
        shade = read_table(ramp_map, tb_ramp_starrail_uv(cosine, ramp_row.x, ramp_row.y, atlas_bands));
    } else {
        float unpainted = tb_ramp_open(ramp_row.x);
        vec3 tap = read_table(ramp_map, tb_ramp_uv(cosine, unpainted, ramp_row.y, atlas_bands));
        shade = tb_ramp_shade(tap, cosine, change, unpainted);
    }

    // Lights do not add up, or they would wash the colours out. Of several suns the brightest counts,
    // and a lamp brings the side that faces it up to its lit colour, and no further.
    vec3 glow = LIGHT_COLOR * ((LIGHT_IS_DIRECTIONAL ? 1.0 : ATTENUATION) / PI);
    glow /= max(max(max(glow.r, glow.g), glow.b), 1.0);
    mat3 curve = tone_curve();
    vec3 before = tb_tone(ALBEDO * DIFFUSE_LIGHT, curve[0], curve[1], 1.0);
    vec3 after = LIGHT_IS_DIRECTIONAL ? max(before, ALBEDO * shade * glow)
                                      : before + max(ALBEDO * shade - before, 0.0) * glow * lit;
    DIFFUSE_LIGHT = tb_untone(after, curve[0], curve[1]) / max(ALBEDO, 1e-4);
}
