/* The plane that some triangles mirror in. A frame's is its x = 0. */
#ifndef TOONBAKE_RECOGNISE_SYMMETRY_H
#define TOONBAKE_RECOGNISE_SYMMETRY_H

#include "recognise/figure.h"

/* Slides the frame along its x to where most vertices have a mirrored twin, or if few have, to the
 * middle of the triangles' top. `share` is of the vertices that have one. */
tb_status tb_centre_frame(const figure *whole, triangle_list triangles, tb_affine *frame,
                          float *share);

/* Turns and slides the frame, by up to about 40 degrees, if the triangles then mirror clearly
 * better. This is for a head whose pose is in its vertices, and takes some milliseconds. */
tb_status tb_turn_frame(const figure *whole, triangle_list triangles, tb_affine *frame,
                        bool *turned);

#endif
