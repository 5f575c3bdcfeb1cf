// The whole of the preview's shading, behind one material and a few calls. MIT licence.
//
// Like toonbake.glsl, which must come first, this one text is GLSL, a Godot include and HLSL. It is
// for fragment shaders: define TOONBAKE_VERTEX_STAGE where derivatives would not compile. All places
// and directions are in view space, looking down -Z, and colours are linear.
//
//     TbSurface s = tb_surface(m, fragment, head);    once; then test or blend by s.alpha
//     vec3 color = tb_unlit(s, sunlight);             `sunlight` is the sum of the suns' colours
//     color += sun_color * tb_sun(m, s, head, toward, shadow, hair_shadow);     for each sun
//     color += tb_lamp(m, s, head, toward, lamp_color, color);                  for each lamp
//
// The host declares the samplers, which have the names of the material's `_uv` fields without that
// ending, and says how to tap them. It may define the name of one that it lacks as `base_map`.
//
//     TB_COLOR(map, uv)    sRGB, decoded, with mipmaps        TB_DATA(map, uv)     as it is stored
//     TB_TABLE(map, uv)    sRGB, decoded, at level 0          TB_FIELD(map, uv)    as it is stored
#ifndef TOONBAKE_SURFACE_GLSL
#define TOONBAKE_SURFACE_GLSL

// HLSL wants a struct filled before it is passed on.
#ifndef TB_BLANK
#define TB_BLANK(type, name) type name
#endif

// Define TB_WITHOUT_TOON, _RAMP, _CEL, _FACE, _SKIN or _PBR to leave out a model that is not in use.
#define TB_MODEL_TOON 0.0
#define TB_MODEL_RAMP 1.0
#define TB_MODEL_CEL 2.0
#define TB_MODEL_FACE 3.0
#define TB_MODEL_SKIN 4.0
#define TB_MODEL_PBR 5.0
#define TB_MODEL_BANDS 6.0
#define TB_MODEL_TONE 7.0

#define TB_CURVE_SMOOTH 1.0
#define TB_CURVE_STARRAIL 3.0

#define TB_AXES_SOFTNESS 1.0
#define TB_AXES_VIEW 2.0

// A field with no comment is the setting of that name in the manifest's `materials`. A switch is 0
// or 1. A `_channel` is 1 in the vertex channel that it picks, and all 0 for none.
#ifndef TOONBAKE_LOOSE_FIELDS
struct TbMaterial {
    // Where each map lies: 0 if there is none, 1 or 2 on the first or the second UV set, and 3 or 4
    // on those after `uv_across` and `uv_down`, which are rows that take (u, v, 1) to the tap.
    float base_map_uv;
    float shade_map_uv;
    float shift_map_uv;
    float normal_map_uv;
    float emission_map_uv;
    float matcap_map_uv;
    float rim_mask_uv;
    float toon_map_uv;
    float light_map_uv;
    float face_map_uv; // packed, with a channel for each side
    float face_mask_uv;
    float softness_map_uv;
    float curvature_map_uv;
    float sheen_mask_uv;
    float lines_map_uv;
    float metal_matcap_uv;
    float eye_highlight_map_uv;
    float eye_reflection_map_uv;
    float ramp_map_uv;
    float specular_ramp_uv;
    float strand_ramp_uv;
    float rim_ramp_uv;
    float skin_lut_uv;
    float paint_lut_uv;
    float skin_mask_uv;
    float detail_map_uv;
    vec3 uv_across;
    vec3 uv_down;

    float model;
    float other_model; // of what is not skin, in the skin model; otherwise `model` again
    vec4 base_color;
    float alpha_cutoff;
    float decal;
    float vertex_tint;
    vec3 shadow_color;
    float shadow_tints_base;
    float shade_is_base; // the shade map is the base map
    float borrows_shade; // a face or skin takes its shade from the ramp or the toon map
    vec4 plain_lightmap; // where there is none
    float normal_strength;
    float sphere;
    vec4 sphere_channel;
    vec3 ambient;

    float squared;
    float shift;
    float shift_scale;
    float toony;
    float steps;
    vec3 cool_color;
    vec3 warm_color;
    vec3 second_shadow_color;
    float cel_threshold;
    float second_threshold;
    float metallic;
    float roughness;
    float pbr_ramp;

    float ramp_curve;
    float ramp_axes;
    float ramp_bands;
    vec4 id_cuts; // the least lightmap alpha of each of eight ids,
    vec4 later_id_cuts;
    vec4 id_bands; // and its band, or -1 to spread alpha over all the bands
    vec4 later_id_bands;
    vec4 occlusion_channel;
    float three_states;
    float ramp_threshold;
    float ramp_mix;
    float dark;
    float bright;
    float vertex_shift;
    float softness;
    vec4 softness_channel;

    float face_target;
    float face_mirror;
    float face_side;  // -1 for a map that was made for light from the other side
    float face_whole; // with no map, all of the part darkens as the light goes behind the head
    float face_fixed_shadow;
    vec2 face_size;

    vec2 skin_ids; // the lightmap alphas that are skin, where there is no mask
    float skin_floor;
    float floor_is_shade;
    float derives_curvature; // there is no bake
    vec2 curvature_to_v;     // a factor and an offset, which lead to the skin LUT's v
    float sheen;
    vec3 sheen_color;
    float sheen_by_light;

