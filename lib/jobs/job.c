#include "job.h"

#include "json_text.h"

#include <string.h>

void job_start(job *self, json_t *given, const char *folder) {
    *self =
        (job){.given = given, .folder = folder, .result = json_object(), .documents = json_array()};
}

void job_free(job *self) {
    json_decref(self->result);
    json_decref(self->documents);
    tb_buffer_free(&self->notes);
    tb_buffer_free(&self->answer);
    tb_buffer_free(&self->inputs);
    tb_arena_free(&self->arena);
}

bool job_given(const job *self, const char *name) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(self->given, key, value) {
        if (option_key_is(key, name)) {
            return !json_is_null(value);
        }
    }
    return false;
}

void job_say(job *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tb_buffer_vprint(&self->notes, format, arguments);
    va_end(arguments);
    tb_buffer_append(&self->notes, "\n", 1);
}

json_t *job_json_text(const char *text) {
    json_t *whole = json_string(text);
    if (whole) {
        return whole;
    }
    tb_buffer plain = {0};
    for (const char *at = text; *at; at++) {
        bool ascii = (*at & 0x80) == 0;
        tb_buffer_append(&plain, ascii ? at : "\xEF\xBF\xBD", ascii ? 1 : 3);
    }
    whole = json_string(tb_buffer_text(&plain));
    tb_buffer_free(&plain);
    return whole;
}

void job_set(job *self, const char *key, json_t *value) {
    json_object_set_new(self->result, key, value);
}

tb_file_info job_stat(job *self, const char *path) {
    if (self->observer) {
        self->observer->looked(self->observer->context, path);
    }
    return tb_file_stat(path);
}

tb_status job_read(job *self, const char *path, tb_arena *arena, tb_span *bytes, tb_log *log) {
    tb_file_info info = job_stat(self, path);
#pragma omp critical(job_inputs)
    tb_buffer_append(&self->inputs, &info, sizeof info);
    return tb_file_read(path, arena, bytes, log);
}

tb_status job_read_image(job *self, const char *path, tb_image *image, tb_log *log) {
    *image = (tb_image){0};
    tb_arena arena = {0};
    tb_span bytes = {0};
    tb_status status = job_read(self, path, &arena, &bytes, log);
    if (status == TB_OK) {
        status = tb_blame(log, tb_image_decode(bytes, image, log), path);
    }
    tb_arena_free(&arena);
    return status;
}

tb_status job_list_folder(job *self, const char *folder, tb_strings *paths) {
    job_stat(self, folder);
    TB_TRY(tb_folder_list(folder, &self->arena, paths, &self->log));
    const job_observer *observer = self->observer;
    size_t kept = 0;
    for (size_t i = 0; i < paths->count; i++) {
        if (!observer || !observer->hides || !observer->hides(observer->context, paths->items[i])) {
            paths->items[kept++] = paths->items[i];
        }
    }
    paths->count = kept;
    return TB_OK;
}

static tb_status read_for_model(void *self, const char *path, tb_arena *arena, tb_span *bytes,
                                tb_log *log) {
    return job_read(self, path, arena, bytes, log);
}

tb_status job_read_model(job *self, const char *path, bool geometry_only, tb_model *model) {
    tb_model_options options = {geometry_only, read_for_model, self};
    TB_TRY(tb_model_read(path, &options, model, &self->log));
    for (uint32_t i = 0; !geometry_only && i < model->scene.picture_count; i++) {
        const tb_picture *picture = &model->scene.pictures[i];
        const char *named =
            tb_path_join(&self->arena, tb_path_folder(&self->arena, path), picture->name);
        if (named && !picture->path && picture->bytes.size == 0) {
            job_stat(self, named); /* a missing texture may turn up, or be another step's output */
        }
    }
    return TB_OK;
}

tb_status job_read_json(job *self, const char *path, json_t **value) {
    tb_span text = {0};
    TB_TRY(job_read(self, path, &self->arena, &text, &self->log));
    TB_TRY(tb_blame(&self->log, json_text_parse(text, value, &self->log), path));
    return json_array_append_new(self->documents, *value) == 0 ? TB_OK
                                                               : tb_out_of_memory(&self->log);
}

tb_status job_read_spec(job *self, const char *path, const option *table, void *settings) {
    json_t *spec = NULL;
    TB_TRY(job_read_json(self, path, &spec));
    option_source source = {&self->arena, &self->log, tb_path_folder(&self->arena, path)};
    return tb_blame(&self->log, options_apply(table, spec, &source, settings), path);
}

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
                           "--in-place to a command that takes it",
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
                       "%s: this format cannot hold --depth %s; use .png for 8 or 16, .tga for 8, "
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
