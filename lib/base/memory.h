/* Checked allocation, arenas and growing buffers. */
#ifndef TOONBAKE_BASE_MEMORY_H
#define TOONBAKE_BASE_MEMORY_H

#include "base/status.h"

#include <stdarg.h>

#define TB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Bytes that someone else owns. */
typedef struct tb_span {
    const uint8_t *data;
    size_t size;
} tb_span;

/* An array to release with free(). NULL only when the size overflows or memory runs out, so a
 * count of 0 is fine. Large blocks ask for huge pages, which saves most of their page faults. */
void *tb_alloc(size_t count, size_t size);
void *tb_alloc_zeroed(size_t count, size_t size);

/* Owns many blocks, so that one call frees them all. Start it zeroed. Threads may share one. */
typedef struct tb_arena {
    struct tb_arena_block *blocks;
    uint8_t *spare;
    size_t spare_size;
} tb_arena;

/* Zeroed, and aligned for any type. NULL as for tb_alloc. */
void *tb_arena_alloc(tb_arena *arena, size_t count, size_t size);
#define TB_NEW(arena, type, count) ((type *)tb_arena_alloc((arena), (count), sizeof(type)))

/* Not zeroed, for a large array that is about to be filled. */
#define TB_NEW_UNSET(arena, type, count)                                                           \
    ((type *)tb_arena_adopt(arena, tb_alloc(count, sizeof(type))))

/* Takes over a block from malloc and returns it. On failure frees it and returns NULL. */
void *tb_arena_adopt(tb_arena *arena, void *block);

/* A copy of `size` bytes with a NUL after them. */
char *tb_arena_text(tb_arena *arena, const void *text, size_t size);
char *tb_arena_format(tb_arena *arena, const char *format, ...) TB_PRINTF(2, 3);
void tb_arena_free(tb_arena *arena);

/* A growing run of bytes, or of items of one type. Start it zeroed. Once memory runs out, `failed`
 * stays set and appending does nothing, so that a writer checks once, at its end. */
typedef struct tb_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} tb_buffer;

/* Makes room for `size` more bytes, and one for a NUL. */
bool tb_buffer_reserve(tb_buffer *buffer, size_t size);

/* Adds `size` unset bytes and returns them, or NULL. */
static inline void *tb_buffer_extend(tb_buffer *buffer, size_t size) {
    if (size >= buffer->capacity - buffer->size && !tb_buffer_reserve(buffer, size)) {
        return NULL;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

void tb_buffer_append(tb_buffer *buffer, const void *data, size_t size);
void tb_buffer_print(tb_buffer *buffer, const char *format, ...) TB_PRINTF(2, 3);
void tb_buffer_vprint(tb_buffer *buffer, const char *format, va_list arguments) TB_PRINTF(2, 0);

/* The contents as a C string, valid until the buffer changes. */
const char *tb_buffer_text(tb_buffer *buffer);

static inline tb_span tb_buffer_span(const tb_buffer *buffer) {
    return (tb_span){buffer->data, buffer->size};
}

void tb_buffer_free(tb_buffer *buffer);

#endif
