/* A fix changes a file in place, since that is the file that the engine reads, and keeps the old
 * one as a backup. A file that a build writes is never changed: the next build would undo that, so
 * the fix goes to its step. */
#include "jobs/check/fix.h"

#include "base/json_print.h"
#include "jobs/job_replace.h"
#include "jobs/picture_kinds.h"
#include "jobs/shell_line.h"

#include <string.h>

/* The options of one fix, while they are put together. */
typedef struct draft {
    job *work;
    const asset *item;
    json_t *options;
    bool failed; /* memory ran out */
} draft;

/* The remedy's own options come first and win. */
static void offer(draft *self, const char *key, json_t *value) {
    if (value && json_object_get(self->options, key)) {
        json_decref(value);
    } else {
        self->failed |= json_object_set_new(self->options, key, value) != 0;
    }
}

static void offer_text(draft *self, const char *key, const char *text) {
    if (text) {
        offer(self, key, json_string_nocheck(text));
    }
}

static void offer_texts(draft *self, const char *key, tb_strings texts) {
    json_t *list = texts.count > 0 ? json_array() : NULL;
    for (size_t i = 0; i < texts.count; i++) {
        self->failed |= json_array_append_new(list, json_string_nocheck(texts.items[i])) != 0;
    }
    if (texts.count > 0) {
        offer(self, key, list);
    }
}

static void read_remedy(draft *self, const char *words) {
    tb_arena *arena = &self->work->arena;
    for (const char *at = words; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        size_t key_length = strcspn(at, " =");
        const char *key = tb_arena_text(arena, at, key_length);
        bool is_flag = key_length == length;
        offer(self, key,
              is_flag ? json_true() : json_stringn(at + key_length + 1, length - key_length - 1));
        at += length;
    }
}

/* Passes on which parts the user chose, as far as the command has those options. */
static void offer_model_choice(draft *self, const char *name) {
    option_rows choosing;
    option_rows taken;
    options_flatten(model_choice_options, &choosing);
    options_flatten(command_named(name)->options, &taken);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(self->item->hints.values, key, value) {
        const char *nearest = NULL;
        const option *row = options_find(&choosing, key, &nearest);
        if (row && !json_is_null(value) && options_find(&taken, key, &nearest)) {
            offer(self, row->name, json_incref(value));
        }
    }
}

/* Each of these adds the files. It gives NULL, or else what to do by hand since no command can. */
typedef const char *completion(draft *self);

static const char *complete_image(draft *self) {
    if (!picture_is_lossless(self->item->path)) {
        return "This format cannot be rewritten without loss: use a copy saved as PNG, and check "
               "that.";
    }
    offer_text(self, "input", self->item->path);
    offer_text(self, "output", self->item->path);
    offer(self, "in-place", json_true());
    offer(self, "backup", json_true());
    return NULL;
}

static bool has_value(const json_t *options, const char *key, const char *text) {
    const char *value = json_string_value(json_object_get(options, key));
    return value && strcmp(value, text) == 0;
}

static const char *complete_face_refine(draft *self) {
    const asset *item = self->item;
    if (has_value(self->options, "depth", "16")) {
        json_object_del(self->options, "depth"); /* it is the default, and an EXR has better */
        if (tb_path_has_extension(item->path, "tga")) {
            return "A TGA holds only 8 bits: use a copy saved as PNG, and check that.";
        }
    }
    if (item->hints.face_target != ASSET_UNSTATED) {
        offer_text(self, "from", tb_face_target_name(item->hints.face_target));
    }
    return complete_image(self);
}

static const char *complete_face_bake(draft *self) {
    const asset *item = self->item;
    const asset_hints *hints = &item->hints;
    if (!item->tagged && hints->face_target == ASSET_UNSTATED) {
        return "Name the map's curve with `face-target`, and check again. If they still disagree, "
               "bake it again from these masks.";
    }
    offer_texts(self, "input", hints->masks);
    offer_text(self, "target", tb_face_target_name((int)item->face.target));
    offer_text(self, "angles", hints->masks_mean.angles);
    offer_text(self, "layers", hints->masks_mean.layers);
    if (hints->masks_mean.invert) {
        offer(self, "invert", json_true());
    }
    if (hints->masks_mean.light_side != TB_SIDE_UNSTATED) {
        offer_text(self, "light-side", mask_side_name((int)hints->masks_mean.light_side));
    }
    if (hints->mesh) {
        offer_text(self, "mesh", hints->mesh);
        offer_model_choice(self, "face bake");
    }
    offer_text(self, "into", item->path); /* which keeps its size and its other channels */
    return complete_image(self);
}

