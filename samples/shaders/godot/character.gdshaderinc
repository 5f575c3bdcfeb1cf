// The Godot side of an exported material. Each shader beside this file declares its samplers, says
// which pass it is, and includes this. character.gd keeps the instance uniforms up to date.
// `export` takes the material out of every call, and makes its fields uniforms and constants.
#include "toonbake.gdshaderinc"

// The Compatibility renderer leaves colours in sRGB until fragment() has ended.
vec3 toon_decode(vec3 color) {
    vec3 curved = pow((max(color, 0.0) + 0.055) / 1.055, vec3(2.4));
    return mix(curved, color / 12.92, lessThan(color, vec3(0.04045)));
}

vec3 toon_encode(vec3 color) {
    vec3 curved = 1.055 * pow(max(color, 0.0), vec3(1.0 / 2.4)) - 0.055;
    return mix(curved, color * 12.92, lessThan(color, vec3(0.0031308)));
}

vec4 toon_decode_rgb(vec4 color) {
    return vec4(toon_decode(color.rgb), color.a);
}

#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
#define FROM_SOURCE(color) toon_decode(color)
#define FROM_SOURCE_RGBA(color) toon_decode_rgb(color)
#define TO_OUTPUT(color) toon_encode(color)
#else
#define FROM_SOURCE(color) (color)
#define FROM_SOURCE_RGBA(color) (color)
#define TO_OUTPUT(color) (color)
#endif

#define TB_COLOR(map, at) FROM_SOURCE_RGBA(texture(map, at))
#define TB_TABLE(map, at) FROM_SOURCE_RGBA(textureLod(map, at, 0.0))
#define TB_DATA(map, at) texture(map, at)
#define TB_FIELD(map, at) textureLod(map, at, 0.0)

#include "toonbake_surface.gdshaderinc"

// Godot reads a uniform in place of any parameter or variable of its name, so these have long ones.
instance uniform vec3 world_head_forward : instance_index(0) = vec3(0.0, 0.0, 1.0);
instance uniform vec3 world_head_left : instance_index(1) = vec3(1.0, 0.0, 0.0);
instance uniform vec4 head_ball : instance_index(2) = vec4(0.0);
instance uniform vec3 to_sun : instance_index(3) = vec3(0.0, 1.0, 0.0);
// The sum of the suns' colours, and the factor in `a` that has brought it down to white.
instance uniform vec4 suns_together : instance_index(4) = vec4(1.0);
// The tone curve to undo, as tb_tone takes it, with its white in `tone_top.w`.
instance uniform vec4 tone_top : instance_index(5) = vec4(0.0, 1.0, 0.0, 1.0);
instance uniform vec3 tone_bottom : instance_index(6) = vec3(0.0, 0.0, 1.0);

// In view space. `w` is the curvature.
varying vec4 toon_place;

void vertex() {
    vec3 place = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
    vec3 toward = (VIEW_MATRIX * vec4(to_sun, 0.0)).xyz;
    NORMAL = normalize(MODELVIEW_NORMAL_MATRIX * NORMAL);
    TANGENT = (MODELVIEW_MATRIX * vec4(TANGENT, 0.0)).xyz;
    BINORMAL = (MODELVIEW_MATRIX * vec4(BINORMAL, 0.0)).xyz;
    toon_place = vec4(place, CUSTOM0.x);
    VERTEX = IN_SHADOW_PASS ? place : tb_shadow_place(m, place, toward, head_ball.w);
#ifdef PASS_OUTLINE
    float width = CUSTOM0.x * (m.outline_metres > 0.0 ? length(MODEL_MATRIX[1].xyz) : 1.0);
    place = tb_hull(m, place, NORMAL, width, COLOR, PROJECTION_MATRIX, VIEWPORT_SIZE.y);
    place = IN_SHADOW_PASS ? vec3(0.0) : place;
#endif
#ifdef PASS_HAIR_MARK
    place = tb_hair_shadow_place(m, place, toward);
#endif
#ifdef PASS_THROUGH_HAIR
    place = tb_recede(place, PROJECTION_MATRIX, -m.through_depth);
#endif
    POSITION = PROJECTION_MATRIX * vec4(place, 1.0);
}

#if defined(PASS_OUTLINE) || defined(PASS_HAIR_MARK)

void fragment() {
    vec4 base = tb_base(m, vec4(UV, UV2), COLOR);
#ifdef DROPS
    if (DROPS(base.a)) {
        discard;
    }
#endif
#ifdef OPACITY
    ALPHA = OPACITY(base.a);
#endif
    ALBEDO = TO_OUTPUT(tb_untone(tb_hull_color(m, base.rgb), tone_top.xyz, tone_bottom));
}

#else

// TbSurface on its way to light(), in as few vectors as it takes, since Godot counts them.
varying mat4 toon_colors;
varying mat4 toon_shape;
varying mat4 toon_terms;

TbHead toon_head(mat4 view, vec3 forward, vec3 left, vec3 centre) {
    return TbHead(mat3(view) * forward, mat3(view) * left, (view * vec4(centre, 1.0)).xyz);
}

vec3 toon_to_eye(vec3 place, mat4 projection) {
    return normalize(place - tb_recede(place, projection, 1.0));
}

#ifdef PASS_DEPTH_TERMS
uniform sampler2D scene_depth : hint_depth_texture, filter_nearest, repeat_disable;

