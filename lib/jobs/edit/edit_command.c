#include "jobs/command.h"
#include "jobs/edit/json_splice.h"
#include "jobs/json_text.h"

#include <string.h>

typedef struct settings {
    const char *input;
    tb_strings set;
    tb_strings unset;
    json_t *changes;
    const char *text;
    const char *was;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "FILE.json", "A manifest, a spec or a rig",
     .positional = true, .required = true},
    {"set", OPTION_TEXTS, offsetof(settings, set), "PLACE=VALUE",
     "Give a place, such as /steps/0/size, a JSON value or a word; may repeat"},
    {"unset", OPTION_TEXTS, offsetof(settings, unset), "PLACE", "Remove a value; may repeat"},
    {"changes", OPTION_JSON, offsetof(settings, changes), "LIST",
     "For an editor: objects with the place \"at\", its \"value\" or none to remove it, "
     "\"insert\" to add to a list, and \"was\", which must be there now, or null for nothing"},
    {"text", OPTION_TEXT, offsetof(settings, text), "JSON", "For an editor: the whole new file"},
    {"was", OPTION_TEXT, offsetof(settings, was), "JSON",
     "With that, the whole file as it must be now", "there must be no such file"},
    {0},
};

/* The file as the changes so far have left it. */
typedef struct draft {
    job *work;
    tb_span text;
    json_t *value; /* the job's */
} draft;

static tb_status take_text(draft *self, tb_span text) {
    job *work = self->work;
    const char *copy = tb_arena_text(&work->arena, text.data, text.size);
    if (!copy) {
        return tb_out_of_memory(&work->log);
    }
    self->text = (tb_span){(const uint8_t *)copy, text.size};
    TB_TRY(json_text_parse(self->text, &self->value, &work->log));
    return json_array_append_new(work->documents, self->value) == 0 ? TB_OK
                                                                    : tb_out_of_memory(&work->log);
}