    vec3 specular_color;
    float layered;
    float layered_width;
    float metal_gloss;
    float metal_cut;
    float cel_highlight;
    float cel_gloss;
    float highlight_of_base; // the cel highlight takes the base colour, on the lit side alone
    float specular;
    float gloss;
    float hair_band;
    float hair_range;
    float hair_view_range;
    float hair_dark;
    float strand;
    float strand_gloss;
    float strand_shift;
    float strand_along_u;
    vec3 matcap_color;
    float matcap_multiplies;

    float rim;
    float rim_power;
    float rim_lift;
    float rim_from;
    float rim_to;
    vec3 rim_color;
    vec3 rim_dark_color;
    vec3 toon_rim_color;
    float depth_rim;
    float depth_rim_width; // a share of the picture's height, as is `fill_width`
    float depth_rim_gap;
    float fill;
    float fill_width;
    vec3 fill_color;
    vec3 emission_color;
    float emission;
    float alpha_emission;
    vec3 alpha_emission_color;

    float shadow_floor;
    float fringe;
    vec3 fringe_color;
    float hair_shadow;
    float parallax;
    float eye_highlight;
    float eye_reflection;
    float through_hair;
    float through_depth;

    float lines;
    vec3 lines_color;
    float lines_in_alpha; // of the lightmap
    float lines_spread;
    vec2 lines_size;
    float outline_metres; // the widest of these three is used
    float outline_share;
    float outline_pixels;
    float outline_biased; // the `depth-bias` style
    float outline_thin_from;
    float outline_thinning; // vertex G was painted for it
    float outline_recess;
    float outline_push;
    vec3 outline_color;
    float outline_from_base;
};
#endif

// What the vertex stage hands on.
struct TbFragment {
    vec3 position;
    vec3 to_eye;
    vec3 normal;  // a unit long, and turned round on a back face
    vec4 tangent; // or 0, to work it out from the first UV set
    vec4 uvs;     // the first set and the second
    vec4 paint;   // the vertex colour
    float curvature;
};

struct TbHead {
    vec3 forward;
    vec3 left; // the character's own
    vec3 centre;
};

// All that no light changes.
struct TbSurface {
    vec3 base;
    float alpha;
    vec3 normal;
    vec3 normal_dx;
    vec3 normal_dy;
    vec3 to_eye;
    vec3 shade;       // the colour of the unlit side
    vec3 unscattered; // skin where no light arrives
    vec3 darkest;     // in a cast shadow
    vec3 steady;      // added whatever the light
    vec3 painted;     // the lightmap
    vec3 fresnel;
    vec3 along; // the strand
    vec4 face;  // the map's value for each side, and their changes across the pixel
    float face_share;
    float skin_share;
    float open; // 0 in a painted shadow
    float edge; // the half-Lambert from which a ramp is lit
    float shift;
    float row; // of the ramp
    float curvature;
    float sheen;
    float metal;
    float depth_rim;
    float ink;
};

vec3 tb_grey(float value) {
    return vec3(value, value, value);
}

float tb_saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

float tb_power(float value, float exponent) {
    return pow(max(value, 1e-12), exponent);
}

vec3 tb_unit(vec3 v) {
    return v / max(length(v), 1e-15);
}

float tb_peak(vec3 color) {
    return max(max(color.r, color.g), color.b);
}

float tb_channel(vec4 paint, vec4 picked) {
    return 1.0 + dot(paint - 1.0, picked);
}

// ---- Vertices ----

// The metres that a picture's height spans at a place.
float tb_view_height(vec3 position, mat4 projection) {
    return 2.0 * (projection[3][3] > 0.5 ? 1.0 : max(-position.z, 1e-6)) / abs(projection[1][1]);
}

// Moves a vertex away from the camera along its own ray, so that it stays on its pixel.
vec3 tb_recede(vec3 position, mat4 projection, float metres) {
    bool ortho = projection[3][3] > 0.5;
    return position + (ortho ? vec3(0.0, 0.0, -1.0) : position / max(-position.z, 1e-6)) * metres;
}

// A vertex of the outline, in a picture `height` pixels high. `scale` is the vertex's own width.
vec3 tb_hull(TbMaterial m, vec3 position, vec3 direction, float scale, vec4 paint, mat4 projection,
             float height) {
    bool ortho = projection[3][3] > 0.5;
    float span = tb_view_height(position, projection);
    float thinned = ortho ? 1.0 : m.outline_thin_from / max(-position.z, m.outline_thin_from);
    float metres = max(m.outline_metres, span * max(m.outline_share, m.outline_pixels / height));
    metres *= scale * mix(1.0, thinned, paint.g * m.outline_thinning);
    float back = paint.b * m.outline_push;
    if (m.outline_biased > 0.5) {
        return tb_recede(position, projection, back - metres);
    }
    vec3 ray = tb_recede(position, projection, 1.0) - position;
    vec3 across = direction + ray * direction.z;
    back += (abs(direction.z) + m.outline_recess) * metres;
    if (m.outline_metres > 0.0) {
        return position + across * metres + ray * back;
    }
    return tb_recede(position + tb_unit(across) * metres, projection, back);
}

