// Reads what toonbake bakes. MIT licence: copy all of it, or the functions that you need.
//
// This one text is GLSL, a Godot 4 include (name it toonbake.gdshaderinc) and, through
// toonbake.hlsl, HLSL. So it takes no taps and no derivatives: it says where to tap, and what the
// tap means. Directions are unit vectors, and colours are linear.
//
// Define TOONBAKE_V_UP first where v = 0 is an image's bottom row, as in Unity.
#ifndef TOONBAKE_GLSL
#define TOONBAKE_GLSL

// The share of a pixel where `value` is at least 0. `change` is fwidth(value), or more to blur.
float tb_step(float value, float change) {
    return clamp((value + 1e-12) / max(change, 1e-12) + 0.5, 0.0, 1.0);
}

// The place on a ramp or LUT at `u` from the left and `up` from the bottom.
vec2 tb_table_uv(float u, float up) {
#ifdef TOONBAKE_V_UP
    return vec2(u, up);
#else
    return vec2(u, 1.0 - up);
#endif
}

// ---- Face shadow maps: `face bake --target` ----

#define TB_FACE_LINEAR 0
#define TB_FACE_COSINE 1
#define TB_FACE_STARRAIL 2
#define TB_FACE_HOYOTOON 3
#define TB_FACE_PRIMOTOON 4
#define TB_FACE_LILTOON 5
#define TB_FACE_TWO_SIDED 6
#define TB_FACE_POIYOMI 7

// The light's angle round the head in radians. It is positive on the character's own left, which
// is the right of a front view. The nudge keeps light from dead ahead or behind on one side.
float tb_face_angle(vec3 to_light, vec3 head_forward, vec3 head_left) {
    return atan(dot(to_light, head_left) + 1e-6, dot(to_light, head_forward));
}

// Whether green holds a map of its own for light from the other side, so that none is mirrored.
bool tb_face_has_both_sides(int target) {
    return target == TB_FACE_LILTOON || target == TB_FACE_TWO_SIDED;
}

// A face may be unwrapped in another tile than 0 to 1, where its colours repeat and its map is
// clamped. This brings it back, but leaves what only grazes the border.
vec2 tb_face_home(vec2 uv) {
    return uv - floor(uv) * step(0.5 + 1.0 / 256.0, abs(uv - 0.5));
}

// `mirror_u` is the face's midline: 0.5, unless the map's tag has a `mirror`.
vec2 tb_face_uv(int target, vec2 uv, float angle, float mirror_u) {
    bool mirrored = angle < 0.0 && !tb_face_has_both_sides(target);
    vec2 home = tb_face_home(uv);
    return vec2(mirrored ? 2.0 * mirror_u - home.x : home.x, home.y);
}

float tb_face_value(int target, vec4 tap, float angle) {
    if (tb_face_has_both_sides(target)) {
        return angle < 0.0 ? tap.g : tap.r;
    }
    bool in_alpha = target >= TB_FACE_STARRAIL && target <= TB_FACE_PRIMOTOON;
    return in_alpha ? tap.a : tap.r;
}

// A map baked with `--depth packed` has its high bytes in red and green, and its low bytes in blue
// and alpha. A sampler may round what it filters to 8 bits, so fetch the texel at tb_packed_texel
// and its neighbours at +u, +v and both. tb_packed_tap gives the tap that a 16-bit map would.
vec2 tb_packed_texel(vec2 uv, vec2 size) {
    return clamp(floor(uv * size - 0.5), vec2(0.0, 0.0), size - 2.0);
}

vec4 tb_packed_tap(vec2 uv, vec2 size, vec4 texel, vec4 next_u, vec4 next_v, vec4 next_both) {
    vec2 along = clamp(uv * size - 0.5 - tb_packed_texel(uv, size), 0.0, 1.0);
    vec4 bytes = mix(mix(texel, next_u, along.x), mix(next_v, next_both, along.x), along.y);
    return vec4((256.0 * bytes.rg + bytes.ba) / 257.0, 0.0, 1.0);
}

float tb_face_threshold(int target, float angle) {
    float c = clamp(0.5 - 0.5 * cos(angle), 0.0, 1.0);
    if (target == TB_FACE_COSINE || target == TB_FACE_STARRAIL || target == TB_FACE_POIYOMI) {
        return c;
    }
    if (target == TB_FACE_HOYOTOON) {
        return smoothstep(0.0, 1.0, c);
    }
    if (target == TB_FACE_PRIMOTOON) {
        return pow(c, 0.857375);
    }
    if (target == TB_FACE_LILTOON) {
        return 2.0 * c - 0.5;
    }
    return abs(angle) / 3.14159265;
}