/* Unlike json_equal, it takes 1 and 1.0 for the same, and null for nothing. */
static bool is_same(json_t *a, json_t *b) {
    if (json_is_number(a) && json_is_number(b)) {
        return json_number_value(a) == json_number_value(b);
    }
    bool lists = json_is_array(a) && json_is_array(b);
    bool objects = json_is_object(a) && json_is_object(b);
    if (!lists && !objects) {
        return json_equal(a ? a : json_null(), b ? b : json_null());
    }
    bool same =
        json_array_size(a) == json_array_size(b) && json_object_size(a) == json_object_size(b);
    for (size_t i = 0; same && i < json_array_size(a); i++) {
        same = is_same(json_array_get(a, i), json_array_get(b, i));
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(a, key, value) {
        same = same && is_same(value, json_object_get(b, key));
    }
    return same;
}

static tb_status refuse_clash(job *work) {
    job_set(work, "clash", json_true());
    return tb_fail(&work->log, TB_BAD_INPUT,
                   "it was changed elsewhere, and is kept; read it again");
}

static tb_status splice(draft *self, const char *place, json_splice change, json_t *was) {
    job *work = self->work;
    TB_TRY(json_pointer_keys(place, &work->arena, &change.keys, &work->log));
    if (change.keys.count == 0) {
        return tb_fail(&work->log, TB_BAD_USAGE, "name a place, such as /preview/light");
    }
    json_t *now = json_value_at(self->value, change.keys);
    if (now && change.value && !change.inserts && is_same(now, change.value)) {
        return TB_OK;
    }
    TB_TRY(was && !is_same(now, was) ? refuse_clash(work) : TB_OK);
    tb_buffer text = {0};
    tb_status status = json_splice_apply(self->text, &change, &text, &work->log);
    status = status == TB_OK ? take_text(self, tb_buffer_span(&text)) : status;
    tb_buffer_free(&text);
    return status;
}

static tb_status apply_set(draft *self, const char *setting) {
    job *work = self->work;
    const char *sign = strchr(setting, '=');
    if (!sign) {
        return tb_fail(&work->log, TB_BAD_USAGE, "`set` takes PLACE=VALUE");
    }
    const char *place = tb_arena_text(&work->arena, setting, (size_t)(sign - setting));
    if (!place) {
        return tb_out_of_memory(&work->log);
    }
    json_t *value = json_loads(sign + 1, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, NULL);
    bool is_word = !value && !strpbrk(sign + 1, "[{\"");
    value = is_word ? json_string(sign + 1) : value;
    tb_status status =
        value ? splice(self, place, (json_splice){.value = value}, NULL)
              : tb_fail(&work->log, TB_BAD_USAGE, "the value is not JSON; check its quotes");
    json_decref(value);
    return status;
}

static tb_status apply_change(draft *self, json_t *given) {
    json_splice change = {0};
    const char *place = NULL;
    json_t *was = NULL;
    int inserts = 0;
    json_error_t error;
    if (json_unpack_ex(given, &error, JSON_STRICT, "{s:s, s?o, s?o, s?b}", "at", &place, "value",
                       &change.value, "was", &was, "insert", &inserts) != 0) {
        return tb_fail(&self->work->log, TB_BAD_USAGE, "`changes`: %s", error.text);
    }
    change.inserts = inserts;
    return tb_blame(&self->work->log, splice(self, place, change, was), place);
}

static tb_status apply_all(draft *self, const settings *chosen, tb_span before) {
    tb_log *log = &self->work->log;
    if (chosen->text) {
        bool as_expected = strcmp((const char *)before.data, chosen->was ? chosen->was : "") == 0;
        TB_TRY(as_expected ? TB_OK : refuse_clash(self->work));
    }
    TB_TRY(take_text(self, chosen->text ? tb_span_of(chosen->text) : before));
    for (size_t i = 0; i < chosen->unset.count; i++) {
        const char *place = chosen->unset.items[i];
        TB_TRY(tb_blame(log, splice(self, place, (json_splice){0}, NULL), place));
    }
    for (size_t i = 0; i < chosen->set.count; i++) {
        TB_TRY(tb_blame(log, apply_set(self, chosen->set.items[i]), chosen->set.items[i]));
    }
    for (size_t i = 0; i < json_count(chosen->changes); i++) {
        TB_TRY(apply_change(self, json_item(chosen->changes, i)));
    }
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    const char *path = chosen->input;
    if (!tb_path_has_extension(path, "json")) {
        return tb_fail(&work->log, TB_BAD_USAGE, "%s: only a .json file can be edited", path);
    }
    tb_file_info info = job_stat(work, path);
    tb_span before = tb_span_of("");
    bool is_new = info.kind == TB_MISSING && chosen->text;
    TB_TRY(is_new ? TB_OK : job_read(work, path, &work->arena, &before, &work->log));
    draft edited = {work};
    TB_TRY(tb_blame(&work->log, apply_all(&edited, chosen, before), path));
    const char *after = (const char *)edited.text.data;
    if (strcmp(after, (const char *)before.data) != 0) {
        /* The file stays the user's own, so it gets no seal and the replace rule has no say. */
        TB_TRY(tb_file_write_all(&(tb_output){path, &edited.text, 1, &info}, 1, &work->log));
        job_set(work, "before", job_json_text((const char *)before.data));
        job_say(work, "Changed %s.", path);
    }
    job_set(work, "text", job_json_text(after));
    return TB_OK;
}

const command edit_command = {
    .name = "edit",
    .summary = "Change values in a manifest, a spec or a rig, and keep the rest as it was typed",
    .details = "A place is a JSON Pointer: keys and list positions between slashes, with - for a "
               "new last item. Order, layout and comments stay. Either all changes are made, or "
               "none.",
    .example = "edit toonbake.json --set /preview/shadows=true",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
