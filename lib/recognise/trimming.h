/* A surface while it is cut down to the face's skin. */
#ifndef TOONBAKE_RECOGNISE_TRIMMING_H
#define TOONBAKE_RECOGNISE_TRIMMING_H

#include "recognise/portrait.h"

#define GLANCE_SIDE 96 /* pixels, for a picture that only has to be rough */

/* As a tb_color_gap. */
#define LIKE_SKIN 0.08F
#define UNLIKE_SKIN 0.3F

typedef enum exposure { UNSEEN, SEEN_ASIDE, SEEN_IN_FRONT } exposure;

typedef enum cause { UNCUT, FOREIGN, HOLLOW } cause;

typedef struct trimming {
    portrait *face;
    figure *whole;
    triangle_list head;  /* the surface above the neck */
    uint8_t *exposures;  /* by triangle */
    uint8_t *cut;        /* by triangle: a `cause` */
    float *patch_shares; /* of the face's front */
    float *look_shares;
    bool has_main_patch; /* false where each polygon has its own spot on a palette */
} trimming;

static inline tb_vec3 centre_of(const portrait *face, uint32_t triangle) {
    return face_point(face, triangle_centre(face->whole, triangle));
}

/* Where a colour is unknown, a triangle is neither like the skin nor unlike it. */
static inline float gap_from_skin(const portrait *face, uint32_t triangle) {
    const figure *whole = face->whole;
    bool known = face->colored && tb_figure_has_color(whole, whole->triangles[triangle].part);
    return known ? tb_color_gap(tb_xyz(tb_figure_mean_color(whole, triangle)), face->color)
                 : (LIKE_SKIN + UNLIKE_SKIN) / 2;
}

static inline bool is_like_skin(const portrait *face, uint32_t triangle) {
    return gap_from_skin(face, triangle) < LIKE_SKIN;
}

static inline bool is_unlike_skin(const portrait *face, uint32_t triangle) {
    return gap_from_skin(face, triangle) > UNLIKE_SKIN;
}

static inline bool is_bare_front(const trimming *self, uint32_t triangle) {
    return !self->cut[triangle] && self->exposures[triangle] == SEEN_IN_FRONT;
}

/* Finds from where each triangle of the head is seen, and cuts off the eyes' sockets and the inside
 * of the mouth. The portrait must show what is uncut so far. */
tb_status tb_cut_hollows(trimming *self);

#endif
