#include "command.h"
#include "import/sidecar.h"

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

typedef struct batch {
    tb_output *outputs; /* those that change */
    tb_span *texts;
    size_t count;
    size_t right;
} batch;

static tb_status prepare(job *work, tb_engine engine, const asset *item, batch *files) {
    tb_import_needs needs = sidecar_needs(item);
    bool stated = item->tagged || item->hints.as != ASSET_UNSTATED;
    if (needs.wanted == 0 || !(stated || needs.model)) {
        tb_warn(&work->log, "%s is left alone, since no tag shows a bake in it; if it has one, %s",
                item->path, needs.model ? "pass --outline-target" : "pass --as");
        return TB_OK;
    }
    sidecar old;
    TB_TRY(sidecar_read(work, item->path, engine, &old));
    const char *identity = identity_of(&work->arena, item->path, engine);
    tb_buffer text = {0};
    tb_status status = identity
                           ? tb_import_write(&needs, engine, old.text, identity, &text, &work->log)
                           : tb_out_of_memory(&work->log);
    tb_span made = {text.data ? tb_arena_adopt(&work->arena, text.data) : NULL, text.size};
    TB_TRY(tb_blame(&work->log, status, old.path));
    if (!made.data) {
        return tb_out_of_memory(&work->log);
    }
    if (made.size == old.text.size && memcmp(made.data, old.text.data, made.size) == 0) {
        files->right++; /* writing it would only make the engine import the asset again */
        return TB_OK;
    }
    files->texts[files->count] = made;
    files->outputs[files->count] = (tb_output){old.path, &files->texts[files->count], 1};
    files->count++;
    return TB_OK;
}

static tb_status prepare_all(job *work, const settings *chosen, batch *files) {
    for (size_t i = 0; i < chosen->inputs.count; i++) {
        asset item = asset_of(chosen->inputs.items[i]);
        item.hints = chosen->hints;
        if (tb_path_has_extension(item.path, "meta") ||
            tb_path_has_extension(item.path, "import")) {
            continue; /* a pattern takes these in from its second run on */
        }
        tb_status status = asset_load(work, &item);
        status = status == TB_OK ? prepare(work, chosen->engine, &item, files) : status;
        asset_free(&item);
        TB_TRY(status);
    }
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    batch files = {TB_NEW(&work->arena, tb_output, chosen->inputs.count),
                   TB_NEW(&work->arena, tb_span, chosen->inputs.count)};
    if (!files.outputs || !files.texts) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY(prepare_all(work, chosen, &files));
    if (files.count + files.right == 0) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: no input is a baked texture or model; name one, or say what it is "
                       "with --as or --outline-target",
                       chosen->inputs.items[0]);
    }
    work->in_place = true;
    TB_TRY(job_write_all(work, files.outputs, files.count));
    job_set(work, "written", json_integer((json_int_t)files.count));
    job_set(work, "unchanged", json_integer((json_int_t)files.right));
    job_say(work, "Wrote %zu %s file%s; %zu needed no change.", files.count,
            tb_engine_suffix(chosen->engine), files.count == 1 ? "" : "s", files.right);
    return TB_OK;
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
