/* How a rig's units lie on one head. */
#ifndef TOONBAKE_FACE_RIG_FRAME_H
#define TOONBAKE_FACE_RIG_FRAME_H

#include "face/rig.h"
#include "mesh/triangle_tree.h"
#include "recognise/anatomy.h"

#define TB_RIG_FRAME_ROWS 512

/* One level of the head. */
typedef struct tb_rig_row {
    float y;     /* the rig's */
    float scale; /* the rig's x over the head's, on the front of the face */
    float edge;  /* the rig's x at about the face's edge */
} tb_rig_row;

/* It lives in an arena, and threads may share it. */
typedef struct tb_rig_frame {
    /* The head's frame, scaled so that its unit is half of the face's width. */
    tb_affine to_world;
    tb_affine from_world;
    tb_rig_row rows[TB_RIG_FRAME_ROWS + 1]; /* evenly from -TB_RIG_EXTENT to TB_RIG_EXTENT in it */
    tb_triangle_tree skin;                  /* in it too */
} tb_rig_frame;

/* The anatomy must have a face, whose skin needs no UVs. */
tb_status tb_rig_frame_create(const tb_scene *scene, const tb_anatomy *anatomy, tb_arena *arena,
                              tb_rig_frame *frame, tb_log *log);

/* The rig's place for a point in the head's frame, on the skin or off it. */
tb_vec2 tb_rig_place(const tb_rig_frame *frame, tb_vec3 point);

/* The reverse, for what shows from the front: a point of the skin, or of a ball beside it. */
tb_vec3 tb_rig_point_at(const tb_rig_frame *frame, tb_vec2 place);

#endif