// 1 where lit. `change` is fwidth(value).
float tb_face_lit(int target, float value, float change, float angle) {
    return 1.0 - tb_step(tb_face_threshold(target, angle) - value, change);
}

// ---- Outlines: `outline --store`, `--channels` and `--space` ----

// From three channels of a colour, a texture or a UV set.
vec3 tb_outline_unpack(vec3 stored) {
    return stored * 2.0 - 1.0;
}

// From two. If the engine has flipped the UV set, pass 1 - v: Unity and Blender do for glTF, and
// Godot for FBX. `--target unreal` allows for Unreal's flip, so use it there as it arrives.
vec3 tb_outline_unfold(vec2 stored) {
    vec3 v = vec3(stored * 2.0 - 1.0, 0.0);
    v.z = 1.0 - abs(v.x) - abs(v.y);
    float under = max(-v.z, 0.0);
    v.x += v.x < 0.0 ? under : -under;
    v.y += v.y < 0.0 ? under : -under;
    return normalize(v);
}

// Out of tangent space. `bitangent` is cross(normal, tangent.xyz) * tangent.w.
vec3 tb_outline_direction(vec3 v, vec3 tangent, vec3 bitangent, vec3 normal) {
    return normalize(v.x * tangent + v.y * bitangent + v.z * normal);
}

// Moves a vertex of the back faces by `pixels` across a picture `height` pixels high, at any
// distance and aspect. All is in view space, looking down -Z. The vertex also moves back along its
// own ray, by `recess` more widths, so that lines inside lips and eyelids stay hidden.
vec3 tb_outline_hull(vec3 position, vec3 direction, mat4 projection, float height, float pixels,
                     float recess) {
    bool ortho = projection[3][3] > 0.5;
    float depth = ortho ? 1.0 : max(-position.z, 1e-6);
    float metres = pixels * depth * 2.0 / (abs(projection[1][1]) * height);
    vec2 across = ortho ? direction.xy : direction.xy + position.xy * (direction.z / depth);
    vec3 moved = position + vec3(across * (metres / max(length(across), 1e-15)), 0.0);
    vec3 ray = ortho ? vec3(0.0, 0.0, -1.0) : moved / depth;
    return moved + ray * ((abs(direction.z) + recess) * metres);
}

// A line colour that suits the surface: the base, darker and nearer its strongest channel.
vec3 tb_outline_color(vec3 base, vec3 tint) {
    float tie = max(max(base.r, base.g), base.b) - 1.0 / 255.0;
    vec3 strongest = base * step(vec3(tie, tie, tie), base);
    return 0.8 * mix(base, strongest, 0.6) * base * tint;
}

// ---- Ramps: `ramp build --layout` ----

#define TB_RAMP_PLAIN 0
#define TB_RAMP_GENSHIN 1
#define TB_RAMP_ORDERED 2
#define TB_RAMP_STARRAIL 3

// The band, from the top, that a lightmap's alpha picks. With no lightmap, pass 1 for skin
// and 0.3 for hair and cloth; for TB_RAMP_STARRAIL, 0 and 0.125.
float tb_ramp_band(int ramp_layout, float bands, float alpha, bool night) {
    if (ramp_layout == TB_RAMP_PLAIN) {
        return min(floor((1.0 - alpha) * bands), bands - 1.0);
    }
    if (ramp_layout == TB_RAMP_STARRAIL) {
        return 7.0 - min(floor((alpha + 0.05) * 8.0), 7.0);
    }
    float id = min(floor(alpha * 5.0), 4.0); // hard, soft, metal, silk, skin
    float band = 4.0 - id;
    if (ramp_layout == TB_RAMP_GENSHIN) {
        band = id < 0.5 ? 0.0 : (id > 3.5 ? 1.0 : (id > 2.5 ? 4.0 : band));
    }
    return night ? band + 5.0 : band;
}

// 0 where a lightmap's green paints a fixed shadow. With no lightmap it is 1.
float tb_ramp_open(float green) {
    return smoothstep(0.2, 0.45, green);
}

// Most atlases hold the unlit side alone, and end at the terminator.
vec2 tb_ramp_uv(float n_dot_l, float open, float band, float bands) {
    return tb_table_uv(open * smoothstep(-1.0, 0.0, n_dot_l), 1.0 - (band + 0.5) / bands);
}

