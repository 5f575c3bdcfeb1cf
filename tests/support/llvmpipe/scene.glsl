// The preview's default shading, built from toonbake.glsl. llvmpipe.py puts that and the choice of
// decodes before this text, and program.c a material's features.
uniform mat4x3 to_world, to_view;
uniform mat4 projection;
uniform vec3 eye, to_light, base_color, shadow_color, head_centre, line_tint, ink_color;
uniform float height, base_alpha, alpha_cutoff, shift, toony, sphere, line_pixels, line_recess;
uniform sampler2D base_map, lightmap, face_map, ramp_map, skin_lut, paint_lut, lines_map;
uniform sampler2D hull_map, curvature_map, probed_map;

#ifdef VERTEX
#define VARYING centroid out
#else
#define VARYING centroid in
#endif
VARYING vec3 place;
VARYING vec3 raw_normal;
VARYING vec2 uv;
VARYING float baked_curvature;

#ifdef VERTEX

layout(location = 0) in vec4 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 uv0;
layout(location = 5) in vec2 uv1;

vec3 from_tangent_space(vec3 v) {
    return tb_outline_direction(v, tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
}

vec3 from_object_space(vec3 v) {
    return normalize(mat3(to_world) * v);
}

void main() {
    place = position.xyz;
    raw_normal = normal;
    uv = uv0;
    baked_curvature = uv1.x;
    vec3 seen = to_view * position;
#ifdef HULL
    seen = tb_outline_hull(seen, mat3(to_view) * (OUTLINE), projection, height,
                           line_pixels * (WIDTH), line_recess);
#endif
    gl_Position = projection * vec4(seen, 1.0);
}

#else

out vec4 result;

#ifdef ALIASED
#define SMOOTHING 0.0
#else
#define SMOOTHING 1.0
#endif

vec3 shading_normal() {
    vec3 normal = normalize(gl_FrontFacing ? raw_normal : -raw_normal);
#ifdef SPHERE
    normal = normalize(mix(normal, normalize(place - head_centre), sphere));
#endif
    return normal;
}

// What multiplies the base colour, and in alpha, the shadow pass.
vec4 shade() {
    vec3 normal = shading_normal();
    float cosine = dot(normal, to_light);
    float facing = dot(normal, normalize(eye - place));
    float change = SMOOTHING * fwidth(cosine);
#if defined(MODEL_face)
    float angle = tb_face_angle(to_light, HEAD_FORWARD, HEAD_LEFT);
    vec4 tap = texture(face_map, tb_face_uv(FACE_TARGET, uv, angle, FACE_MIRROR));
    float value = tb_face_value(FACE_TARGET, tap, angle);
    float lit = tb_face_lit(FACE_TARGET, value, SMOOTHING * fwidth(value), angle);
    return vec4(mix(shadow_color, vec3(1.0), lit), lit);
#elif defined(MODEL_ramp)
#ifdef HAS_lightmap
    vec4 painted = texture(lightmap, uv);
#else
    vec4 painted = vec4(1.0);
#endif
    float open = tb_ramp_open(painted.g);
    float lit = tb_ramp_shade(vec3(0.0), cosine, change, open).r;
#ifdef RAMP_ROW
    return vec4(texture(ramp_map, tb_ramp_2d_uv(cosine, open, RAMP_ROW)).rgb, lit);
#else
    float band = tb_ramp_band(RAMP_LAYOUT, RAMP_BANDS, painted.a, NIGHT);
    if (RAMP_LAYOUT == TB_RAMP_STARRAIL) {
        return vec4(texture(ramp_map, tb_ramp_starrail_uv(cosine, painted.g, band, RAMP_BANDS)).rgb, lit);
    }
    vec3 tap = texture(ramp_map, tb_ramp_uv(cosine, open, band, RAMP_BANDS)).rgb;
    return vec4(tb_ramp_shade(tap, cosine, change, open), lit);
#endif
#elif defined(MODEL_skin)
    float derived = tb_curvature(dFdx(normal), dFdy(normal), dFdx(place), dFdy(place));
    vec3 tap = texture(skin_lut, tb_lut_uv(cosine, SKIN_V)).rgb;
    vec3 factor = tb_skin_shade(SCATTERED, vec3(SKIN_FLOOR));
#ifdef HAS_paint_lut
    factor *= texture(paint_lut, tb_lut_uv(cosine, PAINT_V)).rgb;
#endif
    return vec4(factor, tb_step(cosine, change));
#elif defined(MODEL_toon)
    float share = tb_step(cosine + shift, max(change, 2.0 - 2.0 * toony));
    return vec4(mix(shadow_color, vec3(1.0), share), tb_step(cosine + shift, change));
#else
    return vec4(1.0);
#endif
}

float inner_ink() {
#ifdef HAS_lines_map
    vec2 texels = SMOOTHING * uv * vec2(textureSize(lines_map, 0));
    return tb_lines_ink(texture(lines_map, uv).r, dFdx(texels), dFdy(texels), SPREAD, 0.0);
#else
    return 0.0;
#endif
}

void main() {
    vec4 base = vec4(base_color, base_alpha);
#ifdef HAS_base_map
    base *= texture(base_map, uv);
#endif
#if defined(PROBE)
    result = vec4(PROBE, 1.0);
#elif defined(FROM_BASE)
    result = vec4(tb_outline_color(base.rgb, line_tint), 1.0);
#elif defined(HULL)
    result = vec4(line_tint, 1.0);
#elif defined(PASS_outline)
    result = vec4(ink_color, 1.0) * inner_ink();
#elif defined(PASS_shadow)
    result = vec4(shade().aaa, 1.0);
#else
    result = vec4(mix(base.rgb * shade().rgb, ink_color, inner_ink()), 1.0);
#endif
#if defined(CUTOUT)
    if (base.a < alpha_cutoff) {
        discard;
    }
#elif defined(BLEND)
    result *= base.a;
#endif
}

#endif
