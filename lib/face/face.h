/* The face baker, with the private types that its calls take. */
#ifndef TOONBAKE_FACE_FACE_H
#define TOONBAKE_FACE_FACE_H

#include "conventions/face_target.h"
#include "face/face_mesh.h"
#include "image/contour.h"
#include "toonbake/face.h"

#endif
