/* How sharply a surface bends: |ΔN| / |ΔP| over welded edges, in 1/mm. A sphere gives 1/r. */
#ifndef TOONBAKE_MESH_CURVATURE_H
#define TOONBAKE_MESH_CURVATURE_H

#include "mesh/scene.h"

#define TB_CURVATURE_SMOOTHING 2 /* the usual number of passes */

typedef struct tb_curvature {
    float **meshes; /* by mesh, then by vertex; NULL for a mesh with nothing selected */
    float median;   /* over the welded vertices of the selection */
    float high;     /* their 95th percentile */
} tb_curvature;

/* Measures each selected mesh whole, as the first node that shows it stands in the world. N is the
 * file's normal where the faces around a point agree on one, and otherwise comes from the shape.
 * Each pass of `smoothing` moves a value half-way to the mean of its neighbours. */
tb_status tb_curvature_measure(const tb_scene *scene, const tb_selection *selection, int smoothing,
                               tb_arena *arena, tb_curvature *curvature, tb_log *log);

#endif
