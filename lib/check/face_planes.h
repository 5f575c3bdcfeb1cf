/* A face map as the validators see it: 16-bit codes for each side of the light. */
#ifndef TOONBAKE_CHECK_FACE_PLANES_H
#define TOONBAKE_CHECK_FACE_PLANES_H

#include "check/check_assets.h"
#include "check/tally.h"

typedef struct face_planes {
    const tb_face_subject *subject;
    int width;
    int height;
    int stride; /* shares of the face are measured on one row in so many; it is odd, so as not to
                   fall in step with blocks */
    uint16_t *codes; /* for light from the right; 0 off the island */
    uint16_t
        *other; /* from the left: on those rows alone, or on all where masks are lit from there */
    int other_stride;
    const uint8_t *island; /* or NULL */
    int rounding;          /* one step of the map's own depth */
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

/* Adds flat bands and banding, and sets `banded`. */
tb_status tb_check_face_levels(const face_planes *planes, bool *banded, tb_findings *findings,
                               tb_log *log);
void tb_check_face_stairs(const face_planes *planes, tb_findings *findings);
tb_status tb_check_face_masks(const face_planes *planes, tb_findings *findings, tb_log *log);

#endif
