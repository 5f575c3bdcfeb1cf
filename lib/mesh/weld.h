/* Which vertices stand at one position, and which corners can share a value. */
#ifndef TOONBAKE_MESH_WELD_H
#define TOONBAKE_MESH_WELD_H

#include "mesh/scene.h"

#define TB_WELD_SHARE 1e-6F /* the usual radius, as a share of the diagonal */

typedef struct tb_welding {
    uint32_t *leaders; /* by position: the first of those that it is welded with, itself included */
    double diagonal;   /* of the box around them all */
} tb_welding;

/* Welds finite positions that are within `share` of their diagonal of each other, directly or
 * through others, in linear time. Within a crowd, a position less than a quarter of that radius
 * from an earlier one reaches no further than the earlier one does. To weld across meshes, list
 * their positions one after another, in one space. */
tb_status tb_weld(const tb_vec3 *positions, uint32_t count, float share, tb_arena *arena,
                  tb_welding *welding, tb_log *log);

/* Welds a mesh's vertices. Only its surface sets the radius: vertices that no face uses do not
 * count toward `diagonal`, and neither does most of the way to a stray face far from the rest. */
tb_status tb_weld_mesh(const tb_mesh *mesh, float share, tb_arena *arena, tb_welding *welding,
                       tb_log *log);

/* A numbering of a mesh's corners, for an attribute whose values are yet to be computed. */
typedef struct tb_sharing {
    const uint32_t *indices; /* as in tb_attribute */
    uint32_t count;
    uint32_t *corners; /* by value: the first corner that has it, or TB_NO_CORNER */
} tb_sharing;

/* Numbers corners so that those with one number have one index in `base` and one in `other`
 * (NULL: each corner its own). `base`'s numbers are kept where they can be, and if all can, the
 * result has its very `indices`. */
tb_status tb_share_corners(uint32_t corner_count, const tb_attribute *base, const uint32_t *other,
                           tb_arena *arena, tb_sharing *sharing, tb_log *log);

#endif
