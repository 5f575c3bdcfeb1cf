#include "jobs/face/mask_files.h"

#include "base/parallel.h"
#include "formats/psd/psd.h"

#include <stdlib.h>
#include <string.h>

#define MOST_FILES (2 * TB_MAX_KEYS) /* with strays; more cannot be within the limit of keys */
#define NO_GROUP (TB_PSD_ROOT - 1)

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

static tb_status add_file(reader *self, const char *path) {
    return add_mask(self, path, tb_path_stem(&self->work->arena, path));
}

bool mask_files_same(const char *path, const char *other) {
    tb_file_info first = tb_file_stat(path);
    tb_file_info second = other ? tb_file_stat(other) : first;
    return other && first.kind == TB_REGULAR && tb_file_same(&first, &second);
}

static const char *why_not_read(const reader *self, const char *path) {
    static const char *const extensions[] = {"png", "tga", "jpg", "jpeg", "bmp", "exr"};
    if (mask_files_same(path, self->request->own.texture)) {
        return "it is the map itself, or the texture that it goes into";
    }
    if (tb_path_name(path)[0] == '.') {
        return "it is a hidden file";
    }
    for (size_t i = 0; i < TB_COUNT(extensions); i++) {
        if (tb_path_has_extension(path, extensions[i]) && tb_file_stat(path).kind != TB_FOLDER) {
            return NULL;
        }
    }
    return "it is no PNG, TGA, JPEG, BMP or EXR image";
}

static tb_status add_folder(reader *self, const char *folder) {
    tb_strings paths = {0};
    TB_TRY(job_list_folder(self->work, folder, &paths));
    size_t before = self->files->count;
    for (size_t i = 0; i < paths.count; i++) {
        const char *reason = why_not_read(self, paths.items[i]);
        if (reason) {
            mask_files_skip(self->work, paths.items[i], reason);
        } else {
            TB_TRY(add_file(self, paths.items[i]));
        }
    }
    return self->files->count > before
               ? TB_OK
               : tb_fail(&self->work->log, TB_BAD_INPUT,
                         "%s: this folder holds no masks; save them as PNG, TGA, JPEG, BMP or EXR, "
                         "or name a PSD file itself",
                         folder);
}

static bool is_key_of(const tb_psd *psd, int layer, int group) {
    const tb_psd_layer *own = &psd->layers[layer];
    return own->parent == group && !own->adjusts;
}

/* How many keys a group has, with or without those that are clipped to another. */
static int key_count(const tb_psd *psd, int group, bool clipped) {
    int count = 0;
    for (int layer = 0; layer < psd->layer_count; layer++) {
        count += is_key_of(psd, layer, group) && (clipped || !psd->layers[layer].clipped);
    }
    return count;
}

/* The outermost layers that may be keys: not the background, nor a group without a number. */
static int loose_key_count(const tb_psd *psd) {
    int count = 0;
    for (int i = 0; i < psd->layer_count; i++) {
        const tb_psd_layer *layer = &psd->layers[i];
        count += is_key_of(psd, i, TB_PSD_ROOT) &&
                 !tb_equal_ignoring_case(layer->name, "background") &&
                 (!layer->group || strpbrk(layer->name, "0123456789"));
    }
    return count;
}

static bool is_among_groups(const tb_psd *psd, int group) {
    int groups = 0;
    for (int i = 0; i < psd->layer_count; i++) {
        groups += psd->layers[i].group && psd->layers[i].parent == psd->layers[group].parent;
    }
    return groups > 2 && groups + 2 >= key_count(psd, psd->layers[group].parent, true);
}

static tb_status fail_with_groups(reader *self, const char *path, const char *cause) {
    tb_buffer names = {0};
    for (int layer = 0; layer < self->psd.layer_count; layer++) {
        if (self->psd.layers[layer].group) {
            tb_buffer_print(&names, "%s'%s'", names.size ? ", " : "", self->psd.layers[layer].name);
        }
    }
    tb_set_error(&self->work->log, "%s: %s; %s%s", path, cause,
                 names.size ? "pass `layers` with one of " : "it has no groups, so drop `layers`",
                 tb_buffer_text(&names));
    tb_buffer_free(&names);
    return TB_BAD_INPUT;
}

