/* Checks of what a host passes to the public face calls. Each fails with TB_BAD_USAGE. */
#ifndef TOONBAKE_FACE_ARGUMENTS_H
#define TOONBAKE_FACE_ARGUMENTS_H

#include "face/face.h"

/* `what` names the image in the message. */
tb_status tb_face_check_image(const tb_image *image, const char *what, tb_log *log);
tb_status tb_face_check_convention(tb_face_convention convention, tb_log *log);
tb_status tb_face_check_size(int size, tb_log *log);
tb_status tb_face_check_output(const tb_face_output *output, tb_log *log);
tb_status tb_face_check_masks(const tb_face_mask *masks, size_t count, tb_log *log);

/* A set is empty, or as tb_face_arrange makes it. */
tb_status tb_face_check_set(const tb_face_set *set, tb_log *log);

#endif
