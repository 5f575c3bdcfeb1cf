#include "jobs/build/record.h"

#include <string.h>

static const char *next_string(const char **at) {
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

record_reader record_open(ledger *records, const char *step, tb_arena *arena) {
    tb_span record = ledger_get(records, LEDGER_STEP, step, arena);
    record_reader reader = {"", (const char *)record.data, (const char *)record.data + record.size};
    if (record.size > 0) {
        reader.signature = next_string(&reader.at);
    }
    return reader;
}

bool record_next(record_reader *reader, recorded_file *file) {
    if (reader->at >= reader->end || !*reader->at) {
        return false;
    }
    file->written = *reader->at == '>';
    file->key = next_string(&reader->at) + 1;
    file->contents = reader->at < reader->end ? next_string(&reader->at) : "";
    return true;
}

static void append_files(tb_buffer *record, char sign, json_t *files) {
    const char *key = NULL;
    json_t *contents = NULL;
    json_object_foreach(files, key, contents) {
        tb_buffer_print(record, "%c%s", sign, key);
        tb_buffer_append(record, "", 1);
        tb_buffer_append(record, json_string_value(contents), json_string_length(contents) + 1);
    }
}

void record_keep(ledger *records, const char *step, digest signature, json_t *inputs,
                 json_t *outputs) {
    tb_buffer record = {0};
    tb_buffer_append(&record, signature.text, strlen(signature.text) + 1);
    append_files(&record, '<', inputs);
    append_files(&record, '>', outputs);
    if (!record.failed) {
        ledger_set(records, LEDGER_STEP, step, tb_buffer_span(&record));
    }
    tb_buffer_free(&record);
}

/* A text that differs whenever the values do. Unlike JSON it takes names that are not UTF-8. */
static void print_values(json_t *value, tb_buffer *text) {
    if (json_is_string(value)) {
        tb_buffer_print(text, "%zu:%s", json_string_length(value), json_string_value(value));
    } else {
        tb_buffer_print(text, "(%d %.17g", value ? (int)json_typeof(value) : -1,
                        json_number_value(value));
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        print_values(json_array_get(value, i), text);
    }
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach(value, key, member) {
        tb_buffer_print(text, " %s=", key);
        print_values(member, text);
    }
    tb_buffer_print(text, ")");
}

digest record_signature(const command *chosen, json_t *values) {
    tb_buffer text = {0};
    tb_buffer_print(&text, "%s\n%s\n", tb_version(), chosen->name);
    print_values(values, &text);
    tb_span all = tb_buffer_span(&text);
    digest signature = digest_of(&all, 1);
    tb_buffer_free(&text);
    return signature;
}

bool record_was_written(ledger *records, const char *key, digest contents, tb_arena *arena) {
    tb_span ours = ledger_get(records, LEDGER_WRITTEN, key, arena);
    return strstr((const char *)ours.data, contents.text) != NULL;
}
