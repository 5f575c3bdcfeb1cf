/* The head of a part that the user calls a face, on a model in which none was recognised. A head is
 * modelled along its mesh's axes, but files differ in which. */
#ifndef TOONBAKE_RECOGNISE_HEAD_AXES_H
#define TOONBAKE_RECOGNISE_HEAD_AXES_H

#include "mesh/scene.h"

/* The joint that moves most of a run, or -1. The humanoid's head wins wherever it moves any of it.
 */
int tb_head_joint(const tb_scene *scene, const tb_node *node, const tb_mesh_run *run);

/* The mesh's axis that is the head's up: the one that `unposed` takes nearest to the world's. */
tb_vec3 tb_head_up_axis(const tb_affine *unposed);

/* And its forward: where the faces look, or if they look all round, the one nearest to +Z. `facing`
 * is the mean of their normals by area, in the mesh's space and without its share along `up`. */
tb_vec3 tb_head_forward_axis(const tb_affine *unposed, tb_vec3 up, tb_vec3 facing);

#endif