static const char *complete_outline(draft *self) {
    const asset *item = self->item;
    if (!item->rebake) {
        return "A bake would overwrite data that this model uses. Export it as FBX or glTF with a "
               "free UV set, and check that.";
    }
    /* A remedy that names a target moves the bake, so the present store must not be kept. */
    bool moves = json_object_get(self->options, "target") != NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(item->rebake, key, value) {
        bool places =
            strcmp(key, "store") == 0 || strcmp(key, "space") == 0 || strcmp(key, "channels") == 0;
        if (!moves || !places) {
            offer(self, key, json_incref(value));
        }
    }
    offer_text(self, "input", item->path);
    offer_model_choice(self, "outline");
    offer(self, "in-place", json_true());
    offer(self, "backup", json_true());
    return NULL;
}

static const char *complete_import_settings(draft *self) {
    const asset *item = self->item;
    offer_text(self, "input", item->path);
    if (item->kind == ASSET_MODEL && item->hints.outline_target != ASSET_UNSTATED) {
        offer_text(self, "outline-target", tb_outline_target_name(item->hints.outline_target));
    } else if (item->kind != ASSET_MODEL && !item->tagged) {
        offer_text(self, "as", asset_kind_name((int)item->kind));
    }
    return NULL;
}

static const char *complete_build(draft *self) {
    offer_text(self, "input", self->item->origin.manifest);
    offer_text(self, "only", self->item->origin.step);
    return NULL;
}

static const struct mender {
    const char *command;
    completion *complete;
    bool rewrites; /* the asset itself */
} menders[] = {
    {"build", complete_build},
    {"import-settings", complete_import_settings},
    {"face bake", complete_face_bake, true},
    {"face refine", complete_face_refine, true},
    {"outline", complete_outline, true},
    {NULL, complete_image, true}, /* any other command takes an image and gives an image */
};

static const struct mender *mender_of(const char *name) {
    const struct mender *row = menders;
    while (row->command && strcmp(row->command, name) != 0) {
        row++;
    }
    return row;
}

/* What an option of a remedy is called in the step that makes such a file from its sources. */
static const struct {
    const char *remedy;
    const char *option;
    const char *step;
    const char *key;
    const char *value; /* or NULL for the remedy's own */
} step_keys[] = {
    {"face refine", "depth", "face bake", "depth"},
    {"face refine", "depth", "face draw", "depth"},
    {"face refine", "ends", "face bake", "ends"},
    {"face refine", "target", "face bake", "target"},
    {"face refine", "target", "face draw", "target"},
    {"face refine", "invert", "face bake", "invert"},
    {"face refine", "mirror", "face bake", "light-side", "left"},
    {"ramp relayout", "height", "ramp build", "height"},
    {"ramp relayout", "height", "ramp restore", "height"},
};

static bool step_has(const asset_origin *origin, const char *key, json_t *value) {
    json_t *present = json_object_get(origin->values, key);
    double number = 0;
    bool same_number = json_is_number(present) && json_is_string(value) &&
                       tb_text_to_number(json_string_value(value), &number) &&
                       number == json_number_value(present);
    return same_number || json_equal(present, value);
}

/* Turns the remedy's options into those that the step lacks. */
static void translate_for_step(draft *self, const char *remedy) {
    const asset_origin *origin = &self->item->origin;
    json_t *wanted = self->options;
    self->options = strcmp(remedy, origin->command) == 0 ? json_copy(wanted) : json_object();
    for (size_t i = 0; i < TB_COUNT(step_keys); i++) {
        json_t *value = json_object_get(wanted, step_keys[i].option);
        if (value && strcmp(step_keys[i].remedy, remedy) == 0 &&
            strcmp(step_keys[i].step, origin->command) == 0) {
            offer(self, step_keys[i].key,
                  step_keys[i].value ? json_string(step_keys[i].value) : json_incref(value));
        }
    }
    const char *key = NULL;
    json_t *value = NULL;
    void *next = NULL;
    json_object_foreach_safe(self->options, next, key, value) {
        if (step_has(origin, key, value)) {
            json_object_del(self->options, key);
        }
    }
    self->failed |= json_array_append(self->work->documents, self->options) != 0;
    json_decref(self->options);
}

static const char *tell_step_options(job *work, const asset_origin *origin, json_t *options) {
    tb_buffer text = {0};
    tb_buffer_print_json(&text, options, JSON_EMBED);
    const char *keys = tb_buffer_into_text(&text, &work->arena);
    return keys ? tb_arena_format(&work->arena, "In %s, set %s in step '%s', and build again.",
                                  origin->manifest, keys, origin->step)
                : NULL;
}

