
// ---- The three.js side of an exported material. toonbake.mjs puts the rest in front of it ----
//
// `export` takes the material out of every call, and makes its fields uniforms and constants.

uniform mat4 head_place; // in the world
uniform float head_radius;
uniform vec2 viewport;

centroid varying vec4 toon_place; // in view space, with the curvature in `w`
centroid varying vec3 toon_normal;
centroid varying vec4 toon_uvs;
varying vec4 toon_tangent;
varying vec4 toon_paint;

// The lights' chunk takes derivatives, in a function that a vertex never calls.
#ifdef TOONBAKE_VERTEX_STAGE
#define dFdx(value) (value)
#define dFdy(value) (value)
#endif

#include <common>
#include <lights_pars_begin>

// The way to the first sun, which is the one that casts shadows if any does.
vec3 toon_to_sun() {
#if NUM_SUN_LIGHTS > 0
    return sunLights[0].direction;
#elif NUM_DIR_LIGHTS > 0
    return directionalLights[0].direction;
#else
    return vec3(0.0);
#endif
}

#ifdef TOONBAKE_VERTEX_STAGE

attribute vec4 toon_color;
attribute vec2 toon_second_uv;
attribute vec2 toon_data;

#include <morphtarget_pars_vertex>
#include <skinning_pars_vertex>
#include <shadowmap_pars_vertex>
#include <fog_pars_vertex>

void main() {
    #include <beginnormal_vertex>
    #include <morphnormal_vertex>
    #include <skinbase_vertex>
    #include <skinnormal_vertex>
    #include <defaultnormal_vertex>
    #include <begin_vertex>
    #include <morphtarget_vertex>
    #include <skinning_vertex>
    #include <project_vertex>
    vec3 place = mvPosition.xyz;
    toon_place = vec4(place, toon_data.x);
    toon_normal = normalize(transformedNormal);
    toon_uvs = vec4(uv, toon_second_uv);
    toon_paint = toon_color;
    toon_tangent = vec4(0.0);
#ifdef USE_TANGENT
    toon_tangent = vec4(transformedTangent, tangent.w);
#endif
    vec3 aside = tb_shadow_place(m, vec3(0.0), toon_to_sun() * mat3(viewMatrix), head_radius);
    vec4 worldPosition = modelMatrix * vec4(transformed, 1.0) + vec4(aside, 0.0);
    #include <shadowmap_vertex>
    #include <fog_vertex>
#if defined(PASS_OUTLINE)
    float width = toon_data.x * (m.outline_metres > 0.0 ? length(modelMatrix[1].xyz) : 1.0);
    place = tb_hull(m, place, toon_normal, width, toon_color, projectionMatrix, viewport.y);
#elif defined(PASS_HAIR_MARK)
    place = tb_hair_shadow_place(m, place, toon_to_sun());
#elif defined(PASS_THROUGH_HAIR)
    place = tb_recede(place, projectionMatrix, -m.through_depth);
#endif
    gl_Position = projectionMatrix * vec4(place, 1.0);
}

#else

uniform mat4 projectionMatrix;
uniform highp sampler2D scene_depth;

#include <shadowmap_pars_fragment>
#include <fog_pars_fragment>

// three.js goes through its lights in this order, and hands each to RE_Direct.
#define LAMPS (NUM_POINT_LIGHTS + NUM_SPOT_LIGHTS)
#define SUNS (NUM_SUN_LIGHTS + NUM_DIR_LIGHTS)
#define RE_Direct(light, a, b, c, d, e, f) found[found_count++] = light
#define RE_IndirectDiffuse

vec3 toon_sun_color(int sun) {
#if NUM_SUN_LIGHTS > 0
    if (sun < NUM_SUN_LIGHTS) {
        return sunLights[sun].color / PI;
    }
#endif
#if NUM_DIR_LIGHTS > 0
    return directionalLights[sun - NUM_SUN_LIGHTS].color / PI;
#else
    return vec3(0.0);
#endif
}

