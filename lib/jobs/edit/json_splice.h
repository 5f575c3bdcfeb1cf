/* Changes one value in JSON text, and leaves every other byte as it was typed. */
#ifndef TOONBAKE_JOBS_EDIT_JSON_SPLICE_H
#define TOONBAKE_JOBS_EDIT_JSON_SPLICE_H

#include "base/file.h"

#include <jansson.h>

typedef struct json_splice {
    tb_strings keys; /* the way to the value; in a list, a number from 0, or "-" for a new last */
    json_t *value;   /* or NULL to remove it */
    bool inserts;    /* in a list, it goes before that item instead of replacing it */
} json_splice;

/* Splits a JSON Pointer (RFC 6901) into its keys. */
tb_status json_pointer_keys(const char *pointer, tb_arena *arena, tb_strings *keys, tb_log *log);

/* The value at the end of the keys, or NULL. */
json_t *json_value_at(json_t *document, tb_strings keys);

/* Appends `text` with the change made. `text` must be a valid object or list, and there must be a
 * key. Objects that are missing on the way are made. */
tb_status json_splice_apply(tb_span text, const json_splice *change, tb_buffer *out, tb_log *log);

#endif
