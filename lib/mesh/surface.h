/* A scene as it stands in the world: posed, and cut into triangles. */
#ifndef TOONBAKE_MESH_SURFACE_H
#define TOONBAKE_MESH_SURFACE_H

#include "mesh/scene.h"

/* A face of n corners always gives n − 2 triangles, so this is the number of its first. */
static inline uint32_t tb_face_triangle(const tb_mesh *mesh, uint32_t face) {
    return tb_face_start(mesh, face) - 2 * face;
}

typedef struct tb_triangles {
    uint32_t count;
    const uint32_t *corners; /* three for each; NULL when the mesh is all triangles already */
} tb_triangles;

static inline uint32_t tb_triangle_corner(const tb_triangles *triangles, uint32_t triangle, int k) {
    uint32_t place = 3 * triangle + (uint32_t)k;
    return triangles->corners ? triangles->corners[place] : place;
}

/* Keeps the winding, and follows concave outlines. */
tb_status tb_mesh_triangulate(const tb_mesh *mesh, tb_arena *arena, tb_triangles *triangles,
                              tb_log *log);

/* Newell's normal, of twice the face's area in length. */
tb_vec3 tb_face_normal(const tb_mesh *mesh, uint32_t face);

/* The normals that a renderer shades with: the mesh's own, and the face's where it has none. */
tb_status tb_mesh_shading_normals(const tb_mesh *mesh, tb_arena *arena, tb_attribute *normals,
                                  tb_log *log);

/* A node's mesh in the world, with its shapes' weights and its skin applied. */
typedef struct tb_posed_mesh {
    tb_vec3 *positions;      /* by vertex */
    tb_vec3 *normal_offsets; /* by vertex, from the shapes, in the mesh's own space; or NULL */
    tb_affine rigid;         /* the transform of a vertex that no joint moves */
    tb_affine *joints;       /* for each joint of the skin, or NULL */
    const tb_influence *influences;
    uint32_t joint_count;
} tb_posed_mesh;

tb_status tb_node_pose(const tb_scene *scene, const tb_node *node, tb_arena *arena,
                       tb_posed_mesh *posed, tb_log *log);

/* From the mesh's space to the world, at one vertex. Where it mirrors, faces wind the other way. */
tb_affine tb_posed_transform(const tb_posed_mesh *posed, uint32_t vertex);

/* The joint of the node's skin that moves a vertex most, or -1. */
int tb_strongest_joint(const tb_scene *scene, const tb_node *node, uint32_t vertex);

/* From the mesh's space to the world, for what follows that joint alone, or with -1 the node. */
tb_affine tb_joint_transform(const tb_scene *scene, const tb_node *node, int joint);

#endif
