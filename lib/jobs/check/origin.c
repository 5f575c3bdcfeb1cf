#include "jobs/check/origin.h"

#include "conventions/project.h"
#include "jobs/check/fix.h"

#include <string.h>

tb_status origin_in_plan(job *work, const build_plan *plan, asset *item) {
    const char *key = plan_key(plan, &work->arena, item->path);
    if (!key) {
        return tb_out_of_memory(&work->log);
    }
    const build_step *step = plan_owner(plan, key);
    if (!step) {
        return TB_OK;
    }
    item->origin = (asset_origin){plan->path, step->name, step->command->name, step->values};
    return json_array_append(work->documents, step->values) == 0 ? TB_OK
                                                                 : tb_out_of_memory(&work->log);
}

/* `manifest` stays NULL if there is none. */
static tb_status find_manifest(job *work, const char *path, const char **manifest) {
    tb_arena *arena = &work->arena;
    const char *below = tb_path_resolve(arena, path);
    const char *folder = tb_path_folder(arena, below);
    while (folder && strcmp(folder, below) != 0) {
        const char *candidate = tb_path_join(arena, folder, TB_MANIFEST_NAME);
        if (candidate && tb_file_stat(candidate).kind == TB_REGULAR) {
            *manifest =
                tb_path_is_absolute(path) ? candidate : tb_path_relative(arena, ".", candidate);
            return *manifest ? TB_OK : tb_out_of_memory(&work->log);
        }
        below = folder;
        folder = tb_path_folder(arena, below);
    }
    return folder ? TB_OK : tb_out_of_memory(&work->log);
}

/* The manifest that was read last. Files side by side mostly have the same one. */
typedef struct nearby {
    const char *manifest;
    build_plan plan;
    bool readable;
} nearby;

static tb_status read_nearby(job *work, const char *manifest, nearby *self) {
    if (self->manifest && strcmp(self->manifest, manifest) == 0) {
        return TB_OK;
    }
    plan_free(&self->plan);
    tb_log told = work->log;
    tb_status status = plan_read(work, manifest, &self->plan);
    self->manifest = manifest;
    self->readable = status == TB_OK;
    if (tb_ends_the_run(status)) {
        return status;
    }
    work->log = told;
    return TB_OK;
}

static tb_status find_origin(job *work, nearby *last, asset *item) {
    const char *manifest = NULL;
    TB_TRY(find_manifest(work, item->path, &manifest));
    TB_TRY(manifest ? read_nearby(work, manifest, last) : TB_OK);
    return manifest && last->readable ? origin_in_plan(work, &last->plan, item) : TB_OK;
}

tb_status origins_find(job *work, asset *assets, size_t count) {
    nearby last = {0};
    tb_status status = TB_OK;
    for (asset *item = assets; status == TB_OK && item < assets + count; item++) {
        if (!item->origin.step && fixes_rewrite(item)) {
            status = find_origin(work, &last, item);
        }
    }
    plan_free(&last.plan);
    return status;
}
