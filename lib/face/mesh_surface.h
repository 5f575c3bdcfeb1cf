/* The inside of a tb_face_mesh. */
#ifndef TOONBAKE_FACE_MESH_SURFACE_H
#define TOONBAKE_FACE_MESH_SURFACE_H

#include "face/face_mesh.h"
#include "mesh/surface.h"
#include "mesh/triangle_tree.h"
#include "mesh/uv_raster.h"

/* Points this near count as one, in the units below. */
#define FACE_SAME_POINT 2e-5F

/* Where rays start: outside the surface in any direction. */
#define FACE_OUTSIDE 2.0F

/* In the head's own frame: the symmetry plane is x = 0, +X is on the image's right, +Y is up and +Z
 * is forward. The box about the surface has its centre near the origin and a longest side of 1. */
typedef struct tb_face_surface {
    tb_uv_layout layout;
    tb_vec3 *corners; /* as the layout's */
    tb_triangle_tree tree;
    tb_affine from_world;
    float width;           /* of the face's skin */
    float head_z;          /* of the middle of the head, or −INFINITY where that is not known */
    uint32_t skin_count;   /* the layout's first triangles are the skin's; widening adds others */
    tb_vec3 *neck_corners; /* of the body's skin about the head, once the face is widened */
    uint32_t neck_count;
} face_surface;

static inline tb_vec3 face_reflect(tb_vec3 point) {
    return (tb_vec3){-point.x, point.y, point.z};
}

static inline tb_vec2 face_uv(const face_surface *surface, tb_tree_hit hit) {
    const tb_vec2 *uvs = surface->layout.uvs + 3 * (size_t)hit.triangle;
    tb_vec3 w = hit.weights;
    return (tb_vec2){uvs[0].x * w.x + uvs[1].x * w.y + uvs[2].x * w.z,
                     uvs[0].y * w.x + uvs[1].y * w.y + uvs[2].y * w.z};
}

/* What shows at (x, y) from the front. */
static inline tb_tree_hit face_look(const face_surface *surface, float x, float y) {
    return tb_tree_cast(&surface->tree, (tb_vec3){x, y, FACE_OUTSIDE}, (tb_vec3){0, 0, -1});
}

/* The same at the centre of a cell of a square grid over the surface's box. */
static inline tb_tree_hit face_look_at_cell(const face_surface *surface, int column, int row,
                                            int side) {
    const tb_tree_node *box = surface->tree.nodes;
    return face_look(surface, tb_mix(box->low.x, box->high.x, ((float)column + 0.5F) / (float)side),
                     tb_mix(box->low.y, box->high.y, ((float)row + 0.5F) / (float)side));
}

typedef struct face_plane {
    tb_vec3 point;
    tb_vec3 normal; /* toward +X */
    float gap;      /* the mean distance from the reflected surface to the surface */
} face_plane;

/* mesh_symmetry.c. `world_origin` is where a modeller's mirror plane would be. */
face_plane tb_face_find_plane(const tb_triangle_tree *tree, uint32_t count, tb_vec3 world_origin);

/* mesh_surface.c: a mesh as its node shows it, which is a visible one if there is one. */
tb_status tb_face_pose(const tb_scene *scene, uint32_t mesh, tb_arena *arena, tb_posed_mesh *posed,
                       tb_log *log);

/* mesh_surface.c: the places in the world of a layout's corners, in the saved pose. */
tb_status tb_face_gather_corners(const tb_scene *scene, const tb_uv_layout *layout, tb_arena *arena,
                                 tb_vec3 **corners, tb_log *log);

/* mesh_neighbours.c: the runs whose material some of the skin has. Those with none go by their
 * mesh. */
tb_status tb_face_select_material(const tb_scene *scene, const tb_anatomy *anatomy,
                                  const tb_selection *skin, tb_arena *arena, tb_selection *shared,
                                  tb_log *log);

/* mesh_survey.c: refuses UVs that cannot hold a map, and sets what `face` tells of them. */
tb_status tb_face_survey(const face_surface *surface, tb_face_mesh *face, tb_log *log);

#endif
