/* The steps of tb_face_arrange. */
#ifndef TOONBAKE_FACE_ARRANGE_H
#define TOONBAKE_FACE_ARRANGE_H

#include "face/face.h"

static inline bool tb_face_is_flat(const tb_face_mask *mask) {
    return mask->dark == mask->light;
}

/* Sets `skipped` for each stray, once `lit` is known. Fails on a picture that is named as a mask,
 * and so cannot be left out, but does not look like one. */
tb_status tb_face_sift(tb_face_mask *masks, size_t count, tb_log *log);

bool tb_face_same_aspect(const tb_contours *a, const tb_contours *b);

/* For masks in the order of their lit areas. Stated angles may reorder them. */
tb_status tb_face_assign_angles(tb_face_mask *masks, size_t count, const tb_face_arrangement *how,
                                tb_log *log);

/* The least key first. Masks with equal keys keep their order. */
void tb_face_sort(tb_face_mask *masks, size_t count, float (*key)(const tb_face_mask *mask));

#endif