// A vertex of the hair, moved across the picture to where its shadow falls on the face.
vec3 tb_hair_shadow_place(TbMaterial m, vec3 position, vec3 toward) {
    return position - vec3(toward.xy * m.hair_shadow, 0.0);
}

// Where to look up a cast shadow. A face ignores the shadows of its own nose and hair but not a
// roof's, so it looks from a place toward the sun that is clear of the head.
vec3 tb_shadow_place(TbMaterial m, vec3 position, vec3 toward, float head_radius) {
    return position + toward * (m.shadow_floor < 1.0 ? 0.0 : 3.0 * head_radius);
}

#ifndef TOONBAKE_VERTEX_STAGE

// ---- The surface ----

vec2 tb_place(TbMaterial m, vec4 uvs, float where) {
    vec2 uv = where == 2.0 || where == 4.0 ? uvs.zw : uvs.xy;
    if (where < 3.0) {
        return uv;
    }
    vec3 down = vec3(tb_table_uv(uv.x, 1.0 - uv.y), 1.0);
    return tb_table_uv(dot(m.uv_across, down), 1.0 - dot(m.uv_down, down));
}

// The base colour and its alpha. A decal blends black or white, about middle grey.
vec4 tb_base(TbMaterial m, vec4 uvs, vec4 paint) {
    vec4 base = m.base_color * mix(vec4(1.0, 1.0, 1.0, 1.0), paint, m.vertex_tint);
    if (m.base_map_uv > 0.0) {
        base *= TB_COLOR(base_map, tb_place(m, uvs, m.base_map_uv));
    }
    float middle = 0.2158;
    vec4 blended = base.g < middle ? vec4(0.0, 0.0, 0.0, 1.0 - base.g / middle)
                                 : vec4(1.0, 1.0, 1.0, base.g - middle);
    return m.decal > 0.5 ? blended : base;
}

vec3 tb_hull_color(TbMaterial m, vec3 base) {
    return m.outline_from_base > 0.5 ? tb_outline_color(base, m.outline_color) : m.outline_color;
}

// A unit tangent, square to the normal, whose bitangent points up the image.
vec4 tb_tangent(TbFragment f) {
    vec3 across = cross(dFdy(f.position), f.normal);
    vec2 up_dx = dFdx(tb_table_uv(f.uvs.x, f.uvs.y));
    vec2 up_dy = dFdy(tb_table_uv(f.uvs.x, f.uvs.y));
    float area = dot(dFdx(f.position), across) < 0.0 ? -1.0 : 1.0;
    vec3 by_u = (dFdx(f.position) * up_dy.y - dFdy(f.position) * up_dx.y) * 1e6;
    float flip = up_dx.x * up_dy.y - up_dx.y * up_dy.x < 0.0 ? -1.0 : 1.0;
    vec4 raw = f.tangent.w == 0.0 ? vec4(by_u * flip, flip * area) : f.tangent;
    return vec4(tb_unit(raw.xyz - f.normal * dot(raw.xyz, f.normal)), raw.w < 0.0 ? -1.0 : 1.0);
}

// N.V, and how much the normal's cosine with a direction changes across the pixel. As functions
// they would copy the whole surface, which slows some compilers.
#define TB_FACING(s) tb_saturate(dot(s.normal, s.to_eye))
#define TB_CHANGE(s, way) (abs(dot(s.normal_dx, way)) + abs(dot(s.normal_dy, way)))

vec2 tb_matcap_uv(TbSurface s) {
    vec3 right = tb_unit(vec3(s.to_eye.z, 0.0, -s.to_eye.x));
    return tb_table_uv(0.5 + 0.495 * dot(right, s.normal),
                       0.5 + 0.495 * dot(cross(s.to_eye, right), s.normal));
}

void tb_shape_normal(TbMaterial m, TbFragment f, TbHead head, vec4 tangent, inout TbSurface s) {
    s.normal = f.normal;
    if (m.normal_map_uv > 0.0) {
        vec2 tilt = TB_DATA(normal_map, tb_place(m, f.uvs, m.normal_map_uv)).xy * 2.0 - 1.0;
        vec3 aside = tangent.xyz * tilt.x + cross(f.normal, tangent.xyz) * (tangent.w * tilt.y);
        s.normal = tb_unit(f.normal * sqrt(max(1.0 - dot(tilt, tilt), 0.0)) +
                           aside * m.normal_strength);
    }
    s.face_share = 1.0;
    if (m.face_mask_uv > 0.0) {
        s.face_share = TB_DATA(face_mask, tb_place(m, f.uvs, m.face_mask_uv)).r;
    }
    float rounded = m.sphere * s.face_share * tb_channel(f.paint, m.sphere_channel);
    vec3 outward = tb_unit(f.position - head.centre);
    vec3 unbent = tb_unit(mix(f.normal, outward, rounded));
    s.normal = tb_unit(mix(s.normal, outward, rounded));
    s.normal_dx = dFdx(unbent);
    s.normal_dy = dFdy(unbent);
}