static void make_command(draft *self, const char *name, fix *made) {
    tb_arena *arena = &self->work->arena;
    const char *obstacle = mender_of(name)->complete(self);
    if (obstacle) {
        made->text = obstacle;
        return;
    }
    made->command = command_named(name);
    made->options = self->options;
    made->words = shell_words(made->command, made->options);
    self->failed |= json_array_append_new(self->work->documents, made->words) != 0;
    tb_buffer line = {0};
    shell_line(made->words, &line);
    made->text = tb_buffer_into_text(&line, arena);
}

static void make_for_step(draft *self, const tb_finding *finding, fix *made) {
    const asset_origin *origin = &self->item->origin;
    if (finding->code == TB_CODE_FACE_MASK_MISMATCH) { /* the masks have changed since the build */
        make_command(self, "build", made);
        return;
    }
    translate_for_step(self, finding->remedy.command);
    if (json_object_size(self->options) > 0) {
        made->step_options = self->options;
        made->text = tell_step_options(self->work, origin, self->options);
    } else {
        made->text = tb_arena_format(
            &self->work->arena,
            "%s Do that in the sources of step '%s' in %s, since a build replaces this file.",
            made->advice, origin->step, origin->manifest);
    }
}

static bool rewrites(const tb_finding *finding) {
    return finding->remedy.command && mender_of(finding->remedy.command)->rewrites;
}

/* A build keeps an output that was edited by hand, but not one that its step works on in place. */
static tb_status build_would_replace(job *work, const asset *item, bool *replaces) {
    *replaces = json_is_true(json_object_get(item->origin.values, "in-place"));
    return item->origin.step && !*replaces ? job_is_own_output(work, item->path, NULL, replaces)
                                           : TB_OK;
}

static tb_status make(job *work, const asset *item, const tb_finding *finding, fix *made) {
    const tb_remedy *remedy = &finding->remedy;
    *made = (fix){remedy->advice, remedy->advice};
    if (!remedy->command) {
        return TB_OK;
    }
    draft self = {work, item, json_object()};
    if (json_array_append_new(work->documents, self.options) != 0) {
        return tb_out_of_memory(&work->log);
    }
    read_remedy(&self, remedy->options);
    bool is_built = false;
    TB_TRY(rewrites(finding) ? build_would_replace(work, item, &is_built) : TB_OK);
    if (is_built) {
        make_for_step(&self, finding, made);
    } else {
        make_command(&self, remedy->command, made);
    }
    return self.failed || !made->text ? tb_out_of_memory(&work->log) : TB_OK;
}

bool fixes_rewrite(const asset *item) {
    bool any = false;
    for (size_t i = 0; i < item->findings.count; i++) {
        any = any || rewrites(&item->findings.items[i]);
    }
    return any;
}

tb_status fixes_make(job *work, asset *item) {
    item->fixes = TB_NEW(&work->arena, fix, item->findings.count);
    if (!item->fixes) {
        return tb_out_of_memory(&work->log);
    }
    for (size_t i = 0; i < item->findings.count; i++) {
        TB_TRY(make(work, item, &item->findings.items[i], &item->fixes[i]));
    }
    return TB_OK;
}

/* A new copy of options or words, whose strings are all UTF-8. NULL gives a JSON null. */
static json_t *as_utf8(json_t *value) {
    if (json_is_string(value)) {
        return job_json_text(json_string_value(value));
    }
    json_t *copy = value ? json_copy(value) : json_null();
    const char *key = NULL;
    size_t index = 0;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        json_object_set_new(copy, key, as_utf8(member));
    }
    json_array_foreach(value, index, member) {
        json_array_set_new(copy, index, as_utf8(member));
    }
    return copy;
}

void fix_describe(const fix *self, const asset_origin *origin, json_t *finding) {
    json_t *step =
        self->step_options
            ? json_pack("{s:o, s:o, s:O}", "manifest", job_json_text(origin->manifest), "name",
                        job_json_text(origin->step), "options", self->step_options)
            : json_null();
    json_object_update_new(finding, json_pack("{s:o, s:s, s:o, s:s?, s:o, s:o}", "fix",
                                              job_json_text(self->text), "advice", self->advice,
                                              "words", as_utf8(self->words), "command",
                                              self->command ? self->command->name : NULL, "options",
                                              as_utf8(self->options), "step", step));
}
