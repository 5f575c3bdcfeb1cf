/* The validators that only jobs call. */
#ifndef TOONBAKE_CHECK_CHECK_ASSETS_H
#define TOONBAKE_CHECK_CHECK_ASSETS_H

#include "check/check.h"
#include "conventions/lut_axes.h"
#include "conventions/outline_encoding.h"
#include "face/face.h"
#include "lightmap/lightmap.h"
#include "toonbake/check_assets.h"

/* Adds `code`, and is false, if a sample is NaN or infinite. */
bool tb_check_finite(const tb_image *image, tb_code code, tb_findings *findings);

/* Judges a face's UVs for a map of this convention. `usable` is false where tb_face_mesh_of has
 * refused them for their overlap. */
void tb_check_face_uvs(const tb_face_mesh *face, bool usable, tb_face_convention convention,
                       tb_findings *findings);

#endif
