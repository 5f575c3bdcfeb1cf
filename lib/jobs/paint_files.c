#include "paint_files.h"

#include "conventions/tag.h"
#include "jobs/job_output.h"

#include <libdeflate.h>
#include <string.h>

#define SUM_KEY "unpainted"

const option paint_files_options[] = {
    {"force", OPTION_FLAG, 0, NULL, "Replace pictures in the folder that were painted on"},
    {0},
};

typedef struct paint_file {
    tb_buffer bytes;
    tb_span piece;
    tb_status status;
    tb_log log;
} paint_file;

static uint32_t sum_of(const tb_image *image) {
    return libdeflate_crc32(0, image->pixels, tb_image_row_size(image) * (size_t)image->height);
}

/* What is no picture holds no painting. The old file is no input, so the job does not read it. */
static tb_status spare_painting(const char *path, tb_span fresh, tb_log *log) {
    if (tb_file_stat(path).kind != TB_REGULAR) {
        return TB_OK;
    }
    tb_arena arena = {0};
    tb_span bytes = {0};
    tb_image old = {0};
    tb_status status = tb_file_read(path, &arena, &bytes, log);
    if (status == TB_OK &&
        (bytes.size != fresh.size || memcmp(bytes.data, fresh.data, fresh.size) != 0)) {
        status = tb_blame(log, tb_image_decode(bytes, &old, log), path);
    }
    bool painted =
        old.pixels && status == TB_OK && tb_tag_number(&old.tag, SUM_KEY, -1) != sum_of(&old);
    tb_image_free(&old);
    tb_arena_free(&arena);
    if (painted) {
        return tb_fail(log, TB_BAD_INPUT,
                       "%s was painted on, or comes from elsewhere; choose another folder, or "
                       "replace it with `force`",
                       path);
    }
    return status == TB_BAD_INPUT ? TB_OK : status;
}

static tb_status prepare(const char *path, tb_image *image, bool force, paint_file *file) {
    if (!path) {
        return tb_out_of_memory(&file->log);
    }
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(path, &format, &file->log));
    tb_tag_set(&image->tag, SUM_KEY, "%u", (unsigned)sum_of(image));
    TB_TRY(tb_image_encode(image, format, &file->bytes, &file->log));
    file->piece = tb_buffer_span(&file->bytes);
    return force ? TB_OK : spare_painting(path, file->piece, &file->log);
}

tb_status paint_files_write(job *work, const char *const *paths, tb_image *images, int count,
                            bool force) {
    paint_file *files = TB_NEW(&work->arena, paint_file, (size_t)count);
    tb_output *outputs = TB_NEW(&work->arena, tb_output, (size_t)count);
    if (!files || !outputs) {
        return tb_out_of_memory(&work->log);
    }
    force = force || work->observer; /* a build knows what was edited by its own records */
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < count; i++) {
        files[i].status = prepare(paths[i], &images[i], force, &files[i]);
        outputs[i] = (tb_output){paths[i], &files[i].piece, 1};
    }
    tb_status status = TB_OK;
    for (int i = 0; i < count && status == TB_OK; i++) {
        if (files[i].status != TB_OK) {
            status = tb_fail(&work->log, files[i].status, "%s", files[i].log.error);
        }
    }
    status = status == TB_OK ? job_write_all(work, outputs, (size_t)count) : status;
    for (int i = 0; i < count; i++) {
        tb_buffer_free(&files[i].bytes);
    }
    return status;
}