float tb_ramp_row(TbMaterial m, TbFragment f, float facing, float alpha) {
    if (m.ramp_axes == TB_AXES_VIEW) {
        return facing;
    }
    if (m.ramp_axes == TB_AXES_SOFTNESS) {
        float soft = m.softness * tb_channel(f.paint, m.softness_channel);
        if (m.softness_map_uv > 0.0) {
            soft *= TB_DATA(softness_map, tb_place(m, f.uvs, m.softness_map_uv)).r;
        }
        return soft;
    }
    float band = m.id_bands.x;
    for (int id = 1; id < 4; id++) {
        band = alpha >= m.id_cuts[id] ? m.id_bands[id] : band;
    }
    for (int later = 0; later < 4; later++) {
        band = alpha >= m.later_id_cuts[later] ? m.later_id_bands[later] : band;
    }
    band = band < 0.0 ? tb_ramp_band(TB_RAMP_PLAIN, m.ramp_bands, alpha, false) : band;
    return 1.0 - (band + 0.5) / m.ramp_bands;
}

vec3 tb_ramp_tap(TbMaterial m, float u, float row) {
    if (m.ramp_map_uv > 0.0) {
        return TB_TABLE(ramp_map, tb_table_uv(u, row)).rgb;
    }
    return m.shadow_color;
}

// Where the painted shadows lie, and how the terminator is moved.
void tb_open_shadows(TbMaterial m, TbFragment f, inout TbSurface s) {
    s.open = s.painted.g * f.paint.r;
    s.edge = 0.0;
    s.shift = m.shift;
    if (m.shift_map_uv > 0.0) {
        s.shift += m.shift_scale * TB_DATA(shift_map, tb_place(m, f.uvs, m.shift_map_uv)).r;
    }
    if (m.other_model != TB_MODEL_RAMP) {
        return;
    }
    s.painted.g *= tb_channel(f.paint, m.occlusion_channel);
    bool states = m.three_states > 0.5;
    s.open = states ? step(0.1, s.painted.g) : tb_ramp_open(s.painted.g);
    s.shift = (f.paint.g - 0.5) * m.vertex_shift + (states && s.painted.g > 0.9 ? 1.0 : 0.0);
    // The inverse of smoothstep. Where the threshold is out of reach, nothing is lit.
    float reach = m.ramp_threshold / max(s.open, 1e-9);
    s.edge = states ? 0.5 * reach : 0.25 - 0.5 * sin(asin(1.0 - 2.0 * min(reach, 1.0)) / 3.0);
    s.edge = reach > 1.0 ? 1e9 : s.edge;
}

vec3 tb_own_shade(TbMaterial m, TbFragment f, vec3 base) {
    vec3 shade = m.shadow_color * mix(tb_grey(1.0), base, max(m.shadow_tints_base, m.shade_is_base));
    if (m.shade_map_uv > 0.0) {
        shade *= TB_COLOR(shade_map, tb_place(m, f.uvs, m.shade_map_uv)).rgb;
    }
    return shade;
}

// A face or skin takes the colour that the neck beside it gets well inside the shadow.
vec3 tb_borrowed_shade(TbMaterial m, TbSurface s) {
    if (m.borrows_shade > 0.5 && m.ramp_map_uv > 0.0) {
        float u = m.ramp_curve == TB_CURVE_STARRAIL ? 0.625 : 0.25;
        return s.base * tb_ramp_tap(m, m.ramp_curve == TB_CURVE_SMOOTH ? 0.5 : u, s.row);
    }
    if (m.borrows_shade > 0.5 && m.toon_map_uv > 0.0) {
        return s.base * TB_TABLE(toon_map, tb_table_uv(0.5, 0.0)).rgb;
    }
    return s.shade;
}

vec4 tb_face_tap(TbMaterial m, vec2 uv) {
    vec2 texel = 1.0 / m.face_size;
    vec2 at = (tb_packed_texel(uv, m.face_size) + 0.5) * texel;
    return tb_packed_tap(uv, m.face_size, TB_FIELD(face_map, at),
                         TB_FIELD(face_map, at + vec2(texel.x, 0.0)),
                         TB_FIELD(face_map, at + vec2(0.0, texel.y)), TB_FIELD(face_map, at + texel));
}

vec4 tb_face_sides(TbMaterial m, TbFragment f) {
    vec2 sides = vec2(0.0, 0.0);
    if (m.face_map_uv > 0.0) {
        vec2 uv = tb_face_home(tb_place(m, f.uvs, m.face_map_uv));
        vec2 other = tb_face_uv(int(m.face_target), uv, -1.0, m.face_mirror);
        sides = vec2(tb_face_tap(m, uv).r, tb_face_tap(m, other).g);
    }
    return vec4(sides, fwidth(sides));
}

