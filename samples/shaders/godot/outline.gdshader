// An outline of constant width in pixels, for the Next Pass of any Godot 4 material.
// Put outline_setup.gd under the character too.
shader_type spatial;
render_mode unshaded, cull_front, skip_vertex_transform;

#include "toonbake.gdshaderinc"

#define IN_COLOR 0
#define IN_UV2 1

// The bake's --store: 0 color (the default), 1 uv1, 2 normal (--target godot).
uniform int store : hint_range(0, 2) = 0;
// Godot turns v into 1 - v in every UV set of an FBX. outline_setup.gd sets this.
uniform bool from_fbx = false;
uniform float line_pixels : hint_range(0.0, 16.0) = 2.0;
// About 3 on a face.
uniform float line_recess : hint_range(0.0, 8.0) = 0.0;
uniform vec3 line_tint : source_color = vec3(0.31, 0.27, 0.29);
uniform sampler2D base_map : source_color, hint_default_white, filter_linear_mipmap;
// As in toon.gdshader.
uniform vec4 base_color : source_color = vec4(1.0);
uniform float alpha_cutoff : hint_range(0.0, 1.0) = 0.5;

void vertex() {
    // Godot makes BINORMAL a unit long, which a bake does not where the tangent leans to the normal.
    vec3 binormal = BINORMAL * length(cross(NORMAL, TANGENT));
    vec3 outward = NORMAL;
    if (store == IN_COLOR) {
        outward = tb_outline_direction(tb_outline_unpack(COLOR.rgb), TANGENT, binormal, NORMAL);
    } else if (store == IN_UV2) {
        vec2 stored = vec2(UV2.x, from_fbx ? 1.0 - UV2.y : UV2.y);
        outward = tb_outline_direction(tb_outline_unfold(stored), TANGENT, binormal, NORMAL);
    }
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
    // This renderer loses a deformed mesh's tangents. outline_setup.gd has put the direction here.
    if (CUSTOM3.w > 1.5) {
        outward = tb_outline_direction(CUSTOM3.xyz, cross(BINORMAL, NORMAL), BINORMAL, NORMAL);
    }
#endif
    VERTEX = tb_outline_hull((MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz,
                             normalize(MODELVIEW_NORMAL_MATRIX * outward), PROJECTION_MATRIX,
                             VIEWPORT_SIZE.y, line_pixels * COLOR.a, line_recess);
}

void fragment() {
    vec4 base = texture(base_map, UV) * base_color;
    if (base.a < alpha_cutoff) {
        discard;
    }
    ALBEDO = tb_outline_color(base.rgb, line_tint);
}
