#include "jobs/command.h"
#include "jobs/import_settings/sidecar.h"
#include "jobs/job_output.h"

#include <string.h>

typedef struct settings {
    tb_strings inputs;
    tb_engine engine;
    asset_hints hints;
} settings;

static const option options[] = {
    {"input", OPTION_INPUTS, offsetof(settings, inputs), "FILE", "Baked textures and models",
     .positional = true, .required = true},
    {"engine", OPTION_CHOICE, offsetof(settings, engine), "NAME", "The engine that imports them",
     .required = true, .choices = tb_engine_name},
    {"as", OPTION_CHOICE, offsetof(settings, hints.as), "KIND", "What the textures are",
     "by their tags", .choices = asset_choice_name},
    {"outline-target", OPTION_CHOICE, offsetof(settings, hints.outline_target), "NAME",
     "How the models' outlines are stored", "by their tags", .choices = tb_outline_target_name},
    {0},
};

static void defaults(void *memory) {
    ((settings *)memory)->hints = asset_of(NULL).hints;
}

/* The nearest folder above `path` that holds `marker`, or NULL. An id is made only once, so the
 * job is not told of these looks, and a build does not come to depend on every folder above it. */
static const char *folder_with(tb_arena *arena, const char *path, const char *marker) {
    const char *folder = tb_path_folder(arena, path);
    for (; folder && strlen(folder) < strlen(path); folder = tb_path_folder(arena, path)) {
        const char *file = tb_path_join(arena, folder, marker);
        if (file && tb_file_stat(file).kind != TB_MISSING) {
            return folder;
        }
        path = folder;
    }
    return NULL;
}

/* An asset is known by its path in its project, so that every copy of the project gives it one id.
 * Several manifests may feed one game, so a manifest's folder counts with its name. */
static const char *identity_of(tb_arena *arena, const char *given, tb_engine engine) {
    const char *path = tb_path_resolve(arena, given);
    if (!path) {
        return NULL;
    }
    const char *root =
        folder_with(arena, path, engine == TB_UNITY ? "ProjectSettings" : "project.godot");
    root = root ? root : tb_path_folder(arena, folder_with(arena, path, "toonbake.json"));
    return root ? tb_path_relative(arena, root, path) : path;
}

/* One asset's part, done beside the others with a job of its own. */
typedef struct task {
    job work;
    tb_status status;
    sidecar old; /* its path is NULL for a file that needs nothing */
    tb_buffer text;
} task;

static tb_status prepare(task *self, tb_engine engine, const asset *item) {
    job *work = &self->work;
    tb_import_needs needs = sidecar_needs(item);
    bool stated = item->tagged || item->hints.as != ASSET_UNSTATED;
    if (needs.wanted == 0 || !(stated || needs.model)) {
        tb_warn(&work->log, "%s is left alone, since no tag shows a bake in it; if it has one, %s",
                item->path, needs.model ? "pass `outline-target`" : "pass `as`");
        return TB_OK;
    }
    if (engine == TB_GODOT && item->image.depth == TB_U16) {
        tb_warn(&work->log, "%s: Godot cuts a PNG to 8 bits; bake it as an .exr", item->path);
    }
    TB_TRY(sidecar_read(work, item->path, engine, &self->old));
    const char *identity = identity_of(&work->arena, item->path, engine);
    if (!identity) {
        return tb_out_of_memory(&work->log);
    }
    tb_status status =
        tb_import_write(&needs, engine, self->old.text, identity, &self->text, &work->log);
    return tb_blame(&work->log, status, self->old.path);
}

static tb_status perform(task *self, const settings *chosen, const char *path) {
    if (tb_path_has_extension(path, "meta") || tb_path_has_extension(path, "import")) {
        return TB_OK; /* a pattern takes these in from its second run on */
    }
    asset item = asset_of(path);
    item.hints = chosen->hints;
    tb_status status = asset_load(&self->work, &item);
    status = status == TB_OK ? prepare(self, chosen->engine, &item) : status;
    asset_free(&item);
    return status;
}

/* Writing a file that is already right would only make the engine import its asset again. */
static tb_status write_changes(job *work, const settings *chosen, const task *tasks) {
    tb_output *outputs = TB_NEW(&work->arena, tb_output, chosen->inputs.count);
    tb_span *texts = TB_NEW(&work->arena, tb_span, chosen->inputs.count);
    if (!outputs || !texts) {
        return tb_out_of_memory(&work->log);
    }
    size_t changed = 0;
    size_t right = 0;
    for (const task *each = tasks; each < tasks + chosen->inputs.count; each++) {
        tb_log_merge(&work->log, &each->work.log);
        TB_TRY(each->status);
        if (each->text.size > 0 && each->text.size == each->old.text.size &&
            memcmp(each->text.data, each->old.text.data, each->text.size) == 0) {
            right++;
        } else if (each->old.path) {
            texts[changed] = tb_buffer_span(&each->text);
            outputs[changed] = (tb_output){each->old.path, &texts[changed], 1};
            changed++;
        }
    }
    if (changed + right == 0) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: no input is a baked texture or model; name one, or say what it is "
                       "with `as` or `outline-target`",
                       chosen->inputs.items[0]);
    }
    work->in_place = true;
    TB_TRY(job_write_all(work, outputs, changed));
    job_set(work, "written", json_integer((json_int_t)changed));
    job_set(work, "unchanged", json_integer((json_int_t)right));
    job_say(work, "Wrote %zu %s file%s; %zu needed no change.", changed,
            tb_engine_suffix(chosen->engine), changed == 1 ? "" : "s", right);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    size_t count = chosen->inputs.count;
    task *tasks = TB_NEW(&work->arena, task, count);
    if (!tasks) {
        return tb_out_of_memory(&work->log);
    }
#pragma omp parallel for schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        job_start(&tasks[i].work, NULL, work->folder);
        tasks[i].work.observer = work->observer;
        tasks[i].status = perform(&tasks[i], chosen, chosen->inputs.items[i]);
    }
    tb_status status = write_changes(work, chosen, tasks);
    for (size_t i = 0; i < count; i++) {
        job_free(&tasks[i].work);
        tb_buffer_free(&tasks[i].text);
    }
    return status;
}

const command import_settings_command = {
    .name = "import-settings",
    .summary = "Write a Unity .meta or a Godot .import with the settings that each asset needs",
    .details = "The file goes beside the asset. In one that is there already, only the settings "
               "that would damage the bake change: its id and all else are kept.",
    .example = "import-settings out/face.png out/ramp.png out/skin.png --engine unity",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
