/* The JSON schema of a manifest, draft 7, which editors use to complete and check it. */
#include "base/json_print.h"
#include "jobs/reference/reference.h"

#include "jobs/manifest/plan.h"
#include "toonbake/commands.h"

#include <stdlib.h>

static json_t *object_schema(const option *options, bool with_required);

static json_t *one_or_many(json_t *item) {
    return json_pack("{s:[o, {s:s, s:O}]}", "anyOf", item, "type", "array", "items", item);
}

static json_t *of_type(const char *type) {
    return json_pack("{s:s}", "type", type);
}

static json_t *number_schema(const option *row) {
    json_t *number = of_type(row->type == OPTION_INT ? "integer" : "number");
    if (row->low != 0 || row->high != 0) {
        json_object_set_new(number, "minimum", json_real(row->low));
        json_object_set_new(number, "maximum", json_real(row->high));
    }
    return row->word ? json_pack("{s:[o, {s:s}]}", "anyOf", number, "const", row->word) : number;
}

static json_t *choice_schema(const option *row) {
    json_t *words = json_array();
    for (int i = 0; row->choices(i); i++) {
        double number = 0;
        json_array_append_new(words, json_string(row->choices(i)));
        if (tb_text_to_number(row->choices(i), &number)) {
            json_array_append_new(words, json_integer((json_int_t)number));
        }
    }
    return json_pack("{s:o}", "enum", words);
}

static json_t *value_schema(const option *row) {
    switch (row->type) {
    case OPTION_FLAG:
        return of_type("boolean");
    case OPTION_INT:
    case OPTION_FLOAT:
        return number_schema(row);
    case OPTION_CHOICE:
        return choice_schema(row);
    case OPTION_VECTOR:
    case OPTION_SIZE:
    case OPTION_TEXT:
        return json_pack("{s:[s, s, s]}", "type", "string", "number", "array");
    case OPTION_TEXTS:
    case OPTION_INPUTS:
        return one_or_many(of_type("string"));
    case OPTION_GROUP:
        return object_schema(row->members, true);
    case OPTION_LIST:
        return json_pack("{s:s, s:o}", "type", "array", "items", object_schema(row->members, true));
    case OPTION_JSON:
        return row->members ? json_pack("{s:s, s:o}", "type", "object", "additionalProperties",
                                        object_schema(row->members, false))
                            : json_object();
    default:
        return of_type("string");
    }
}

static json_t *object_schema(const option *options, bool with_required) {
    option_rows table;
    options_flatten(options, &table);
    json_t *properties = json_pack("{s:{}}", "//");
    json_t *required = json_array();
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        json_t *value = value_schema(row);
        tb_buffer help = {0};
        tb_spell_flags(row->help, &help);
        json_object_set_new(value, "description", json_string(tb_buffer_text(&help)));
        tb_buffer_free(&help);
        json_object_set_new(properties, row->name, value);
        if (row->required && with_required) {
            json_array_append_new(required, json_string(row->name));
        }
    }
    return json_pack("{s:s, s:o, s:o, s:b}", "type", "object", "properties", properties, "required",
                     required, "additionalProperties", false);
}

/* Adds `more` to what the schema says of one key. */
static void refine(json_t *schema, const char *key, json_t *more) {
    json_t *properties = json_object_get(schema, "properties");
    if (!json_object_get(properties, key)) {
        json_object_set_new(properties, key, json_object());
    }
    json_object_update_new(json_object_get(properties, key), more);
}

static json_t *steps_schema(void) {
    return json_pack("{s:s, s:{s:s}}", "type", "array", "items", "$ref", "#/definitions/step");
}

/* Options are never required of a step, since its defaults may hold them. */
static json_t *step_schema(json_t *defaults) {
    json_t *names = json_array();
    json_t *cases = json_array();
    for (const command *const *each = commands; *each; each++) {
        const char *name = (*each)->name;
        if (!command_can_be_step(*each)) {
            continue;
        }
        json_t *options = object_schema((*each)->options, false);
        json_object_set_new(defaults, name, json_deep_copy(options));
        refine(options, "command", json_pack("{s:s}", "description", (*each)->summary));
        refine(options, "name", of_type("string"));
        refine(options, "each", one_or_many(of_type("string")));
        json_array_append_new(names, json_string(name));
        json_array_append_new(cases, json_pack("{s:{s:{s:{s:s}}}, s:o}", "if", "properties",
                                               "command", "const", name, "then", options));
    }
    return json_pack("{s:s, s:[s], s:{s:{s:o}}, s:o}", "type", "object", "required", "command",
                     "properties", "command", "enum", names, "allOf", cases);
}

void reference_schema(tb_buffer *text) {
    json_t *defaults = json_object();
    json_t *step = step_schema(defaults);
    json_t *check = json_object_get(json_object_get(defaults, "check"), "properties");
    json_t *cast = object_schema(cast_options, true);
    refine(cast, "each", one_or_many(of_type("string")));
    refine(cast, "steps", steps_schema());
    json_t *schema = json_pack("{s:s, s:s}", "$schema", "http://json-schema.org/draft-07/schema#",
                               "title", "toonbake.json");
    json_object_update_new(schema, object_schema(manifest_options, true));
    refine(schema, "$schema", of_type("string"));
    refine(schema, "steps", steps_schema());
    refine(schema, "cast", one_or_many(cast));
    refine(schema, "preview", json_incref(json_object_get(defaults, "preview")));
    refine(schema, "waivers", json_incref(json_object_get(check, "waivers")));
    refine(schema, "defaults",
           json_pack("{s:o, s:b}", "properties", defaults, "additionalProperties", false));
    json_object_set_new(schema, "definitions", json_pack("{s:o}", "step", step));
    tb_buffer_print_json(text, schema, JSON_COMPACT | JSON_REAL_PRECISION(9));
    tb_buffer_print(text, "\n");
    json_decref(schema);
}