// The share of the pixel at `at` that lies beyond `depth`.
float toon_open(vec2 at, vec2 pixel, float depth, mat4 unproject) {
    float share = 0.0;
    for (int k = 0; k < 4; k++) {
        vec2 corner = vec2(float(k % 2), float(k / 2)) - 0.5;
        float stored = textureLod(scene_depth, at + 0.5 * corner * pixel, 0.0).r;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
        stored = 2.0 * stored - 1.0;
#endif
        vec4 seen = unproject * vec4(0.0, 0.0, stored, 1.0);
        share += 0.25 * step(depth, -seen.z / seen.w);
    }
    return share;
}
#endif

void fragment() {
    vec4 tangent = vec4(TANGENT, dot(cross(NORMAL, TANGENT), BINORMAL) * (FRONT_FACING ? 1.0 : -1.0));
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    tangent = vec4(0.0); // this renderer loses those of a skinned mesh
#endif
    TbFragment f = TbFragment(toon_place.xyz, toon_to_eye(toon_place.xyz, PROJECTION_MATRIX),
                              normalize(NORMAL), tangent, vec4(UV, UV2), COLOR, toon_place.w);
    TbSurface s = tb_surface(m, f, toon_head(VIEW_MATRIX, world_head_forward, world_head_left, head_ball.xyz));
#ifdef DROPS
    if (DROPS(s.alpha)) {
        discard;
    }
#endif
#ifdef PASS_DEPTH_TERMS
    vec2 way = tb_rim_way(s) * vec2(PROJECTION_MATRIX[0][0], PROJECTION_MATRIX[1][1]) /
               abs(PROJECTION_MATRIX[1][1]);
    float behind = m.depth_rim_gap - f.position.z;
    vec2 pixel = 1.0 / VIEWPORT_SIZE;
    float rim_open = toon_open(SCREEN_UV + way * m.depth_rim_width, pixel, behind, INV_PROJECTION_MATRIX);
    float fill_open = 0.0;
    if (m.fill > 0.0) {
        fill_open = toon_open(SCREEN_UV + way * m.fill_width, pixel, behind, INV_PROJECTION_MATRIX);
    }
    if (rim_open + fill_open == 0.0) {
        discard;
    }
    tb_add_depth_terms(m, rim_open, fill_open, s);
#endif
#ifdef OPACITY
    ALPHA = OPACITY(s.alpha);
#endif
    ALBEDO = TO_OUTPUT(tb_ambient_albedo(s, suns_together.rgb));
    EMISSION = TO_OUTPUT(tb_untone(tb_unlit(s, suns_together.rgb), tone_top.xyz, tone_bottom));
    // A trace of reflection, too faint to see, by which light() tells the base pass from others.
    RADIANCE = vec4(vec3(0.001), 1.0);
    ROUGHNESS = 1.0;
    toon_colors = mat4(vec4(s.base, s.ink), vec4(s.shade, s.open), vec4(s.darkest, s.edge),
                       vec4(s.steady, s.curvature));
    toon_shape = mat4(vec4(s.normal, s.face_share), vec4(s.normal_dx, s.shift),
                      vec4(s.normal_dy, s.row), s.face);
    toon_terms = mat4(vec4(s.painted, s.sheen), vec4(s.unscattered, s.skin_share),
                      vec4(s.fresnel, s.depth_rim), vec4(s.along, s.metal));
}

TbSurface toon_unpack(mat4 colors, mat4 shape, mat4 terms, vec3 to_eye) {
    return TbSurface(colors[0].rgb, 1.0, shape[0].xyz, shape[1].xyz, shape[2].xyz, to_eye,
                     colors[1].rgb, terms[1].rgb, colors[2].rgb, colors[3].rgb, terms[0].rgb,
                     terms[2].rgb, terms[3].xyz, shape[3], shape[0].w, terms[1].w, colors[1].w,
                     colors[2].w, shape[1].w, shape[2].w, colors[3].w, terms[0].w, terms[3].w,
                     terms[2].w, colors[0].w);
}

// The light goes to SPECULAR_LIGHT, which ALBEDO does not multiply.
void light() {
    TbSurface s = toon_unpack(toon_colors, toon_shape, toon_terms,
                              toon_to_eye(toon_place.xyz, PROJECTION_MATRIX));
    TbHead head = toon_head(VIEW_MATRIX, world_head_forward, world_head_left, head_ball.xyz);
    vec3 unlit = tb_untone(tb_unlit(s, suns_together.rgb), tone_top.xyz, tone_bottom);
    vec3 before = tb_tone(unlit + SPECULAR_LIGHT, tone_top.xyz, tone_bottom, tone_top.w);
    vec3 after = before;
    float of_sun = LIGHT_IS_DIRECTIONAL ? 1.0 : 0.0;
#ifdef PASS_HAIR_SHADOW
    float hair = of_sun;
#else
    float hair = 0.0;
#endif
    vec4 lit = tb_light(m, s, head, LIGHT, of_sun * (1.0 - ATTENUATION), hair);
    if (LIGHT_IS_DIRECTIONAL) {
        after += tb_sun_gain(s, lit) * LIGHT_COLOR * (suns_together.a / PI);
    } else {
        // The ambient light cannot be read here, so a usual amount of it is allowed for.
        vec3 so_far = before + 0.25 * tb_ambient_albedo(s, suns_together.rgb);
        after += tb_lamp_gain(s, lit, LIGHT_COLOR * (ATTENUATION / PI), so_far);
    }
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // A light with shadows has a pass of its own here, which is added to the picture in sRGB.
    if (SPECULAR_LIGHT == vec3(0.0)) {
        after = toon_decode(max(toon_encode(after) - toon_encode(before), 0.0));
        unlit = vec3(0.0);
    }
#endif
    SPECULAR_LIGHT = tb_untone(after, tone_top.xyz, tone_bottom) - unlit;
}

#endif
