/* Tangent frames that agree with MikkTSpace (Mikkelsen, "Simulation of Wrinkled Surfaces
 * Revisited", 2008), and so with Unity, Unreal, Godot and Blender. */
#ifndef TOONBAKE_MESH_TANGENTS_H
#define TOONBAKE_MESH_TANGENTS_H

#include "mesh/scene.h"

#include <float.h>

/* Corners that share a tangent's index also have equal normals. */
typedef struct tb_frames {
    tb_attribute normals;  /* as tb_mesh_shading_normals gives them */
    tb_attribute tangents; /* as TB_TANGENT */
    bool *computed;        /* by run, where the tangents are not the file's; NULL if they all are */
    uint32_t fallbacks;    /* computed corners whose UVs are missing or span no area */
} tb_frames;

/* The frames that an engine shades a mesh with: the file's tangents where the format's engines use
 * them, unless `recompute`, and else MikkTSpace's. Those follow UV set 0, or in glTF the normal
 * map's set, and are computed for each primitive in glTF and for the whole mesh elsewhere.
 *
 * Where UVs span no area, the tangent is MikkTSpace's own fallback, (1, 0, 0) with w = -1, or +Y
 * where the normal is within 8 degrees of X. With no UVs it is that, made square to the normal. */
tb_status tb_mesh_frames(const tb_scene *scene, const tb_mesh *mesh, bool recompute,
                         tb_arena *arena, tb_frames *frames, tb_log *log);

/* The same, with the file's tangents in any format, in the runs that have them. */
tb_status tb_mesh_stored_frames(const tb_scene *scene, const tb_mesh *mesh, tb_arena *arena,
                                tb_frames *frames, tb_log *log);

/* Nearer to the normal than this cosine, of 8 degrees, a tangent makes a frame that is all but
 * flat. */
#define TB_ALONG_NORMAL 0.99F

/* A tangent for a corner that has none, square to its normal. */
tb_vec4 tb_any_tangent(tb_vec3 normal);

/* Tangent space at a corner: x is the tangent, y the bitangent, z the normal. It need not be
 * orthogonal. tb_transform_vector takes a tangent-space vector to the mesh's space. */
static inline tb_affine tb_frame_of(tb_vec3 normal, tb_vec3 tangent, float sign) {
    tangent = tb_scale(tangent, 1 / tb_max(tb_length(tangent), FLT_MIN));
    normal = tb_scale(normal, 1 / tb_max(tb_length(normal), FLT_MIN));
    tb_vec3 bitangent = tb_scale(tb_cross(normal, tangent), sign < 0 ? -1.0F : 1.0F);
    return (tb_affine){tangent, bitangent, normal, {0, 0, 0}};
}

static inline tb_affine tb_frame_at(const tb_frames *frames, uint32_t corner) {
    return tb_frame_of(tb_attribute_vec3(&frames->normals, corner),
                       tb_attribute_vec3(&frames->tangents, corner),
                       tb_attribute_at(&frames->tangents, corner)[3]);
}

#endif
