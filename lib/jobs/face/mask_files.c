#include "jobs/face/mask_files.h"

#include "base/parallel.h"
#include "conventions/tag.h"
#include "formats/psd/psd.h"
#include "jobs/face/mask_layers.h"
#include "jobs/face/mask_origin.h"
#include "jobs/picture_kinds.h"

#include <string.h>

#define MOST_FILES (2 * TB_MAX_KEYS) /* with strays; more cannot be within the limit of keys */

typedef struct reader {
    job *work;
    const mask_request *request;
    tb_psd psd; /* has layers if the masks are its */
    int layers[MOST_FILES];
    tb_face_ground grounds[MOST_FILES];
    mask_files *files;
    atomic_uint reduced;
} reader;

void mask_files_skip(job *work, const char *name, const char *reason) {
    job_say(work, "Skipped %s: %s.", name, reason);
    if (!json_object_get(work->result, "skipped")) {
        job_set(work, "skipped", json_array());
    }
    json_array_append_new(json_object_get(work->result, "skipped"),
                          json_pack("{so ss}", "name", job_json_text(name), "reason", reason));
}

static tb_status add_mask(reader *self, const char *name, const char *label) {
    if (!name || !label) {
        return tb_out_of_memory(&self->work->log);
    }
    if (self->files->count == MOST_FILES) {
        return tb_fail(&self->work->log, TB_UNSUPPORTED,
                       "%s: there are more masks than the limit of %d; use fewer", name,
                       TB_MAX_KEYS);
    }
    self->files->masks[self->files->count++] = (tb_face_mask){name, label};
    return TB_OK;
}

static bool is_origin_file(const char *path) {
    return strcmp(tb_path_name(path), MASK_ORIGIN_FILE) == 0;
}

static tb_status add_file(reader *self, const char *path) {
    return is_origin_file(path) ? TB_OK
                                : add_mask(self, path, tb_path_stem(&self->work->arena, path));
}

bool mask_files_same(const char *path, const char *other) {
    tb_file_info first = tb_file_stat(path);
    tb_file_info second = other ? tb_file_stat(other) : first;
    return other && first.kind == TB_REGULAR && tb_file_same(&first, &second);
}

static tb_status add_layers(reader *self, const char *path) {
    job *work = self->work;
    const tb_psd *psd = &self->psd;
    int group = TB_PSD_ROOT;
    bool clipped = false;
    TB_TRY(tb_blame(&work->log,
                    mask_layers_choose(psd, self->request->group, &group, &clipped, &work->log),
                    path));
    for (int i = 0; i < psd->layer_count; i++) {
        const tb_psd_layer *layer = &psd->layers[i];
        bool key = mask_layer_is_key(psd, i, group) && layer->clipped == clipped;
        bool beside = group != TB_PSD_ROOT && i != group &&
                      layer->parent == psd->layers[group].parent && !self->request->group;
        const char *name = tb_arena_format(&work->arena, "%s, layer '%s'", path, layer->name);
        if (key) {
            TB_TRY(add_mask(self, name, layer->name));
            self->layers[self->files->count - 1] = i;
            self->files->masks[self->files->count - 1].bottom_layer = i == 0;
        } else if (beside && name && !tb_starts_ignoring_case(layer->name, MASK_GUIDE)) {
            mask_files_skip(work, name, "it is outside the masks' group");
        }
    }
    return TB_OK;
}

static tb_status add_document(reader *self, const char *path) {
    job *work = self->work;
    tb_span bytes = {0};
    self->files->document = path;
    TB_TRY(job_read(work, path, &work->arena, &bytes, &work->log));
    TB_TRY(tb_blame(&work->log, tb_psd_open(bytes, &work->arena, &self->psd, &work->log), path));
    return self->psd.layer_count > 0
               ? add_layers(self, path)
               : tb_fail(&work->log, TB_BAD_INPUT,
                         "%s: this document is flat; save it with a layer for each mask", path);
}

