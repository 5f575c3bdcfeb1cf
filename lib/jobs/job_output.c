#include "jobs/job_output.h"

#include <string.h>

static bool has_read(const job *self, const char *path) {
    tb_file_info target = tb_file_stat(path);
    const tb_file_info *inputs = (const tb_file_info *)self->inputs.data;
    for (size_t i = 0; i < self->inputs.size / sizeof *inputs; i++) {
        if (tb_file_same(&inputs[i], &target)) {
            return true;
        }
    }
    return false;
}

tb_status job_write_all(job *self, const tb_output *outputs, size_t count) {
    if (self->inputs.failed) {
        return tb_out_of_memory(&self->log);
    }
    for (size_t i = 0; i < count && !self->in_place; i++) {
        if (has_read(self, outputs[i].path)) {
            return tb_fail(&self->log, TB_BAD_USAGE,
                           "%s: this output is also an input; choose another name, or pass "
                           "`in-place` to a command that takes it",
                           outputs[i].path);
        }
    }
    if (self->observer) {
        TB_TRY(self->observer->may_write(self->observer->context, outputs, count, &self->log));
    }
    TB_TRY(tb_file_write_all(outputs, count, &self->log));
    for (size_t i = 0; i < count; i++) {
        const char *path = tb_arena_text(&self->arena, outputs[i].path, strlen(outputs[i].path));
        if (!tb_strings_add(&self->outputs, &self->arena, path)) {
            return tb_out_of_memory(&self->log);
        }
    }
    return TB_OK;
}

tb_status job_write(job *self, const char *path, tb_span bytes) {
    return job_write_all(self, &(tb_output){path, &bytes, 1}, 1);
}

tb_status job_image_depth(job *self, const char *path, tb_depth *depth) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(path, &format, &self->log));
    tb_depth held = tb_image_format_depth(format, *depth);
    if (held != *depth && job_given(self, "depth")) {
        return tb_fail(&self->log, TB_BAD_USAGE,
                       "%s: this format cannot hold `depth` %s; use .png for 8 or 16, .tga for 8, "
                       "and .exr for half or float",
                       path, tb_depth_name((int)*depth));
    }
    *depth = held;
    return TB_OK;
}

tb_status job_write_image(job *self, const char *path, const tb_image *image) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(path, &format, &self->log));
    tb_depth depth = tb_image_format_depth(format, image->depth);
    tb_image copy = {0};
    tb_buffer file = {0};
    tb_status status = TB_OK;
    if (depth != image->depth) {
        status = tb_image_convert(image, image->channels, depth, &copy, &self->log);
        image = &copy;
    }
    if (status == TB_OK) {
        status = tb_image_encode(image, format, &file, &self->log);
    }
    if (tb_blame(&self->log, status, path) == TB_OK) {
        status = job_write(self, path, tb_buffer_span(&file));
    }
    tb_buffer_free(&file);
    tb_image_free(&copy);
    return status;
}

tb_status job_write_model(job *self, const char *path, tb_model *model, const tb_edit *edits,
                          size_t edit_count) {
    tb_model_files files = {0};
    TB_TRY(tb_model_patch(model, edits, edit_count, path, &files, &self->log));
    return job_write_all(self, files.outputs, files.count);
}
