/* A face map as the validators see it: 16-bit codes for each side of the light. */
#ifndef TOONBAKE_CHECK_FACE_PLANES_H
#define TOONBAKE_CHECK_FACE_PLANES_H

#include "check/tally.h"
#include "toonbake/check_assets.h"

typedef struct face_planes {
    const tb_face_subject *subject;
    int width;
    int height;
    uint16_t *sides[2];    /* by tb_face_side; off the island both are 0 */
    const uint8_t *island; /* or NULL */
    int rounding;          /* one step of the map's own depth */
    bool padded; /* it may be padded past an island that we do not know, as our bakes are */
} face_planes;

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
