/* What jobs need of the face targets, beyond the public calls. */
#ifndef TOONBAKE_CONVENTIONS_FACE_TARGET_H
#define TOONBAKE_CONVENTIONS_FACE_TARGET_H

#include "image/image.h"
#include "toonbake/face_target.h"

/* How to import a map of any target. */
const char *tb_face_import_settings(void);

#endif
