#include "jobs/check/origin.h"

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
        const char *candidate = tb_path_join(arena, folder, MANIFEST_NAME);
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

tb_status origin_find(job *work, asset *item) {
    const char *manifest = NULL;
    TB_TRY(find_manifest(work, item->path, &manifest));
    if (!manifest) {
        return TB_OK;
    }
    tb_log told = work->log;
    build_plan plan = {0};
    tb_status status = plan_read(work, manifest, &plan);
    status = status == TB_OK ? origin_in_plan(work, &plan, item) : status;
    plan_free(&plan);
    if (stops_the_check(status)) {
        return status;
    }
    work->log = told;
    return TB_OK;
}
