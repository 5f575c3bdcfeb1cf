/* Checked allocation, arenas and growing buffers. */
#ifndef TOONBAKE_BASE_MEMORY_H
#define TOONBAKE_BASE_MEMORY_H

#include "base/status.h"
#include "toonbake/base.h"

#include <stdarg.h>

#define TB_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* An array to release with free(). NULL only when the size overflows or memory runs out, so a
 * count of 0 is fine. Large blocks ask for huge pages, which saves most of their page faults. */
void *tb_alloc(size_t count, size_t size);
void *tb_alloc_zeroed(size_t count, size_t size);

/* Zeroed too, for a table whose entries are read before they are written. A new page that is read
 * first is faulted in twice, and the second time stops every other thread. */
void *tb_alloc_table(size_t count, size_t size);

/* Not zeroed, for a large array that is about to be filled. */
#define TB_NEW_UNSET(arena, type, count)                                                           \
    ((type *)tb_arena_adopt(arena, tb_alloc(count, sizeof(type))))

/* Takes over a block from malloc and returns it. On failure frees it and returns NULL. */
void *tb_arena_adopt(tb_arena *arena, void *block);

/* Has tb_arena_free call `release`, before it frees anything older. On failure calls it now. */
bool tb_arena_defer(tb_arena *arena, void (*release)(void *thing), void *thing);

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

/* Frees the buffer, and returns its text as a copy in `arena`. NULL if memory ran out. */
static inline char *tb_buffer_into_text(tb_buffer *buffer, tb_arena *arena) {
    char *text = buffer->failed ? NULL : tb_arena_text(arena, buffer->data, buffer->size);
    tb_buffer_free(buffer);
    return text;
}

void tb_buffer_vprint(tb_buffer *buffer, const char *format, va_list arguments) TB_PRINTF(2, 0);

#endif