void tb_prepare_skin(TbMaterial m, TbFragment f, float id, inout TbSurface s) {
    s.skin_share = id >= m.skin_ids.x && id < m.skin_ids.y ? 1.0 : 0.0;
    if (m.skin_mask_uv > 0.0) {
        s.skin_share = TB_DATA(skin_mask, tb_place(m, f.uvs, m.skin_mask_uv)).r;
    }
    float derived = tb_curvature(s.normal_dx, s.normal_dy, dFdx(f.position), dFdy(f.position));
    float stored = m.derives_curvature > 0.5 ? derived : f.curvature;
    if (m.curvature_map_uv > 0.0) {
        stored = TB_DATA(curvature_map, tb_place(m, f.uvs, m.curvature_map_uv)).r;
    }
    s.curvature = stored * m.curvature_to_v.x + m.curvature_to_v.y;
    s.unscattered = mix(s.base * m.skin_floor, tb_borrowed_shade(m, s), m.floor_is_shade);
    s.sheen = m.sheen;
    if (m.sheen_mask_uv > 0.0) {
        s.sheen *= TB_DATA(sheen_mask, tb_place(m, f.uvs, m.sheen_mask_uv)).r;
    }
}

// Matcaps, the eye's layers and emission.
void tb_add_overlays(TbMaterial m, TbFragment f, vec3 mask, inout TbSurface s) {
    if (m.matcap_map_uv > 0.0) {
        vec3 matcap = TB_TABLE(matcap_map, tb_matcap_uv(s)).rgb * m.matcap_color;
        s.base *= mix(tb_grey(1.0), matcap, m.matcap_multiplies);
        s.steady += matcap * mask * (1.0 - m.matcap_multiplies);
    }
    if (m.eye_highlight_map_uv > 0.0) {
        vec4 glint = TB_COLOR(eye_highlight_map, tb_place(m, f.uvs, m.eye_highlight_map_uv));
        s.steady += glint.rgb * (glint.a * m.eye_highlight);
    }
    if (m.eye_reflection_map_uv > 0.0) {
        vec4 mirrored = TB_TABLE(eye_reflection_map, tb_matcap_uv(s));
        s.steady += mirrored.rgb * (mirrored.a * m.eye_reflection);
    }
    vec3 glow = m.emission_color * m.emission;
    if (m.emission_map_uv > 0.0) {
        glow *= TB_COLOR(emission_map, tb_place(m, f.uvs, m.emission_map_uv)).rgb;
    }
    s.steady += glow + s.base * (m.ambient + m.alpha_emission_color * (s.alpha * m.alpha_emission));
}

// The parts of the rims and of metal that no light changes.
void tb_prepare_shine(TbMaterial m, vec3 mask, inout TbSurface s) {
    float grazing = tb_power(tb_saturate(1.0 - TB_FACING(s) + m.rim_lift), m.rim_power);
    float smoothed = smoothstep(m.rim_from, max(m.rim_to, m.rim_from + 1e-6), grazing);
    s.steady += m.toon_rim_color * mask * grazing;
    s.fresnel = tb_grey(smoothed);
    if (m.rim_ramp_uv > 0.0) {
        s.fresnel = TB_TABLE(rim_ramp, vec2(smoothed, 0.5)).rgb;
    }
    s.fresnel *= mask * s.base * m.rim;
    s.metal = tb_step(s.normal.y - 0.3, abs(s.normal_dx.y) + abs(s.normal_dy.y));
    if (m.metal_matcap_uv > 0.0) {
        s.metal = step(m.metal_cut, TB_FIELD(metal_matcap, tb_matcap_uv(s)).r);
    }
    s.metal += tb_power(s.painted.b, 7.0);
}

float tb_ink(TbMaterial m, TbFragment f, float lightmap_alpha) {
    float ink = m.lines_in_alpha * (1.0 - lightmap_alpha);
    if (m.lines_map_uv > 0.0) {
        vec2 uv = tb_place(m, f.uvs, m.lines_map_uv);
        ink = max(ink, tb_lines_ink(TB_FIELD(lines_map, uv).r, dFdx(uv) * m.lines_size,
                                    dFdy(uv) * m.lines_size, m.lines_spread, 0.0));
    }
    if (m.detail_map_uv > 0.0) {
        ink = 1.0 - (1.0 - ink) * TB_COLOR(detail_map, tb_place(m, f.uvs, m.detail_map_uv)).g;
    }
    return tb_saturate(ink * m.lines);
}

// ---- Diffuse models. Each gives a colour, and in `a` the share that is lit ----

// One of `count` even levels from 0 to 1, with each step spread over a pixel.
float tb_stepped(float value, float change, float count) {
    float place = tb_saturate(value) * count;
    float nearest = floor(place + 0.5);
    return tb_saturate((nearest - 1.0 + tb_step(place - nearest, change * count)) / (count - 1.0));
}

vec4 tb_toon_model(TbMaterial m, TbSurface s, float cosine, float change) {
    float share = tb_step(cosine + s.shift, max(change, 2.0 * (1.0 - m.toony)));
    vec3 color = mix(s.shade, s.base, share);
    if (m.toon_map_uv > 0.0) {
        color = s.base * TB_TABLE(toon_map, tb_table_uv(0.5, 0.5 + 0.5 * cosine)).rgb;
    }
    return vec4(color, tb_step(cosine + s.shift, change));
}

