/* Images that a command puts into a folder for an artist to paint on. */
#ifndef TOONBAKE_JOBS_PAINT_FILES_H
#define TOONBAKE_JOBS_PAINT_FILES_H

#include "job.h"

/* The flag `force`, for OPTION_INCLUDE at a bool. */
extern const option paint_files_options[];

/* Writes all or none, each tagged with a checksum of its pixels. Unless `force`, it fails rather
 * than replace a picture whose checksum is missing or no longer holds. A path may be NULL, for
 * memory that ran out. */
tb_status paint_files_write(job *work, const char *const *paths, tb_image *images, int count,
                            bool force);

#endif