/* The group that was named, or else the one with the most layers, unless another comes close. */
static tb_status choose_group(reader *self, const char *path, int *chosen) {
    const tb_psd *psd = &self->psd;
    const char *wanted = self->request->group;
    int most = wanted ? 0 : loose_key_count(psd);
    int rival = 0;
    *chosen = wanted ? NO_GROUP : TB_PSD_ROOT;
    for (int group = 0; group < psd->layer_count; group++) {
        const tb_psd_layer *layer = &psd->layers[group];
        if (!layer->group || (wanted && !tb_equal_ignoring_case(layer->name, wanted))) {
            continue;
        }
        int count = key_count(psd, group, true);
        bool outer = *chosen == TB_PSD_ROOT;
        /* Among groups that are one key each, none holds the keys. */
        bool one_key = !wanted && outer && count <= key_count(psd, TB_PSD_ROOT, true) &&
                       is_among_groups(psd, group);
        if (one_key) {
            continue;
        }
        if (count > most || (count == most && outer) || *chosen == NO_GROUP) {
            rival = outer ? 0 : most;
            most = count;
            *chosen = group;
        } else if (!outer && layer->parent != *chosen) {
            rival = tb_max_int(rival, count);
        }
    }
    if (*chosen == NO_GROUP) {
        return fail_with_groups(self, path, "no group of layers has that name");
    }
    return !wanted && rival > 2 && 2 * rival > most
               ? fail_with_groups(self, path, "more than one group may hold the masks")
               : TB_OK;
}

static tb_status add_layers(reader *self, const char *path) {
    job *work = self->work;
    const tb_psd *psd = &self->psd;
    int group = TB_PSD_ROOT;
    TB_TRY(choose_group(self, path, &group));
    /* Keys that are all clipped to one shape are keys still. Otherwise they paint on their base. */
    bool clipped = key_count(psd, group, false) < 3 && key_count(psd, group, true) > 3;
    for (int i = 0; i < psd->layer_count; i++) {
        const tb_psd_layer *layer = &psd->layers[i];
        bool key = is_key_of(psd, i, group) && layer->clipped == clipped;
        bool beside = group != TB_PSD_ROOT && i != group &&
                      layer->parent == psd->layers[group].parent && !self->request->group;
        const char *name = tb_arena_format(&work->arena, "%s, layer '%s'", path, layer->name);
        if (key) {
            TB_TRY(add_mask(self, name, layer->name));
            self->layers[self->files->count - 1] = i;
            self->files->masks[self->files->count - 1].bottom_layer = i == 0;
        } else if (beside && name) {
            mask_files_skip(work, name, "it is outside the masks' group");
        }
    }
    return TB_OK;
}

static tb_status add_document(reader *self, const char *path) {
    job *work = self->work;
    tb_span bytes = {0};
    TB_TRY(job_read(work, path, &work->arena, &bytes, &work->log));
    TB_TRY(tb_blame(&work->log, tb_psd_open(bytes, &work->arena, &self->psd, &work->log), path));
    return self->psd.layer_count > 0
               ? add_layers(self, path)
               : tb_fail(&work->log, TB_BAD_INPUT,
                         "%s: this document is flat; save it with a layer for each mask", path);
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
    return self->request->group
               ? tb_fail(&self->work->log, TB_BAD_USAGE,
                         "`layers` names a group in one PSD or PSB file; give that file alone")
               : TB_OK;
}

static tb_status reduce(reader *self, size_t index, tb_log *log) {
    tb_face_mask *mask = &self->files->masks[index];
    tb_image image = {0};
    if (self->psd.layer_count > 0) {
        TB_TRY(tb_blame(log, tb_psd_render(&self->psd, self->layers[index], &image, log),
                        self->request->inputs.items[0]));
    } else {
        tb_status read = job_read_image(self->work, mask->name, &image, log);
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

tb_status mask_files_read(job *work, const mask_request *request, mask_files *files) {
    *files = (mask_files){TB_NEW(&work->arena, tb_face_mask, MOST_FILES), 0};
    if (!files->masks) {
        return tb_out_of_memory(&work->log);
    }
    reader self = {work, request, .files = files};
    TB_TRY(add_inputs(&self));
    TB_TRY(tb_parallel_tasks((uint32_t)files->count, 1, reduce_first, &self, &work->log));
    for (size_t i = 0; i < files->count; i++) {
        self.grounds[i] = tb_face_mask_ground(files->masks, files->count, i);
    }
    return tb_parallel_tasks((uint32_t)files->count, 1, reduce_again, &self, &work->log);
}
