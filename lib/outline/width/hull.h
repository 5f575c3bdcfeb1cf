/* The steps of measuring widths. They work on the whole character as one mesh of triangles, which
 * is centred and scaled to a height of 1. A point is a welded position, numbered by its first
 * vertex. */
#ifndef TOONBAKE_OUTLINE_WIDTH_HULL_H
#define TOONBAKE_OUTLINE_WIDTH_HULL_H

#include "mesh/surface.h"
#include "outline/width/widths.h"

/* How one of the scene's meshes stands in the hull. */
typedef struct tb_hull_member {
    const tb_node *node; /* the first that shows it, or NULL if the mesh is left out */
    tb_posed_mesh posed;
    uint32_t first_vertex;
} tb_hull_member;

typedef struct tb_hull {
    const tb_scene *scene;
    const tb_anatomy *anatomy;
    tb_arena arena;
    tb_hull_member *members; /* by mesh */
    tb_vec3 centre;          /* a place in the world is centre + height × position */
    float height;

    tb_mesh mesh;
    uint32_t *points;        /* by vertex */
    tb_attribute directions; /* as tb_smooth_mesh gives them */
    uint8_t *features;       /* by triangle */
    bool *solid;             /* by triangle: it is opaque, and hides what is behind it */

    float *widths; /* by point; it starts at 1, and each step only lowers it */
    float *floors; /* by point: what smoothing must leave, where the face's silhouette runs */
} tb_hull;

/* Fills in all that follows `arena`. Free that afterwards, whatever the result. */
tb_status tb_hull_gather(tb_hull *hull, tb_log *log);

static inline uint32_t tb_hull_point(const tb_hull *hull, uint32_t corner) {
    return hull->points[hull->mesh.corner_vertices[corner]];
}

static inline bool tb_is_on_face(tb_feature feature) {
    return feature != TB_FEATURE_HAIR && feature != TB_FEATURE_SKIN && feature != TB_FEATURE_CLOTH;
}

/* Lowers the widths of all but the face, by the room that the line has. */
tb_status tb_fit_body_widths(tb_hull *hull, tb_log *log);

/* Lowers the face's widths until its hull shows only around it, and sets their floors. */
tb_status tb_fit_face_widths(tb_hull *hull, tb_log *log);

/* Measures the ink that the face has with the hull's widths. */
tb_status tb_measure_face_ink(tb_hull *hull, tb_stray_ink *ink, tb_log *log);

#endif