static const char *why_no_picture(const reader *self, const char *path) {
    if (mask_files_same(path, self->request->own.texture)) {
        return "it is the map itself, or the texture that it goes into";
    }
    if (tb_path_name(path)[0] == '.') {
        return "it is a hidden file";
    }
    bool is_picture = picture_kind_of(path) != NO_PICTURE && tb_file_stat(path).kind != TB_FOLDER;
    return is_picture ? NULL : "it is no picture";
}

/* A document or an unread picture beside `count` flat masks may be one more of them. It is not if
 * one of them is its export, or if they are named alike and it is not. */
static const char *why_only_a_source(const tb_face_mask *flat, size_t count, const char *label) {
    bool named_like_them = false;
    size_t named_alike = 0;
    for (size_t i = 0; i < count; i++) {
        if (tb_equal_ignoring_case(flat[i].label, label)) {
            return "a flat picture of the same name is used";
        }
        named_like_them |= tb_face_named_alike(flat[i].label, label);
        named_alike += i > 0 && tb_face_named_alike(flat[i].label, flat[i - 1].label);
    }
    return named_alike > 0 && !named_like_them ? "it is named unlike the masks" : NULL;
}

static tb_status add_other_pictures(reader *self, const tb_strings *paths, size_t first_flat) {
    size_t flat_count = self->files->count - first_flat;
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i];
        const char *label = tb_path_stem(&self->work->arena, path);
        if (!label) {
            return tb_out_of_memory(&self->work->log);
        }
        const char *reason = why_only_a_source(self->files->masks + first_flat, flat_count, label);
        if (reason) {
            mask_files_skip(self->work, path, reason);
        } else if (picture_kind_of(path) == UNREAD_PICTURE) {
            return picture_refuse(path, &self->work->log);
        } else {
            TB_TRY(add_mask(self, path, label));
        }
    }
    return TB_OK;
}

static tb_status add_folder(reader *self, const char *folder) {
    job *work = self->work;
    tb_strings paths = {0};
    tb_strings others = {0};
    TB_TRY(job_list_folder(work, folder, &paths));
    size_t before = self->files->count;
    for (size_t i = 0; i < paths.count; i++) {
        if (is_origin_file(paths.items[i])) {
            continue;
        }
        const char *reason = why_no_picture(self, paths.items[i]);
        if (reason) {
            mask_files_skip(work, paths.items[i], reason);
        } else if (picture_kind_of(paths.items[i]) == FLAT_PICTURE) {
            TB_TRY(add_file(self, paths.items[i]));
        } else if (!tb_strings_add(&others, &work->arena, paths.items[i])) {
            return tb_out_of_memory(&work->log);
        }
    }
    bool holds_one_document = self->request->inputs.count == 1 && self->files->count == 0 &&
                              others.count == 1 && tb_is_psd_path(others.items[0]);
    if (holds_one_document) {
        return add_document(self, others.items[0]);
    }
    TB_TRY(add_other_pictures(self, &others, before));
    return self->files->count > before
               ? TB_OK
               : tb_fail(&work->log, TB_BAD_INPUT,
                         "%s: this folder holds no masks; save them as PNG, TGA, JPEG, BMP, EXR or "
                         "PSD",
                         folder);
}

static tb_status add_inputs(reader *self) {
    const tb_strings *inputs = &self->request->inputs;
    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = inputs->items[i];
        if (tb_is_psd_path(path) && inputs->count == 1) {
            return add_document(self, path);
        }
        if (job_stat(self->work, path).kind == TB_FOLDER) {
            TB_TRY(add_folder(self, path));
        } else {
            TB_TRY(add_file(self, path));
        }
    }
    return self->request->group && self->psd.layer_count == 0
               ? tb_fail(&self->work->log, TB_BAD_USAGE,
                         "`layers` names a group in one PSD or PSB file; give that file alone")
               : TB_OK;
}