// `h` is half-Lambert, and its change across the pixel.
vec4 tb_ramp_model(TbMaterial m, TbSurface s, vec2 h) {
    float shifted = h.x + s.shift;
    if (m.ramp_curve == TB_CURVE_SMOOTH) {
        float straight = tb_saturate(2.0 * shifted);
        float along = m.three_states > 0.5 ? straight : smoothstep(0.0, 1.0, straight);
        float share = s.open * tb_step(shifted - s.edge, h.y);
        vec3 ramped = s.base * tb_ramp_tap(m, s.open * along, s.row);
        vec3 held = mix(ramped, s.base, s.open);
        return vec4(mix(mix(held, ramped, m.ramp_mix) * m.dark, held * m.bright, share), share);
    }
    bool starrail = m.ramp_curve == TB_CURVE_STARRAIL;
    float u = starrail ? tb_ramp_starrail_uv(2.0 * shifted - 1.0, s.painted.g, 0.0, 1.0).x
                       : s.open * shifted;
    float lit = tb_step(u - (starrail ? 0.84 : 0.5), h.y);
    float whitened = m.ramp_map_uv > 0.0 ? 0.0 : lit;
    return vec4(s.base * mix(tb_ramp_tap(m, u, s.row), tb_grey(1.0), whitened), lit);
}

vec4 tb_cel_model(TbMaterial m, TbSurface s, vec2 h) {
    float stretched = s.open > 0.5 ? 1.2 * s.open - 0.1 : 1.25 * s.open - 0.125;
    float unheld = s.open > 0.1 ? 1.0 : 0.0;
    float lit = unheld * tb_step(0.5 * (h.x + stretched) - m.cel_threshold, 0.5 * h.y);
    float first = max(unheld, tb_step(0.5 * (h.x + s.open) - m.second_threshold, 0.5 * h.y));
    return vec4(mix(s.shade * mix(m.second_shadow_color, tb_grey(1.0), first), s.base, lit), lit);
}

// GGX with Smith's height-correlated visibility.
vec4 tb_pbr_model(TbMaterial m, TbSurface s, vec3 toward, float cosine, float change) {
    vec3 between = tb_unit(toward + s.to_eye);
    float width = clamp(m.roughness * m.roughness, 0.01, 1.0);
    float square = width * width;
    float to_half = tb_saturate(dot(s.normal, between));
    float to_light = tb_saturate(cosine);
    float facing = TB_FACING(s);
    float spread = to_half * to_half * (square - 1.0) + 1.0;
    float masking = to_light * sqrt(mix(facing * facing, 1.0, square)) +
                    facing * sqrt(mix(to_light * to_light, 1.0, square));
    float lobe = square / (spread * spread) * 0.5 / max(masking, 1e-6) * to_light;
    if (m.steps > 1.0) {
        lobe = floor(lobe * m.steps) / m.steps;
        to_light = tb_stepped(to_light, change, m.steps);
    }
    vec3 mirror = mix(mix(tb_grey(0.04), s.base, m.metallic), tb_grey(1.0),
                      tb_power(1.0 - tb_saturate(dot(toward, between)), 5.0));
    vec3 matte = mix(mix(s.shade, s.base, to_light * (1.0 - m.metallic)),
                     s.base * tb_ramp_tap(m, 0.5 * cosine + 0.5, s.row), m.pbr_ramp);
    return vec4(matte + mirror * lobe, tb_step(cosine, change));
}

vec4 tb_skin_model(TbMaterial m, TbSurface s, float cosine, float change) {
    vec3 scattered = tb_grey(tb_saturate(cosine));
    if (m.skin_lut_uv > 0.0) {
        scattered = TB_TABLE(skin_lut, tb_lut_uv(cosine, s.curvature)).rgb;
    }
    vec3 color = mix(s.unscattered, s.base, scattered);
    if (m.paint_lut_uv > 0.0) {
        color *= TB_TABLE(paint_lut, tb_lut_uv(cosine, TB_FACING(s))).rgb;
    }
    float shine = s.sheen * mix(TB_FACING(s), tb_saturate(cosine), m.sheen_by_light);
    return vec4(color + m.sheen_color * shine, tb_step(cosine, change));
}

// `angle` is the light's, round the head.
vec4 tb_face_model(TbMaterial m, TbSurface s, float angle, float cosine, float change) {
    float lit = tb_step(cosine, change);
    if (m.face_map_uv > 0.0) {
        vec2 side = angle * m.face_side < 0.0 ? s.face.yw : s.face.xz;
        lit = mix(lit, tb_face_lit(int(m.face_target), side.x, side.y, angle), s.face_share);
    } else if (m.face_whole > 0.5) {
        lit = smoothstep(-0.4, 0.0, cos(angle));
    }
    lit *= mix(1.0, tb_ramp_open(s.painted.g), m.face_fixed_shadow);
    return vec4(mix(s.shade, s.base, lit), lit);
}

