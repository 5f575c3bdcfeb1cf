/* Where to stand to see a point of a model. */
#ifndef TOONBAKE_JOBS_PREVIEW_VIEWPOINTS_H
#define TOONBAKE_JOBS_PREVIEW_VIEWPOINTS_H

#include "mesh/triangle_tree.h"
#include "render/style.h"

typedef struct viewpoint {
    float yaw;
    float pitch;
    const char *name; /* such as "from behind" */
} viewpoint;

/* What can stand in the way. It is moved to the origin and scaled to a radius of 1. */
typedef struct obstacles {
    tb_triangle_tree tree;
    tb_vec3 centre;
    float radius;
} obstacles;

tb_status obstacles_create(const tb_scene *scene, const tb_parts *parts, tb_arena *arena,
                           obstacles *self, tb_log *log);

bool obstacles_hide_from_front(const obstacles *self, tb_vec3 point);

/* One from which nothing hides the point and, if there is such, from which it lies on a contour,
 * since only there does an outline show. NULL if the point is covered on every side. */
const viewpoint *obstacles_best_view(const obstacles *self, tb_vec3 point);

#endif
