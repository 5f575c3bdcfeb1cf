#include "jobs/job_output.h"

#include "base/parallel.h"
#include "conventions/tag.h"
#include "formats/seal.h"
#include "jobs/job_replace.h"

#include <string.h>

typedef struct batch {
    job *work;
    job_draft *drafts;
} batch;

/* The user's file needs a seal only where its tag could pass it off as an output of 0.1.0. */
static bool needs_seal(const job_draft *draft) {
    const tb_output *output = &draft->output;
    if (!draft->kind || output->piece_count == 0) {
        return false;
    }
    tb_span start = output->pieces[0];
    return strcmp(draft->kind, JOB_KIND_USERS) != 0 || tb_is_model_path(output->path) ||
           (!tb_seal_is_text(output->path, start) &&
            (tb_mentions(start, "kind=") || tb_mentions(start, "unpainted=")));
}

static tb_status seal_and_judge(void *context, tb_range range, tb_log *log) {
    const batch *self = context;
    job_draft *draft = &self->drafts[range.first];
    draft->unsealed = draft->output;
    if (needs_seal(draft)) {
        TB_TRY(tb_seal_output(&draft->output, draft->kind, &self->work->arena, log));
    }
    return job_may_replace(self->work, draft, log);
}

/* Unity and Godot pass over a name that ends in a tilde. */
static const char *free_backup_name(job *self, const char *path) {
    const char *name = tb_arena_format(&self->arena, "%s~", path);
    for (int number = 2; name && tb_file_stat(name).kind != TB_MISSING; number++) {
        name = tb_arena_format(&self->arena, "%s.%d~", path, number);
    }
    return name;
}

static tb_status write_backups(job *self, const job_draft *drafts, size_t count) {
    for (const job_draft *draft = drafts; draft < drafts + count; draft++) {
        if (draft->backup.size == 0) {
            continue;
        }
        const char *name = free_backup_name(self, draft->output.path);
        TB_TRY(name ? tb_file_write(name, draft->backup, &self->log)
                    : tb_out_of_memory(&self->log));
        job_say(self, "Kept the old %s as %s.", draft->output.path, name);
    }
    return TB_OK;
}

static tb_status write_drafts(job *self, job_draft *drafts, size_t count) {
    tb_output *outputs = TB_NEW(&self->arena, tb_output, count);
    if (!outputs || self->inputs.failed || self->targets.failed) {
        return tb_out_of_memory(&self->log);
    }
    TB_TRY(
        tb_parallel_tasks((uint32_t)count, 1, seal_and_judge, &(batch){self, drafts}, &self->log));
    for (size_t i = 0; i < count; i++) {
        outputs[i] = drafts[i].output;
        outputs[i].expected = &drafts[i].old;
    }
    if (self->observer) {
        TB_TRY(self->observer->may_write(self->observer->context, outputs, count, &self->log));
    }
    TB_TRY(write_backups(self, drafts, count));
    TB_TRY(tb_file_write_all(outputs, count, &self->log));
    for (size_t i = 0; i < count; i++) {
        job_note_written(self, outputs[i].path);
        const char *path = tb_arena_text(&self->arena, outputs[i].path, strlen(outputs[i].path));
        if (!tb_strings_add(&self->outputs, &self->arena, path)) {
            return tb_out_of_memory(&self->log);
        }
    }
    return TB_OK;
}

tb_status job_write_all(job *self, const tb_output *outputs, size_t count) {
    job_draft *drafts = TB_NEW(&self->arena, job_draft, count);
    if (!drafts) {
        return tb_out_of_memory(&self->log);
    }
    for (size_t i = 0; i < count; i++) {
        const char *path = outputs[i].path;
        bool is_report = tb_path_has_extension(path, "html") || tb_path_has_extension(path, "htm");
        drafts[i] = (job_draft){outputs[i], .kind = is_report ? "report" : self->kind};
        TB_TRY(job_kind_at(self, path, &drafts[i].kind, &self->log));
    }
    return write_drafts(self, drafts, count);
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

static tb_status encode_for(const char *path, const tb_image *image, tb_buffer *file, tb_log *log) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(path, &format, log));
    tb_depth depth = tb_image_format_depth(format, image->depth);
    tb_image copy = {0};
    tb_status status = TB_OK;
    if (depth != image->depth) {
        status = tb_image_convert(image, image->channels, depth, &copy, log);
        image = &copy;
    }
    status = status == TB_OK ? tb_image_encode(image, format, file, log) : status;
    tb_image_free(&copy);
    return tb_blame(log, status, path);
}

typedef struct picture_file {
    tb_buffer bytes;
    tb_span piece;
    char kind[TB_TAG_SIZE];
} picture_file;

typedef struct picture_batch {
    job *work;
    const char *const *paths;
    const tb_image *images;
    picture_file *files;
    job_draft *drafts;
} picture_batch;

/* A picture is of the kind that its tag says, whichever command made it. */
static tb_status draft_picture(void *context, tb_range range, tb_log *log) {
    const picture_batch *self = context;
    const char *path = self->paths[range.first];
    const tb_image *image = &self->images[range.first];
    picture_file *file = &self->files[range.first];
    job_draft *draft = &self->drafts[range.first];
    TB_TRY(path ? encode_for(path, image, &file->bytes, log) : tb_out_of_memory(log));
    file->piece = tb_buffer_span(&file->bytes);
    bool tagged = tb_tag_get(&image->tag, "kind", file->kind) && tb_seal_is_kind(file->kind);
    *draft = (job_draft){{path, &file->piece, 1}, .kind = tagged ? file->kind : self->work->kind};
    return job_kind_at(self->work, path, &draft->kind, log);
}

tb_status job_write_images(job *self, const char *const *paths, const tb_image *images,
                           size_t count) {
    picture_batch all = {self, paths, images, TB_NEW(&self->arena, picture_file, count),
                         TB_NEW(&self->arena, job_draft, count)};
    if (!all.files || !all.drafts) {
        return tb_out_of_memory(&self->log);
    }
    tb_status status = tb_parallel_tasks((uint32_t)count, 1, draft_picture, &all, &self->log);
    status = status == TB_OK ? write_drafts(self, all.drafts, count) : status;
    for (size_t i = 0; i < count; i++) {
        tb_buffer_free(&all.files[i].bytes);
    }
    return status;
}

tb_status job_write_image(job *self, const char *path, const tb_image *image) {
    return job_write_images(self, &path, image, 1);
}

tb_status job_write_model(job *self, const char *path, tb_model *model, const tb_edit *edits,
                          size_t edit_count) {
    tb_model_files files = {.kind = self->kind};
    TB_TRY(job_kind_at(self, path, &files.kind, &self->log));
    TB_TRY(tb_model_patch(model, edits, edit_count, path, &files, &self->log));
    job_draft *drafts = TB_NEW(&self->arena, job_draft, files.count);
    if (!drafts) {
        return tb_out_of_memory(&self->log);
    }
    for (size_t i = 0; i < files.count; i++) {
        bool is_copy = i < files.copy_count;
        bool is_model = i + 1 == files.count;
        drafts[i] =
            (job_draft){files.outputs[i], .kind = is_model ? files.kind : NULL,
                        .vetted = !is_copy && !is_model, .goes_with = is_copy ? path : NULL};
    }
    return write_drafts(self, drafts, files.count);
}