vec4 tb_diffuse(TbMaterial m, TbSurface s, vec3 toward, float angle, float cosine, float change) {
    float half_lambert = 0.5 * cosine + 0.5;
    vec2 h = vec2(half_lambert * mix(1.0, half_lambert, m.squared),
                  change * mix(0.5, half_lambert, m.squared));
    float lit = tb_step(h.x - 0.5, h.y);
    vec4 color = vec4(s.base, 1.0);
#ifndef TB_WITHOUT_TOON
    if (m.other_model == TB_MODEL_TOON) {
        color = tb_toon_model(m, s, cosine, change);
    }
#endif
#ifndef TB_WITHOUT_RAMP
    if (m.other_model == TB_MODEL_RAMP) {
        color = tb_ramp_model(m, s, h);
    }
#endif
#ifndef TB_WITHOUT_CEL
    if (m.other_model == TB_MODEL_CEL) {
        color = tb_cel_model(m, s, h);
    }
#endif
#ifndef TB_WITHOUT_FACE
    if (m.other_model == TB_MODEL_FACE) {
        color = tb_face_model(m, s, angle, cosine, change);
    }
#endif
#ifndef TB_WITHOUT_PBR
    if (m.other_model == TB_MODEL_PBR) {
        color = tb_pbr_model(m, s, toward, cosine, change);
    }
#endif
    if (m.other_model == TB_MODEL_BANDS) {
        color = vec4(mix(s.shade, s.base, tb_stepped(h.x, h.y, m.steps > 1.0 ? m.steps : 3.0)), lit);
    } else if (m.other_model == TB_MODEL_TONE) {
        color = vec4(s.base * mix(m.cool_color, m.warm_color, h.x), lit);
    }
#ifndef TB_WITHOUT_SKIN
    if (m.model == TB_MODEL_SKIN) {
        color = mix(color, tb_skin_model(m, s, cosine, change), s.skin_share);
    }
#endif
    return color;
}

// ---- Highlights and rims ----

// A lightmap's R chooses the kind, and its B widens it. The cuts are the games' 100, 150, 250 and
// 200 of 255, raised to 2.2.
float tb_layered(TbMaterial m, TbSurface s, float lit, float to_half, float change) {
    bool both_sides = s.painted.r >= 0.31118;
    float width = m.layered_width * (both_sides && s.painted.b >= 0.585973 ? 2.0 : 1.0);
    float sheet = tb_step(TB_FACING(s) - 1.0 + width, TB_CHANGE(s, s.to_eye));
    float lobe = tb_step(to_half - pow(0.5, 1.0 / m.metal_gloss), change);
    float amount = s.painted.r >= 0.95737 ? lobe * s.painted.b + s.metal
                                          : sheet * (both_sides ? 1.0 : lit);
    return s.painted.r >= 0.12753 ? amount : 0.0;
}

vec3 tb_highlights(TbMaterial m, TbSurface s, vec3 toward, float lit) {
    vec3 between = tb_unit(toward + s.to_eye);
    float to_half = tb_saturate(dot(s.normal, between));
    float change = TB_CHANGE(s, between);
    float on_hair = mix(m.hair_dark, 1.0, lit);
    vec3 sum = tb_grey(0.0);
    if (m.layered > 0.0) {
        sum += s.base * (m.layered * tb_layered(m, s, lit, to_half, change));
    }
    if (m.cel_highlight > 0.0 && s.painted.b > 0.0) {
        float outside = tb_step(tb_power(1.0 - s.painted.b, 1.0 / m.cel_gloss) - to_half, change);
        sum += mix(tb_grey(1.0), s.base * lit, m.highlight_of_base) *
               (m.cel_highlight * (1.0 - outside) * s.painted.r);
    }
    if (m.hair_band > 0.0) {
        float band = tb_step(to_half - 1.0 + m.hair_range, change) *
                     tb_step(TB_FACING(s) - 1.0 + m.hair_view_range, TB_CHANGE(s, s.to_eye));
        sum += tb_grey(m.hair_band * band * on_hair * (m.light_map_uv > 0.0 ? s.painted.b : 1.0));
    }
    if (m.specular > 0.0) {
        vec3 blinn = tb_grey(tb_power(to_half, m.gloss));
        if (m.specular_ramp_uv > 0.0) {
            blinn = TB_TABLE(specular_ramp, vec2(blinn.x, 0.5)).rgb;
        }
        sum += blinn * (m.specular * lit);
    }
    if (m.strand > 0.0) {
        float lengthwise = dot(s.along, between);
        vec3 kajiya = tb_grey(tb_power(1.0 - lengthwise * lengthwise, 0.5 * m.strand_gloss));
        if (m.strand_ramp_uv > 0.0) {
            kajiya = TB_TABLE(strand_ramp, vec2(kajiya.x, 0.5)).rgb;
        }
        sum += kajiya * (m.strand * on_hair);
    }
    return sum * m.specular_color;
}

// ---- The calls ----