// What to multiply the base colour by. `change` is fwidth(n_dot_l).
vec3 tb_ramp_shade(vec3 tap, float n_dot_l, float change, float open) {
    return mix(tap, vec3(1.0, 1.0, 1.0), step(1.0, open) * tb_step(n_dot_l, change));
}

// A `starrail` atlas holds the lit side too, so its tap multiplies the base as it is. `green` is
// the lightmap's, or 0.5 with none. The first quarter of a band is for painted shadow.
vec2 tb_ramp_starrail_uv(float n_dot_l, float green, float band, float bands) {
    float u = green < 0.05 ? 0.0 : 0.25 + 0.75 * clamp((2.0 * n_dot_l + 2.0) * green, 0.0, 1.0);
    return tb_table_uv(green > 0.95 ? 1.0 : u, 1.0 - (band + 0.5) / bands);
}

// A 2-D ramp's tap multiplies the base as it is. `row` is the softness or N.V, by its `axes`.
vec2 tb_ramp_2d_uv(float n_dot_l, float open, float row) {
    return tb_table_uv(open * (0.5 * n_dot_l + 0.5), row);
}

// ---- LUTs and curvature. For one baked with `--flip-v`, pass 1 - v ----

// For a skin LUT, v is the stored curvature. For a paint LUT it is N.V.
vec2 tb_lut_uv(float n_dot_l, float v) {
    return tb_table_uv(0.5 * n_dot_l + 0.5, v);
}

// The v of a curvature in 1/mm, or of a penumbra's width in mm, between the tag's v-min and v-max.
// A shadow LUT is tapped at tb_table_uv(shadow map's value, that v).
float tb_lut_v(float value, float v_min, float v_max) {
    return (value - v_min) / (v_max - v_min);
}

// Curvature in 1/mm with no bake, from dFdx and dFdy of the normal and of the position in metres.
float tb_curvature(vec3 normal_dx, vec3 normal_dy, vec3 position_dx, vec3 position_dy) {
    float turn = dot(normal_dx, normal_dx) + dot(normal_dy, normal_dy);
    float travel = dot(position_dx, position_dx) + dot(position_dy, position_dy);
    return 0.001 * sqrt(turn / max(travel, 1e-20));
}

// The scattered light, from `--encoding faceworks`. In the other encodings it is the tap.
vec3 tb_skin_faceworks(vec3 tap, float n_dot_l) {
    return 0.5 * tap - 0.25 + max(n_dot_l, 0.0);
}

// What to multiply the base colour by. `unlit` is what stays where no light arrives: the skin's
// shadow colour, or black for a LUT made with `lut skin --ramp`.
vec3 tb_skin_shade(vec3 scattered, vec3 unlit) {
    return unlit + (1.0 - unlit) * scattered;
}

// Beckmann's distribution, from a specular LUT's red at tb_table_uv(N.H, roughness).
float tb_beckmann(float tap) {
    return pow(max(2.0 * tap, 0.0), 10.0);
}

// ---- Inner lines: `lines` ----

// The share of a pixel that is ink, from the tap's red and dFdx and dFdy of uv times the texture's
// size. `spread` is in the tag, 8 by default, and `thicken` is in texels.
float tb_lines_ink(float tap, vec2 texels_dx, vec2 texels_dy, float spread, float thicken) {
    float footprint = clamp(max(length(texels_dx), length(texels_dy)), 0.001, 2.0 * spread);
    return tb_step(thicken - (tap - 0.5) * 2.0 * spread, footprint);
}

// ---- Tone mapping ----

// A curve (top . (x², x, 1)) / (bottom . (x², x, 1)) that reaches 1 at `white`, as Reinhard's,
// Hable's and the usual fit of ACES are. It goes on straight from there.
vec3 tb_tone(vec3 color, vec3 top, vec3 bottom, float white) {
    vec3 x = clamp(color, 0.0, white);
    return ((top.x * x + top.y) * x + top.z) / ((bottom.x * x + bottom.y) * x + bottom.z) + color - x;
}

// What to draw so that the curve gives `color` back.
vec3 tb_untone(vec3 color, vec3 top, vec3 bottom) {
    vec3 y = clamp(color, 0.0, 1.0);
    vec3 a = top.x - bottom.x * y;
    vec3 b = top.y - bottom.y * y;
    vec3 c = bottom.z * y - top.z;
    vec3 root = b + sqrt(max(b * b + 4.0 * a * c, vec3(0.0, 0.0, 0.0)));
    return 2.0 * c / max(root, vec3(1e-9, 1e-9, 1e-9)) + color - y;
}

#endif
