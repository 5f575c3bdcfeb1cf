/* What an artist painted on masks that were cut from a map. */
#ifndef TOONBAKE_FACE_STROKES_H
#define TOONBAKE_FACE_STROKES_H

#include "face/keys.h"

/* Start it zeroed. */
typedef struct tb_face_strokes {
    tb_keys keys;     /* the masks, with each stroke carried to the others so that they nest */
    tb_image painted; /* 8-bit, of the keys' size: 255 under any stroke */
    size_t texels[TB_MAX_KEYS]; /* by mask: how many were painted */
} tb_face_strokes;

/* Compares each mask with the cut of a float plane at its angle. Where `origin` has pixels, only
 * what differs from its cut counts as painted. A light stroke carries to the
 * masks before its own, and a shadow to those after. Free the strokes whatever the result. */
tb_status tb_face_strokes_find(const tb_image *plane, const tb_face_target *target,
                               const tb_face_set *set, const tb_face_origin *origin,
                               tb_face_strokes *strokes, tb_log *log);
void tb_face_strokes_free(tb_face_strokes *strokes);

/* Fills a zeroed float plane of any size with how much the strokes count: 1 under them, fading to 0
 * at twice the width of the thickest. */
tb_status tb_face_strokes_weigh(const tb_face_strokes *strokes, tb_image *weights, tb_log *log);

#endif