TbSurface tb_surface(TbMaterial m, TbFragment f, TbHead head) {
    TB_BLANK(TbSurface, s);
    s.to_eye = f.to_eye;
    vec4 tangent = tb_tangent(f);
    vec3 bitangent = cross(f.normal, tangent.xyz) * tangent.w;
    tb_shape_normal(m, f, head, tangent, s);
    s.along = tb_unit(mix(bitangent, tangent.xyz, m.strand_along_u) + s.normal * m.strand_shift);

    // The base map is read where the eye's ray meets an iris behind the surface.
    float reach = m.parallax / max(TB_FACING(s), 0.3);
    vec2 slide = tb_table_uv(dot(f.to_eye, tangent.xyz), dot(f.to_eye, bitangent)) -
                 tb_table_uv(0.0, 0.0);
    vec4 base = tb_base(m, vec4(f.uvs.xy - slide * reach, f.uvs.zw), f.paint);
    s.base = base.rgb;
    s.alpha = tb_saturate(base.a);
    vec4 painted = m.plain_lightmap;
    if (m.light_map_uv > 0.0) {
        painted = TB_DATA(light_map, tb_place(m, f.uvs, m.light_map_uv));
    }
    s.painted = painted.rgb;
    vec3 mask = tb_grey(1.0);
    if (m.rim_mask_uv > 0.0) {
        mask = TB_COLOR(rim_mask, tb_place(m, f.uvs, m.rim_mask_uv)).rgb;
    }

    s.steady = tb_grey(0.0);
    s.depth_rim = 0.0;
    tb_add_overlays(m, f, mask, s);
    tb_open_shadows(m, f, s);
    s.row = tb_ramp_row(m, f, TB_FACING(s), painted.a);
    s.shade = tb_own_shade(m, f, s.base);
    s.face = tb_face_sides(m, f);
    tb_prepare_skin(m, f, painted.a, s);
    if (m.model == TB_MODEL_FACE) {
        s.shade = tb_borrowed_shade(m, s);
        s.darkest = s.shade;
    } else {
        s.darkest = tb_diffuse(m, s, vec3(0.0, 0.0, 1.0), 3.14159265, -1.0, 0.0).rgb;
    }
    tb_prepare_shine(m, mask, s);
    s.ink = tb_ink(m, f, painted.a);
    s.steady = mix(s.steady, m.lines_color, s.ink);
    return s;
}

// For the depth rim and the fill light, a host that has the scene's depth looks this way from the
// fragment, by `depth_rim_width` and by `fill_width`. Up is positive.
vec2 tb_rim_way(TbSurface s) {
    return tb_unit(vec3(s.normal.xy, 0.0)).xy;
}

// It then passes the share of each look-up that lies more than `depth_rim_gap` behind.
void tb_add_depth_terms(TbMaterial m, float rim_open, float fill_open, inout TbSurface s) {
    s.depth_rim = m.depth_rim * rim_open;
    s.steady += s.base * m.fill_color * (m.fill * fill_open * (1.0 - TB_FACING(s)) * (1.0 - s.ink));
}

// The colour before any light reaches the surface. The shade is given here, once, and a light adds
// only what it makes brighter, so that many lights do not wash the colours out.
vec3 tb_unlit(TbSurface s, vec3 sunlight) {
    return s.steady + s.darkest * sunlight * (1.0 - s.ink);
}

// What the scene's ambient light multiplies. It stands in for the sun as that fades.
vec3 tb_ambient_albedo(TbSurface s, vec3 sunlight) {
    return s.base * ((1.0 - s.ink) * tb_saturate(1.0 - tb_peak(sunlight)));
}

// The colour under one white light, and in `a` the share that it lights. `shadow` is 1 in a cast
// shadow, looked up at tb_shadow_place, and `hair` is 1 in the hair's.
vec4 tb_light(TbMaterial m, TbSurface s, TbHead head, vec3 toward, float shadow, float hair) {
    float cosine = dot(s.normal, toward);
    float angle = tb_face_angle(toward, head.forward, head.left);
    vec4 diffuse = tb_diffuse(m, s, toward, angle, cosine, TB_CHANGE(s, toward));
    float depth = m.shadow_floor < 1.0 ? 1.0 - m.shadow_floor : 1.0;
    float hidden = max(smoothstep(0.25, 0.75, shadow) * depth, hair);
    float border = max(shadow * (1.0 - shadow), hair * (1.0 - hair));
    float lit = diffuse.a * (1.0 - hidden);
    vec3 color = mix(mix(diffuse.rgb, s.darkest, hidden), s.base * m.fringe_color,
                     tb_saturate(4.0 * border * m.fringe) * diffuse.a);
    color += tb_highlights(m, s, toward, lit);
    color += s.fresnel * (m.rim_color * tb_saturate(cosine) + m.rim_dark_color * tb_saturate(-cosine));
    color += s.base * mix(m.rim_dark_color, m.rim_color, lit) * s.depth_rim;
    return vec4(color, lit);
}

// What a white directional light adds to tb_unlit, from its tb_light.
vec3 tb_sun_gain(TbSurface s, vec4 lit) {
    return (lit.rgb - s.darkest) * (1.0 - s.ink);
}

// What a point or spot light adds to the colour so far. It brings the side that faces it up toward
// the lit colour, and never past it. `color` is the lamp's, after its falloff and its shadow.
vec3 tb_lamp_gain(TbSurface s, vec4 lit, vec3 color, vec3 so_far) {
    vec3 lacking = max(s.steady + lit.rgb * (1.0 - s.ink) - so_far, tb_grey(0.0));
    return lacking * color * (lit.a / max(tb_peak(color), 1.0));
}

vec3 tb_sun(TbMaterial m, TbSurface s, TbHead head, vec3 toward, float shadow, float hair) {
    return tb_sun_gain(s, tb_light(m, s, head, toward, shadow, hair));
}

vec3 tb_lamp(TbMaterial m, TbSurface s, TbHead head, vec3 toward, vec3 color, vec3 so_far) {
    return tb_lamp_gain(s, tb_light(m, s, head, toward, 0.0, 0.0), color, so_far);
}

#endif
#endif