vec3 toon_lit(TbMaterial m, TbSurface s, TbHead head) {
    IncidentLight found[LAMPS + SUNS + 1];
    int found_count = 0;
    vec3 vViewPosition = -toon_place.xyz;
    vec3 normal = s.normal;
    #include <lights_fragment_begin>
    vec3 sunlight = vec3(0.0);
    for (int k = 0; k < SUNS; k++) {
        sunlight += toon_sun_color(k);
    }
    float gain = 1.0 / max(tb_peak(sunlight), 1.0);
    vec3 color = tb_unlit(s, sunlight * gain);
    color += tb_ambient_albedo(s, sunlight) * min(irradiance / PI, 1.0);
#ifdef PASS_HAIR_SHADOW
    float hair = 1.0;
#else
    float hair = 0.0;
#endif
    for (int k = 0; k < SUNS; k++) {
        vec3 own = toon_sun_color(k);
        float shadow = 1.0 - tb_peak(found[LAMPS + k].color / PI) / max(tb_peak(own), 1e-9);
        color += own * gain * tb_sun(m, s, head, found[LAMPS + k].direction, shadow, hair);
    }
    for (int k = 0; k < LAMPS; k++) {
        color += tb_lamp(m, s, head, found[k].direction, found[k].color / PI, color);
    }
    return color;
}

// The share of the pixel `offset` picture heights away that lies beyond `depth`.
float toon_open(vec2 offset, float depth) {
    vec4 clip = projectionMatrix * vec4(toon_place.xyz, 1.0);
    vec4 limit = projectionMatrix * vec4(0.0, 0.0, -depth, 1.0);
    vec2 at = 0.5 * clip.xy / clip.w + 0.5 + offset * viewport.y / viewport;
    float share = 0.0;
    for (int k = 0; k < 4; k++) {
        vec2 corner = vec2(k % 2, k / 2) - 0.5;
        float stored = textureLod(scene_depth, at + 0.5 * corner / viewport, 0.0).r;
        share += 0.25 * step(min(0.5 * limit.z / limit.w + 0.5, 1.0), stored);
    }
    return share;
}

void main() {
#if defined(PASS_OUTLINE) || defined(PASS_HAIR_MARK)
    vec4 color = tb_base(m, toon_uvs, toon_paint);
    color.rgb = tb_hull_color(m, color.rgb);
#else
    mat4 seen = viewMatrix * head_place;
    TbHead head = TbHead(normalize(seen[2].xyz), normalize(seen[0].xyz), seen[3].xyz);
    vec3 to_eye = isOrthographic ? vec3(0.0, 0.0, 1.0) : normalize(-toon_place.xyz);
    vec3 normal = normalize(gl_FrontFacing ? toon_normal : -toon_normal);
    TbFragment f = TbFragment(toon_place.xyz, to_eye, normal, toon_tangent, toon_uvs, toon_paint,
                              toon_place.w);
    TbSurface s = tb_surface(m, f, head);
#ifdef PASS_DEPTH_TERMS
    float behind = m.depth_rim_gap - f.position.z;
    float rim_open = toon_open(tb_rim_way(s) * m.depth_rim_width, behind);
    float fill_open = m.fill > 0.0 ? toon_open(tb_rim_way(s) * m.fill_width, behind) : 0.0;
    if (rim_open + fill_open == 0.0) {
        discard;
    }
    tb_add_depth_terms(m, rim_open, fill_open, s);
#endif
    vec4 color = vec4(toon_lit(m, s, head), s.alpha);
#endif
#ifdef DROPS
    if (DROPS(color.a)) {
        discard;
    }
#endif
#ifdef OPACITY
    gl_FragColor = vec4(color.rgb, OPACITY(color.a));
#else
    gl_FragColor = vec4(color.rgb, 1.0);
#endif
    #include <colorspace_fragment>
    #include <fog_fragment>
}

#endif
