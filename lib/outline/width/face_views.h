/* The face alone, drawn with its hull from many sides. Each pixel of ink is credited to the points
 * whose hull it belongs to: as line where it lies around the face, and as stray where it lies
 * inside. Hair is left out, since it moves, and may be changed. */
#ifndef TOONBAKE_OUTLINE_WIDTH_FACE_VIEWS_H
#define TOONBAKE_OUTLINE_WIDTH_FACE_VIEWS_H

#include "mesh/depth_picture.h"
#include "outline/width/hull.h"

#include <stdatomic.h>

#define TB_MOST_EXPRESSIONS 6
#define TB_VOTES_PER_PIXEL 64 /* votes are whole, so that their order does not change a sum */

typedef struct tb_face_vertex {
    uint32_t vertex; /* of the hull */
    uint32_t point;
    tb_vec3 direction;
    atomic_uint line; /* votes */
    atomic_uint stray;
} tb_face_vertex;

typedef struct tb_face_piece {
    uint32_t vertices[3]; /* of the face */
    tb_feature feature;
    bool hides; /* what is behind it; lashes and other cards are mostly clear */
} tb_face_piece;

typedef struct tb_face_view {
    float yaw; /* degrees, about the head's own axes */
    float pitch;
    int expression;    /* 0 is the face as it was saved */
    bool counts_stray; /* from far aside, a line along the nose is wanted, and none is stray */
    bool in_pixels; /* the hull is pushed across the picture by the full width, not out in space */
} tb_face_view;

typedef struct tb_face_views {
    tb_hull *hull;
    uint32_t vertex_count;
    tb_face_vertex *vertices; /* one for each vertex and side */
    uint32_t triangle_count;
    tb_face_piece *triangles;
    tb_vec3 centre;
    float size; /* of the longest side of the box around the face's skin */
    int expression_count;
    tb_vec3 *positions[1 + TB_MOST_EXPRESSIONS]; /* by expression, then by vertex */
    struct tb_face_canvas *canvases;             /* one for each worker */
} tb_face_views;

/* Finds no triangles if the hull has no face. It lives in the hull's arena. */
tb_status tb_face_views_open(tb_hull *hull, tb_face_views *face, tb_log *log);

/* Adds the blend shapes that move the skin most, about the eyes and about the mouth. */
tb_status tb_face_views_add_expressions(tb_face_views *face, tb_log *log);

/* Clears the votes, and counts those of these views. */
tb_status tb_face_views_vote(tb_face_views *face, const tb_face_view *views, uint32_t count,
                             tb_log *log);

#endif
