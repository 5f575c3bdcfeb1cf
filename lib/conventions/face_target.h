/* What jobs need of the face targets, beyond the public calls. */
#ifndef TOONBAKE_CONVENTIONS_FACE_TARGET_H
#define TOONBAKE_CONVENTIONS_FACE_TARGET_H

#include "image/image.h"
#include "toonbake/face_target.h"

/* How to import a map of any target. */
const char *tb_face_import_settings(void);

/* The channel to read for positive angles, or for negative ones. */
int tb_face_channel_of(tb_face_convention convention, bool other_side);

/* What one of R, G, B and A holds. */
tb_face_channel tb_face_channel_use(tb_face_convention convention, int channel);

/* A packed map is an 8-bit image with each side's high byte in R and G, and its low byte in B and
 * A. A map of one side has its high byte in both R and G, and no alpha. */
bool tb_face_is_packed(const tb_tag *tag);

/* Packs a tagged 16-bit map in place. Fails where its target's shader could not read that. */
tb_status tb_face_pack(tb_image *map, tb_log *log);

/* Turns a packed map back into a 16-bit one in place, and leaves any other image as it is. */
tb_status tb_face_unpack(tb_image *map, tb_log *log);

#endif
