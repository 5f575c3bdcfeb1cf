#include "jobs/export/names.h"

#include "base/json_print.h"
#include "jobs/job.h"

#include <string.h>

#define LONGEST_FILE_NAME 64 /* bytes, which leaves room for Windows's limit on a whole path */

static bool may_stand(char sign, name_use use) {
    if (use == BONE_NAME) {
        return sign != ':' && sign != '/' && (unsigned char)sign >= ' ';
    }

    return (unsigned char)sign > '\x7F' || tb_is_letter(sign) || tb_is_digit(sign) || sign == '-';
}

static bool is_device_on_windows(const char *name) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com", "lpt"};
    const size_t length = 3;
    for (size_t i = 0; i < TB_COUNT(devices); i++) {
        if (tb_starts_ignoring_case(name, devices[i])) {
            return strspn(name + length, "0123456789") == strlen(name + length);
        }
    }
    return false;
}

static char *safe_copy(tb_arena *arena, const char *wanted, name_use use) {
    json_t *valid = job_json_text(*wanted ? wanted : "unnamed");
    const char *text = json_string_value(valid);
    size_t size = text ? strlen(text) : 0;
    if (use == FILE_NAME && size > LONGEST_FILE_NAME) {
        for (size = LONGEST_FILE_NAME; ((unsigned char)text[size] & 0xC0) == 0x80;) {
            size--; /* to the start of a UTF-8 sequence */
        }
    }
    char *name = text ? tb_arena_text(arena, text, size) : NULL;
    json_decref(valid);
    for (char *at = name; at && *at; at++) {
        *at = (char)(may_stand(*at, use) ? *at : '_');
    }
    return name;
}

const char *export_unique_name(tb_arena *arena, json_t *taken, const char *wanted, name_use use) {
    const char *stem = wanted ? safe_copy(arena, wanted, use) : NULL;
    char *key = stem ? tb_arena_format(arena, "%s", stem) : NULL;
    for (char *at = key; at && *at; at++) {
        *at = tb_lower(*at);
    }
    if (!key) {
        return NULL;
    }
    json_t *uses = json_object_get(taken, key);
    if (!uses && !(use == FILE_NAME && is_device_on_windows(stem))) {
        return json_object_set_new(taken, key, json_integer(1)) == 0 ? stem : NULL;
    }
    json_int_t number = json_integer_value(uses) + 1;
    json_integer_set(uses, number);
    const char *name = tb_arena_format(arena, "%s-%d", stem, (int)number);
    return export_unique_name(arena, taken, name, BONE_NAME); /* it is not cut short again */
}

void export_print_quoted(tb_buffer *text, const char *name) {
    json_t *string = job_json_text(name);
    tb_buffer_print_json(text, string, JSON_ENCODE_ANY);
    json_decref(string);
}
