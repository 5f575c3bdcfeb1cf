/* Checks and writes an engine's file of settings, in one walk over its importer's rules. */
#include "formats/engine/importers.h"

#include "base/file.h"

#include <limits.h>
#include <string.h>

#define WORD_SIZE 96
#define DEFAULT_PLATFORM "DefaultTexturePlatform"
#define PLATFORM_START                                                                             \
    "serializedVersion=3 buildTarget=" DEFAULT_PLATFORM " maxTextureSize=2048 textureFormat=-1 "   \
    "textureCompression=1 overridden=0"
#define UNITY_LEAST_MAX_SIZE 32
#define GLTFAST_SCRIPT_GUID "715df9372183c47e389bb6e19fbc3b52"

typedef struct walk {
    const tb_import_needs *needs;
    tb_buffer *faults; /* NULL to mend the text instead */
    tb_settings_text text;
    const tb_importer *importer;
} walk;

/* Takes the next word off a list. */
static bool next_word(const char **words, char word[WORD_SIZE]) {
    size_t size = *words ? strcspn(*words, " ") : 0;
    tb_format(word, WORD_SIZE, "%.*s", (int)size, size > 0 ? *words : "");
    if (size > 0) {
        *words += size + ((*words)[size] == ' ');
    }
    return size > 0;
}

static void set_all(walk *self, tb_setting *block, const char *pairs) {
    char pair[WORD_SIZE];
    while (next_word(&pairs, pair)) {
        size_t key_size = strcspn(pair, "=");
        pair[key_size] = '\0';
        tb_setting_set(&self->text, block, pair, pair + key_size + 1);
    }
}

