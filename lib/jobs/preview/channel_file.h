/* One channel of an image as a map: "mask.png:a", or inverted, "mask.png:1-a". */
#ifndef TOONBAKE_JOBS_PREVIEW_CHANNEL_FILE_H
#define TOONBAKE_JOBS_PREVIEW_CHANNEL_FILE_H

#include "jobs/job.h"

/* Like job_read_image. With such an ending, every channel of the image holds the chosen one. */
tb_status preview_read_map(job *work, const char *spelled, tb_image *image, tb_log *log);

/* The length of the file's own path in `spelled`. */
size_t preview_map_path_size(const char *spelled);

#endif
