/* JSON as text. */
#ifndef TOONBAKE_BASE_JSON_PRINT_H
#define TOONBAKE_BASE_JSON_PRINT_H

#include "base/memory.h"

#include <jansson.h>

static inline int tb_append_json_piece(const char *piece, size_t size, void *buffer) {
    tb_buffer_append(buffer, piece, size);
    return 0;
}

/* In place of json_dumps, which leaves out a key, unnoticed, if memory runs out on it. Its text
 * would also be the host's memory, if the host has given Jansson an allocator. */
static inline void tb_buffer_print_json(tb_buffer *buffer, const json_t *value, size_t flags) {
    bool printed = json_dump_callback(value, tb_append_json_piece, buffer, flags) == 0;
    buffer->failed = buffer->failed || !printed;
}

#endif