/* A setting's value as a whole number, or -1. */
static int number_in(const tb_setting *line) {
    double number = 0;
    const char *text = line ? (const char *)line->value.data : NULL;
    bool is_number = text && tb_parse_number(text, text + line->value.size, &number);
    return is_number && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

static bool format_meets(tb_import_need need, int format, unsigned in_use) {
    unsigned kept = tb_unity_format_channels(format);
    bool is_whole = kept != 0;
    return need == TB_NEED_EXACT ? is_whole : !is_whole || (in_use & ~kept) == 0;
}

static bool is_right_single_channel(int type, tb_setting *block, unsigned in_use) {
    enum { SINGLE_CHANNEL = 10, RED = 1, ALPHA = 8 };
    bool keeps_red = tb_setting_is(tb_setting_find(block, "singleChannelComponent"), "1");
    return type == SINGLE_CHANNEL && in_use == (keeps_red ? RED : ALPHA);
}

static bool swizzle_keeps(int swizzle, const tb_import_needs *needs) {
    const unsigned channel_count = 4;
    unsigned kept = 0;
    for (unsigned place = 0; place < channel_count; place++) {
        unsigned source = (unsigned)swizzle >> CHAR_BIT * place & UCHAR_MAX;
        kept |= source == place || (needs->any_order && source < channel_count) ? 1U << source : 0;
    }
    return (needs->channels & ~kept) == 0;
}

static bool is_met(const tb_import_needs *needs, const tb_import_rule *rule,
                   const tb_setting *line) {
    char word[WORD_SIZE];
    for (const char *words = rule->right; next_word(&words, word);) {
        if (tb_setting_is(line, word)) {
            return true;
        }
    }
    switch (rule->form) {
    case TB_RULE_LIMIT:
        return number_in(line) >= needs->side;
    case TB_RULE_FORMAT:
        return format_meets(rule->need, number_in(line), needs->channels);
    case TB_RULE_TYPE:
        return is_right_single_channel(number_in(line), line->parent, needs->channels);
    case TB_RULE_SWIZZLE:
        return swizzle_keeps(number_in(line), needs);
    default:
        return false;
    }
}

static bool applies(walk *self, const tb_import_rule *rule, tb_setting *block) {
    switch (rule->form) {
    case TB_RULE_PER_AXIS:
        return !tb_setting_find(block, TB_OLD_WRAP_KEY);
    case TB_RULE_AUTOMATIC:
        return number_in(tb_setting_find(block, "textureFormat")) < 0;
    case TB_RULE_UNTRIED:
        return !tb_setting_find(&self->text.root, "remap.path");
    default:
        return true;
    }
}

static void mend(walk *self, const tb_import_rule *rule, tb_setting *block) {
    char value[WORD_SIZE];
    const char *words = rule->right;
    if (!next_word(&words, value)) {
        int limit = UNITY_LEAST_MAX_SIZE;
        while (limit < self->needs->side) {
            limit *= 2;
        }
        tb_format(value, sizeof value, "%d", limit);
    }
    tb_setting_set(&self->text, block, rule->key, value);
}

static void add_fault(const walk *self, const tb_import_rule *rule, const tb_setting *line,
                      const tb_setting *platform) {
    const char *dot = strrchr(rule->key, '.');
    char place[WORD_SIZE] = "by default";
    char target[WORD_SIZE] = "";
    if (line->number > 0) {
        tb_format(place, sizeof place, "on line %d", line->number);
    }
    if (platform && !tb_setting_is(platform, DEFAULT_PLATFORM)) {
        tb_format(target, sizeof target, " for %.*s", (int)platform->value.size,
                  (const char *)platform->value.data);
    }
    tb_import_fault fault = {rule->need};
    tb_format(fault.cause, sizeof fault.cause, "its %s file has %s %.*s %s",
              tb_engine_suffix(self->text.engine), dot ? dot + 1 : rule->key, (int)line->value.size,
              (const char *)line->value.data, place);
    tb_format(fault.remedy, sizeof fault.remedy, "%s%s", rule->remedy, target);
    tb_buffer_append(self->faults, &fault, sizeof fault);
}

static void follow_rules(walk *self, const tb_import_rule *rules, tb_setting *block) {
    unsigned wanted = self->needs->wanted & ~(self->faults ? self->needs->harmless : 0);
    const char *last_remedy = ""; /* the wraps of both axes are one fault */
    for (const tb_import_rule *rule = rules; rule->key; rule++) {
        const tb_setting absent = {.value = tb_span_of(rule->absent)};
        const tb_setting *line = tb_setting_find(block, rule->key);
        line = line ? line : &absent;
        if (!(wanted & rule->need) || !applies(self, rule, block) ||
            is_met(self->needs, rule, line)) {
            continue;
        }
        if (!self->faults) {
            mend(self, rule, block);
        } else if (strcmp(last_remedy, rule->remedy) != 0) {
            add_fault(self, rule, line, tb_setting_find(block, "buildTarget"));
            last_remedy = rule->remedy;
        }
    }
}

/* The block with this key. One that is missing is added if the text is being mended. */
static tb_setting *block_at(walk *self, tb_setting *parent, const char *key) {
    tb_setting *block = tb_setting_find(parent, key);
    return block || self->faults ? block : tb_setting_add(&self->text, parent, tb_span_of(key));
}

static void follow_platforms(walk *self, tb_setting *block) {
    const tb_import_rule *rules = self->importer->platform_rules;
    const tb_span dash = tb_span_of("-");
    tb_setting *list = block_at(self, block, "platformSettings");
    bool has_default = false;
    for (tb_setting *item = list; (item = tb_setting_next(list, item, dash));) {
        bool is_default = tb_setting_is(tb_setting_find(item, "buildTarget"), DEFAULT_PLATFORM);
        has_default = has_default || is_default;
        if (is_default || tb_setting_is(tb_setting_find(item, "overridden"), "1")) {
            follow_rules(self, rules, item);
        }
    }
    if (!has_default) {
        tb_setting *item = self->faults ? NULL : tb_setting_add(&self->text, list, dash);
        set_all(self, item, PLATFORM_START);
        follow_rules(self, rules, item);
    }
}

static bool takes(const tb_importer *importer, const char *path) {
    char extension[WORD_SIZE];
    for (const char *words = importer->extensions; next_word(&words, extension);) {
        if (tb_path_has_extension(path, extension)) {
            return true;
        }
    }
    return false;
}

/* The line that names an importer, ours or not, or NULL. */
static const tb_setting *named_importer(tb_settings_text *text) {
    const char ending[] = "Importer";
    const size_t size = sizeof ending - 1;
    for (const tb_setting *line = text->root.next; line; line = line->next) {
        if (line->parent == &text->root && line->key.size > size &&
            memcmp(line->key.data + line->key.size - size, ending, size) == 0) {
            return line;
        }
    }
    return tb_setting_find(&text->root, "remap.importer");
}

static tb_status choose_importer(walk *self, tb_log *log) {
    tb_setting *root = &self->text.root;
    const tb_setting *named = named_importer(&self->text);
    for (const tb_importer *row = tb_importers; row->name; row++) {
        bool meant = named ? tb_setting_find(root, row->name) || tb_setting_is(named, row->name)
                           : takes(row, self->needs->path);
        if (meant && row->engine == self->text.engine && row->model == self->needs->model) {
            self->importer = row;
            return TB_OK;
        }
    }
    if (!named) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "the engine does not import .%s files; use PNG, TGA or EXR, or GLB or FBX",
                       tb_path_extension(self->needs->path));
    }
    return tb_fail(log, TB_UNSUPPORTED,
                   "line %d names an importer that is not for a %s; choose the usual one in the "
                   "editor",
                   named->number, self->needs->model ? "model" : "texture");
}

