/* The meshes of a look's model. */
#ifndef TOONBAKE_JOBS_EXPORT_LOOK_MESH_H
#define TOONBAKE_JOBS_EXPORT_LOOK_MESH_H

#include "jobs/export/look.h"

/* Adds the meshes and nodes for the parts from `first` to before `end`, which share a node. The
 * model has room for one of each for every part. A node's joint has its own number.
 * A look's material i is the model's 2i, and its outline's is 2i + 1. */
tb_status look_add_meshes(look *self, size_t first, size_t end);

#endif
