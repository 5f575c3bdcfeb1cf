/* Images that a command puts into a folder for an artist to paint on. */
#ifndef TOONBAKE_JOBS_PAINT_FILES_H
#define TOONBAKE_JOBS_PAINT_FILES_H

#include "job.h"

extern const option paint_files_options[];

/* An older name of job_write_images. */
tb_status paint_files_write(job *work, const char *const *paths, tb_image *images, int count,
                            bool force);

#endif
