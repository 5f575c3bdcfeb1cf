/* A face map as the validators see it: 16-bit codes for each side of the light. */
#ifndef TOONBAKE_CHECK_FACE_PLANES_H
#define TOONBAKE_CHECK_FACE_PLANES_H

#include "check/check_assets.h"
#include "check/tally.h"

#define FACE_CENTRE 0.5F      /* the u that shaders mirror about */
#define FACE_OFF_CENTRE 0.01F /* how far in u a midline may be from it */

typedef struct face_planes {
    const tb_face_subject *subject;
    int width;
    int height;
    /* Shares of the face are measured on one row in so many. It is odd, so that it does not fall
     * in step with the blocks of an enlarged or compressed map. */
    int stride;
    uint16_t *codes;         /* for light from the right; 0 off the island */
    uint16_t *other;         /* for light from the left, of one row in `other_stride` */
    int other_stride;        /* `stride`, or 1 where masks are compared with that side */
    const uint8_t *island;   /* or NULL */
    int rounding;            /* one step of the map's own depth, in codes */
    bool backward;           /* the face is unwrapped so that its right is the image's left */
    tb_face_side masks_side; /* of the face, which the masks are lit from */
    bool padded; /* it may be padded past an island that we do not know, as our bakes are */
} face_planes;

static inline const uint16_t *face_row(const face_planes *planes, tb_face_side side, int y) {
    size_t width = (size_t)planes->width;
    return side == TB_SIDE_RIGHT ? planes->codes + (size_t)y * width
                                 : planes->other + (size_t)(y / planes->other_stride) * width;
}

/* Whether the shadow's edge ever crosses a texel of this code. */
static inline bool face_code_moves(uint16_t code) {
    return (uint16_t)(code - 1) < UINT16_MAX - 1;
}

/* Counts on the rows that shares of the face are measured on. */
static inline tally face_tally(const face_planes *planes, tally_counter count,
                               const void *context) {
    return tb_tally_rows(planes->width, planes->height, planes->stride, count, context);
}

/* False if it adds a finding. */
bool tb_check_face_direction(const face_planes *planes, tb_findings *findings);

/* Judges how the values are spread. `coarse` is set if they are too few to follow an edge by. */
tb_status tb_check_face_levels(const face_planes *planes, bool *coarse, tb_findings *findings,
                               tb_log *log);
void tb_check_face_stairs(const face_planes *planes, tb_findings *findings);
tb_status tb_check_face_masks(const face_planes *planes, tb_findings *findings, tb_log *log);

#endif
