/* A message names an option between backticks, as in "pass `replace`". The command line and the
 * manual spell it as a flag. */
#include "jobs/command.h"
#include "toonbake/commands.h"

#include <string.h>

static bool table_has(const option *table, const char *name, size_t length) {
    for (const option *row = table; row->name; row++) {
        bool found = row->type == OPTION_INCLUDE
                         ? table_has(row->members, name, length)
                         : strlen(row->name) == length && memcmp(row->name, name, length) == 0;
        if (found) {
            return true;
        }
    }
    return false;
}

static bool is_option(const char *name, size_t length) {
    for (const command *const *each = commands; *each; each++) {
        if (table_has((*each)->options, name, length)) {
            return true;
        }
    }
    return false;
}

void tb_spell_flags(const char *message, tb_buffer *text) {
    for (const char *tick = strchr(message, '`'); tick; tick = strchr(message, '`')) {
        const char *name = tick + 1;
        size_t length = strcspn(name, "`");
        if (name[length] == '`' && is_option(name, length)) {
            tb_buffer_print(text, "%.*s--%.*s", (int)(tick - message), message, (int)length, name);
            message = name + length + 1;
        } else {
            tb_buffer_append(text, message, (size_t)(name - message));
            message = name;
        }
    }
    tb_buffer_append(text, message, strlen(message));
}
