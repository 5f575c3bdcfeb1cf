#include "job.h"

#include "base/hash.h"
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
    tb_buffer_free(&self->targets);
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

json_t *job_json_vector(tb_vec3 v) {
    return json_pack("[fff]", (double)v.x, (double)v.y, (double)v.z);
}

void job_set(job *self, const char *key, json_t *value) {
    json_object_set_new(self->result, key, value);
}

job_file job_file_at(const char *path) {
    tb_arena arena = {0};
    job_file file = {tb_file_stat(path)};
    const char *resolved = tb_path_resolve(&arena, path);
    for (const char *at = resolved ? resolved : path; *at; at++) {
        file.place = tb_hash_add(file.place, (uint8_t)*at);
    }
    tb_arena_free(&arena);
    return file;
}

tb_file_info job_stat(job *self, const char *path) {
    if (self->observer) {
        self->observer->looked(self->observer->context, path);
    }
    tb_file_info info = tb_file_stat(path);
    if (info.kind == TB_MISSING) { /* one that turns up later is not the job's to replace */
        job_file file = job_file_at(path);
        file.info = info;
#pragma omp critical(job_inputs)
        tb_buffer_append(&self->targets, &file, sizeof file);
    }
    return info;
}

tb_status job_read(job *self, const char *path, tb_arena *arena, tb_span *bytes, tb_log *log) {
    job_stat(self, path);
    job_file file = job_file_at(path);
#pragma omp critical(job_inputs)
    tb_buffer_append(&self->inputs, &file, sizeof file);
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
    const job_observer *observer = self->observer;
    return observer && observer->list
               ? observer->list(observer->context, folder, &self->arena, paths, &self->log)
               : tb_folder_list(folder, &self->arena, paths, &self->log);
}

static tb_status read_for_model(void *self, const char *path, tb_arena *arena, tb_span *bytes,
                                tb_log *log) {
    return job_read(self, path, arena, bytes, log);
}

/* A missing file may turn up, or be another step's output. */
static void missed_for_model(void *self, const char *path) {
    job_stat(self, path);
}

tb_status job_read_model(job *self, const char *path, bool geometry_only, tb_model *model) {
    tb_model_options options = {geometry_only, read_for_model, self, missed_for_model,
                                self->folder};
    return tb_model_read(path, &options, model, &self->log);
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
