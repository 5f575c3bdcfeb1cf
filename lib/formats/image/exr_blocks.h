/* The checks on an EXR's blocks of pixels that tinyexr leaves out. */
#ifndef TOONBAKE_FORMATS_IMAGE_EXR_BLOCKS_H
#define TOONBAKE_FORMATS_IMAGE_EXR_BLOCKS_H

#include "base/memory.h"
#include "image/image.h"

#include <tinyexr.h>

#define EXR_VERSION_SIZE 8

/* In lines, where there are no tiles. The compression must be one up to PIZ. */
int tb_exr_block_height(const EXRHeader *header);

/* Whether each block of the full-size level is where it belongs, with its parts inside it. Tiles
 * must be no larger than `image`, of which only the size counts. */
bool tb_exr_blocks_are_sound(const EXRHeader *header, tb_span bytes, const tb_image *image);

#endif