/* A damaged id is never replaced, since scenes and materials refer to the asset by it. */
static tb_status check_form(tb_settings_text *text, tb_log *log) {
    tb_setting *root = &text->root;
    const tb_setting *guid = tb_setting_find(root, "guid");
    if (root->last == root) {
        return TB_OK;
    }
    if (text->engine == TB_UNITY && (!guid || guid->value.size < TB_GUID_DIGITS)) {
        return tb_fail(log, TB_BAD_INPUT, "it has no whole guid; restore it, or delete it");
    }
    if (text->engine == TB_GODOT && !tb_setting_find(root, "remap.importer")) {
        return tb_fail(log, TB_BAD_INPUT,
                       "it has no importer in [remap]; restore it, or delete it");
    }
    if (tb_setting_is(tb_setting_find(root, "remap.type"), "StreamTexture")) {
        return tb_fail(log, TB_UNSUPPORTED, "it is Godot 3's; open the project in Godot 4 first");
    }
    return TB_OK;
}

static tb_status open_text(walk *self, tb_engine engine, tb_span text, tb_log *log) {
    TB_TRY(tb_settings_parse(engine, text, &self->text, log));
    TB_TRY(check_form(&self->text, log));
    return choose_importer(self, log);
}

static const char *settings_key(const tb_importer *importer) {
    return importer->engine == TB_UNITY ? importer->name : "params";
}

static void follow(walk *self) {
    tb_setting *block = tb_setting_find(&self->text.root, settings_key(self->importer));
    if (!block && self->importer->engine == TB_GODOT) {
        block = block_at(self, &self->text.root, settings_key(self->importer));
    }
    follow_rules(self, self->importer->rules, block);
    if (self->importer->platform_rules) {
        follow_platforms(self, block);
    }
}

static bool names_gltfast(const tb_setting *script) {
    char reference[2 * WORD_SIZE];
    tb_format(reference, sizeof reference, "%.*s", (int)script->value.size,
              (const char *)script->value.data);
    return strstr(reference, GLTFAST_SCRIPT_GUID) != NULL;
}

/* Adds the faults that lie in the importer itself, whatever its settings. */
static void audit_importer(walk *self) {
    const tb_setting *script = tb_setting_find(&self->text.root, "ScriptedImporter.script");
    tb_import_fault fault = {0};
    if (self->text.engine == TB_GODOT) {
        fault = (tb_import_fault){TB_NEED_16_BITS, "Godot keeps only 8 of its 16 bits",
                                  "bake it with `depth` packed, or as an EXR"};
    } else if (script && names_gltfast(script)) {
        fault = (tb_import_fault){TB_NEED_NOT_GLTFAST,
                                  "its .meta file names glTFast, which turns tangents",
                                  "bake it with `target` gltfast, or import it with UnityGLTF"};
    } else if (script) {
        fault = (tb_import_fault){
            TB_NEED_GLTFAST, "it was baked for glTFast, but its .meta file names another plug-in",
            "bake it with `target` liltoon"};
    }
    if (self->needs->wanted & fault.need) {
        tb_buffer_append(self->faults, &fault, sizeof fault);
    }
}

tb_status tb_import_audit(const tb_import_needs *needs, tb_engine engine, tb_span text,
                          tb_buffer *faults, tb_log *log) {
    walk self = {needs, faults};
    tb_status status = open_text(&self, engine, text, log);
    if (status == TB_OK) {
        follow(&self);
        audit_importer(&self);
        status = faults->failed ? tb_out_of_memory(log) : TB_OK;
    }
    tb_arena_free(&self.text.arena);
    return status;
}

/* Gives a new file its first lines. Godot adds an id of its own when it imports the asset. */
static void fill_in(walk *self, const char *guid) {
    tb_setting *root = &self->text.root;
    bool is_new = root->last == root;
    if (self->text.engine == TB_GODOT) {
        set_all(self, root, is_new ? self->importer->start : "");
        return;
    }
    if (is_new) {
        tb_setting_set(&self->text, root, "fileFormatVersion", "2");
        tb_setting_set(&self->text, root, "guid", guid);
    }
    if (!named_importer(&self->text) && self->importer->start[0]) {
        set_all(self, block_at(self, root, self->importer->name), self->importer->start);
    }
}

tb_status tb_import_write(const tb_import_needs *needs, tb_engine engine, tb_span text,
                          const char *guid, tb_buffer *file, tb_log *log) {
    walk self = {needs};
    tb_status status = open_text(&self, engine, text, log);
    if (status == TB_OK) {
        fill_in(&self, guid);
        follow(&self);
        tb_settings_print(&self.text, file);
        status = self.text.failed || file->failed ? tb_out_of_memory(log) : TB_OK;
    }
    if (self.text.misfit > 0) {
        status =
            tb_fail(log, TB_BAD_INPUT,
                    "line %d is not laid out as the engine writes it; let it save the file again",
                    self.text.misfit);
    }
    tb_arena_free(&self.text.arena);
    return status;
}
