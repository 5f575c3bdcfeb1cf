/* From the paths that `check` is given to its list of assets. */
#include "base/session.h"
#include "conventions/project.h"
#include "jobs/check/inspection.h"

#include <string.h>

asset *inspection_add(inspection *self, const char *path) {
    asset *item = path ? tb_buffer_extend(&self->storage, sizeof *item) : NULL;
    if (item) {
        *item = asset_of(path);
        self->assets = (asset *)self->storage.data;
        self->count++;
    }
    return item;
}

static tb_status add_file(job *work, const char *path, const asset_hints *hints, inspection *self) {
    asset *item = inspection_add(self, path);
    if (!item) {
        return tb_out_of_memory(&work->log);
    }
    item->hints = *hints;
    item->hints.values = work->given;
    return TB_OK;
}

/* A folder, and those that lead to it. */
typedef struct trail {
    const char *path;
    tb_file_info info;
    const struct trail *parent;
    int depth;
} trail;

static bool leads_back(const trail *folder) {
    for (const trail *above = folder->parent; above; above = above->parent) {
        if (tb_file_same(&above->info, &folder->info)) {
            return true;
        }
    }
    return folder->depth > TB_MAX_NESTING;
}

static tb_status add_tree(job *work, const trail *folder, const asset_hints *hints,
                          inspection *self) {
    const char *manifest = tb_path_join(&work->arena, folder->path, TB_MANIFEST_NAME);
    if (manifest && job_stat(work, manifest).kind == TB_REGULAR) {
        return inspection_add_manifest(work, manifest, self);
    }
    tb_strings paths = {0};
    TB_TRY(job_list_folder(work, folder->path, &paths));
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        TB_TRY(tb_carry_on(&work->log));
        if (tb_path_is_hidden(path)) {
            continue;
        }
        /* The listing is the input here. What is an asset becomes one too, when it is read. */
        trail below = {path, tb_file_stat(path), folder, folder->depth + 1};
        if (below.info.kind == TB_FOLDER) {
            TB_TRY(leads_back(&below) ? TB_OK : add_tree(work, &below, hints, self));
        } else if (asset_path_is_readable(path)) {
            TB_TRY(add_file(work, path, hints, self));
        }
    }
    return TB_OK;
}

static tb_status add_folder(job *work, const trail *folder, asset_hints hints, inspection *self) {
    size_t assets_before = self->count;
    size_t projects_before = self->projects.size;
    hints.in_folder = true;
    TB_TRY(add_tree(work, folder, &hints, self));
    if (self->count == assets_before && self->projects.size == projects_before) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: the folder has no " TB_MANIFEST_NAME ", image or model; name the files",
                       folder->path);
    }
    return TB_OK;
}

/* What a wildcard takes in beside the assets: settings, reports and backups. */
static bool is_companion(const char *path) {
    return tb_path_has_extension(path, "meta") || tb_path_has_extension(path, "import") ||
           tb_path_has_extension(path, "html") || strchr(tb_path_extension(path), '~');
}

tb_status inspection_gather(job *work, const inspection_settings *settings, inspection *self) {
    for (size_t i = 0; i < settings->inputs.count; i++) {
        trail given = {settings->inputs.items[i], tb_file_stat(settings->inputs.items[i])};
        if (tb_path_has_extension(given.path, "json")) {
            TB_TRY(inspection_add_manifest(work, given.path, self));
        } else if (given.info.kind == TB_FOLDER) {
            TB_TRY(add_folder(work, &given, settings->hints, self));
        } else if (!is_companion(given.path)) {
            TB_TRY(add_file(work, given.path, &settings->hints, self));
        }
    }
    if (self->count == 0 && !self->manifest) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: this is no asset; name the image or model that it goes with",
                       settings->inputs.items[0]);
    }
    return TB_OK;
}
