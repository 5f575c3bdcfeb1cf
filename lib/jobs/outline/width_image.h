/* The outline command's width texture. */
#ifndef TOONBAKE_JOBS_OUTLINE_WIDTH_IMAGE_H
#define TOONBAKE_JOBS_OUTLINE_WIDTH_IMAGE_H

#include "jobs/character.h"
#include "outline/outline.h"

/* Writes it, and says so. Without a width map in the options, the materials' own is multiplied in,
 * since the new texture will take its place. */
tb_status outline_write_width_image(job *self, const character *shipped,
                                    const tb_selection *selection, tb_outline_options options,
                                    const char *output);

#endif
