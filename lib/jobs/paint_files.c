#include "paint_files.h"

#include "jobs/job_output.h"

const option paint_files_options[] = {{0}};

tb_status paint_files_write(job *work, const char *const *paths, tb_image *images, int count,
                            bool force) {
    work->force |= force;
    return job_write_images(work, paths, images, (size_t)count);
}