static tb_status reduce(reader *self, size_t index, tb_log *log) {
    tb_face_mask *mask = &self->files->masks[index];
    tb_image image = {0};
    if (self->psd.layer_count > 0) {
        TB_TRY(tb_blame(log, tb_psd_render(&self->psd, self->layers[index], &image, log),
                        self->files->document));
    } else {
        tb_status read = job_read_image(self->work, mask->name, &image, log);
        /* A damaged file under the output's name is a failed bake, and no mask. */
        if (read == TB_BAD_INPUT && mask_files_same(mask->name, self->request->own.output)) {
            mask->look = TB_LOOKS_BAKED;
            mask->contours = (tb_contours){1, 1};
            log->error[0] = 0;
            return TB_OK;
        }
        TB_TRY(read);
    }
    tb_status status =
        tb_face_mask_reduce(&image, self->grounds[index], self->request->invert, mask, log);
    tb_image_free(&image);
    return tb_blame(log, status, mask->name);
}

static tb_status reduce_first(void *context, tb_range mask, tb_log *log) {
    reader *self = context;
    TB_TRY(reduce(self, mask.first, log));
    /* Baking is the second half. */
    tb_progress(&self->work->log, 0.5 * ++self->reduced / (double)self->files->count);
    return TB_OK;
}

/* For a transparent mask whose ground only the whole set could tell. */
static tb_status reduce_again(void *context, tb_range mask, tb_log *log) {
    reader *self = context;
    return self->grounds[mask.first] == TB_GROUND_AUTO ? TB_OK : reduce(self, mask.first, log);
}

static tb_status read_origin_layer(reader *self) {
    tb_image *origin = &self->files->origin;
    for (int i = 0; i < self->psd.layer_count; i++) {
        const char *name = self->psd.layers[i].name;
        if (!tb_starts_ignoring_case(name, MASK_ORIGIN_LAYER)) {
            continue;
        }
        tb_tag tag = tb_tag_from(tb_span_of(name + strlen(MASK_ORIGIN_LAYER)));
        if (mask_origin_is_for(&tag, self->request->side)) {
            tb_log *log = &self->work->log;
            tb_status status = tb_psd_render(&self->psd, i, origin, log);
            origin->tag = tag;
            if (status == TB_UNSUPPORTED) { /* its pixels may well not be needed */
                log->error[0] = 0;
                return TB_OK;
            }
            return tb_blame(log, status, self->files->document);
        }
    }
    return TB_OK;
}

/* It lies beside the first mask. */
static tb_status read_origin_file(reader *self) {
    job *work = self->work;
    tb_image *origin = &self->files->origin;
    const char *folder = tb_path_folder(&work->arena, self->files->masks->name);
    const char *path = folder ? tb_path_join(&work->arena, folder, MASK_ORIGIN_FILE) : NULL;
    if (!path) {
        return tb_out_of_memory(&work->log);
    }
    if (job_stat(work, path).kind == TB_REGULAR) {
        TB_TRY(job_read_image(work, path, origin, &work->log));
    }
    if (!mask_origin_is_for(&origin->tag, self->request->side)) {
        tb_image_free(origin);
        *origin = (tb_image){0};
    }
    return TB_OK;
}

void mask_files_free(mask_files *files) {
    tb_face_masks_free(files->masks, files->count);
    tb_image_free(&files->origin);
}

tb_status mask_files_read(job *work, const mask_request *request, mask_files *files) {
    *files = (mask_files){TB_NEW(&work->arena, tb_face_mask, MOST_FILES), 0};
    if (!files->masks) {
        return tb_out_of_memory(&work->log);
    }
    reader self = {work, request, .files = files};
    TB_TRY(add_inputs(&self));
    if (request->repainted && files->count > 0) {
        TB_TRY(self.psd.layer_count > 0 ? read_origin_layer(&self) : read_origin_file(&self));
    }
    TB_TRY(tb_parallel_tasks((uint32_t)files->count, 1, reduce_first, &self, &work->log));
    for (size_t i = 0; i < files->count; i++) {
        self.grounds[i] = tb_face_mask_ground(files->masks, files->count, i);
    }
    return tb_parallel_tasks((uint32_t)files->count, 1, reduce_again, &self, &work->log);
}
