#include "base/parallel.h"
#include "jobs/check/sidecar.h"
#include "jobs/command.h"
#include "jobs/import_settings/guid.h"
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

/* One input, and what becomes of its side file. */
typedef struct entry {
    tb_import_needs needs; /* none are wanted for a file that is left alone */
    bool can_pack;
    sidecar old;
    tb_buffer text;
} entry;

typedef struct batch {
    job *work;
    const settings *chosen;
    entry *entries; /* one for each input */
} batch;

static bool is_side_file(const char *path) {
    return tb_path_has_extension(path, "meta") || tb_path_has_extension(path, "import");
}

static void note_needs(entry *self, tb_engine engine, const asset *item, tb_log *log) {
    tb_import_needs needs = sidecar_needs(item);
    bool is_known = item->tagged || item->hints.as != ASSET_UNSTATED || needs.model;
    if (needs.wanted == 0 || !is_known) {
        tb_warn(log, "%s is left alone, since no tag shows a bake in it; if it has one, %s",
                item->path, needs.model ? "pass `outline-target`" : "pass `as`");
        return;
    }
    if (engine == TB_GODOT && item->image.depth == TB_U16 && item->kind != ASSET_FACE) {
        tb_warn(log, "%s: Godot keeps 8 bits of a PNG; for more, bake it as an EXR", item->path);
    }
    self->needs = needs;
    self->can_pack = sidecar_can_pack(item);
}

/* Loading is the slow part, so each asset is loaded beside the others, by a job of its own. */
static tb_status learn_needs(void *context, tb_range range, tb_log *log) {
    const batch *all = context;
    asset item = asset_of(all->chosen->inputs.items[range.first]);
    if (is_side_file(item.path)) {
        return TB_OK; /* a pattern takes these in from its second run on */
    }
    job loading;
    job_start(&loading, NULL, all->work->folder);
    loading.observer = all->work->observer;
    item.hints = all->chosen->hints;
    tb_status status = asset_load(&loading, &item);
    tb_log_merge(log, &loading.log);
    if (status == TB_OK) {
        note_needs(&all->entries[range.first], all->chosen->engine, &item, log);
    }
    asset_free(&item);
    job_free(&loading);
    return status;
}

/* A fault that is left once the settings are mended lies in the bake. */
static tb_status refuse_unfit_bake(const entry *self, tb_engine engine, tb_log *log) {
    tb_buffer faults = {0};
    tb_status status =
        tb_import_audit(&self->needs, engine, tb_buffer_span(&self->text), &faults, log);
    if (status == TB_OK && faults.size > 0) {
        const tb_import_fault *fault = (const tb_import_fault *)faults.data;
        bool needs_floats = fault->need == TB_NEED_16_BITS && !self->can_pack;
        status = tb_fail(log, TB_BAD_INPUT, "%s: %s; %s", self->needs.path, fault->cause,
                         needs_floats ? SIDECAR_FLOATS_REMEDY : fault->remedy);
    }
    tb_buffer_free(&faults);
    return status;
}

static tb_status mend(job *work, tb_engine engine, guid_maker *guids, entry *self) {
    char guid[TB_GUID_DIGITS + 1] = "";
    TB_TRY(sidecar_read(work, self->needs.path, engine, &self->old));
    bool is_new = !self->old.exists || tb_trim(tb_skip_bom(self->old.text)).size == 0;
    if (engine == TB_UNITY && is_new) {
        TB_TRY(guid_make(guids, self->needs.path, guid, &work->log));
    }
    tb_status status =
        tb_import_write(&self->needs, engine, self->old.text, guid, &self->text, &work->log);
    TB_TRY(tb_blame(&work->log, status, self->old.path));
    return refuse_unfit_bake(self, engine, &work->log);
}

static bool is_unchanged(const entry *self) {
    return self->text.size == self->old.text.size &&
           memcmp(self->text.data, self->old.text.data, self->text.size) == 0;
}

/* Writing a file that is already right would only make the engine import its asset again. */
static tb_status write_changes(const batch *all, guid_maker *guids) {
    job *work = all->work;
    const settings *chosen = all->chosen;
    tb_output *outputs = TB_NEW(&work->arena, tb_output, chosen->inputs.count);
    tb_span *texts = TB_NEW(&work->arena, tb_span, chosen->inputs.count);
    if (!outputs || !texts) {
        return tb_out_of_memory(&work->log);
    }
    size_t changed = 0;
    size_t right = 0;
    for (entry *each = all->entries; each < all->entries + chosen->inputs.count; each++) {
        if (each->needs.wanted == 0) {
            continue;
        }
        TB_TRY(mend(work, chosen->engine, guids, each));
        if (is_unchanged(each)) {
            right++;
        } else {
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
            tb_engine_suffix(chosen->engine), tb_plural(changed), right);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    uint32_t count = (uint32_t)chosen->inputs.count;
    batch all = {work, chosen, TB_NEW(&work->arena, entry, count)};
    if (!all.entries) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY(tb_parallel_with_progress(count, 1, learn_needs, &all, &work->log));
    guid_maker guids = {0};
    tb_status status = write_changes(&all, &guids);
    guid_maker_free(&guids);
    for (uint32_t i = 0; i < count; i++) {
        tb_buffer_free(&all.entries[i].text);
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
