#include "base/memory.h"

#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#define ALIGNMENT 16
#define SMALL_PAGE 4096 /* at the least */
#define SHARED_BLOCK_SIZE ((size_t)64 << 10)

struct tb_arena_block {
    struct tb_arena_block *next;
    void *memory;
    void (*release)(void *memory);
};

static void *with_huge_pages(void *block, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge_page = (size_t)2 << 20;
    if (block && size >= huge_page) {
        size_t lead = (uintptr_t)block % SMALL_PAGE;
        madvise((uint8_t *)block - lead, size + lead, MADV_HUGEPAGE);
    }
#else
    (void)size;
#endif
    return block;
}

/* At least 1, so that NULL means failure alone; 0 on overflow. */
static size_t array_size(size_t count, size_t size) {
    if (size != 0 && count > PTRDIFF_MAX / size) {
        return 0;
    }
    size_t total = count * size;
    return total > 0 ? total : 1;
}

void *tb_alloc(size_t count, size_t size) {
    size_t total = array_size(count, size);
    return total ? with_huge_pages(malloc(total), total) : NULL;
}

void *tb_alloc_zeroed(size_t count, size_t size) {
    size_t total = array_size(count, size);
    return total ? with_huge_pages(calloc(total, 1), total) : NULL;
}

void *tb_alloc_table(size_t count, size_t size) {
    volatile uint8_t *table = tb_alloc_zeroed(count, size);
    for (size_t at = 0; table && at < count * size; at += SMALL_PAGE) {
        table[at] = 0;
    }
    return (void *)table;
}

static void *link_block(tb_arena *arena, void *memory) {
    struct tb_arena_block *block = memory ? malloc(sizeof *block) : NULL;
    if (!block) {
        free(memory);
        return NULL;
    }
    *block = (struct tb_arena_block){arena->blocks, memory, free};
    arena->blocks = block;
    return memory;
}

void *tb_arena_adopt(tb_arena *arena, void *block) {
    void *adopted = NULL;
#pragma omp critical(tb_arena)
    adopted = link_block(arena, block);
    return adopted;
}

bool tb_arena_defer(tb_arena *arena, void (*release)(void *thing), void *thing) {
    struct tb_arena_block *block = malloc(sizeof *block);
    if (!block) {
        release(thing);
        return false;
    }
#pragma omp critical(tb_arena)
    {
        *block = (struct tb_arena_block){arena->blocks, thing, release};
        arena->blocks = block;
    }
    return true;
}

static void *carve(tb_arena *arena, size_t size) {
    if (size > arena->spare_size) {
        arena->spare = link_block(arena, malloc(SHARED_BLOCK_SIZE));
        arena->spare_size = arena->spare ? SHARED_BLOCK_SIZE : 0;
    }
    if (!arena->spare) {
        return NULL;
    }
    arena->spare += size;
    arena->spare_size -= size;
    return memset(arena->spare - size, 0, size);
}

void *tb_arena_alloc(tb_arena *arena, size_t count, size_t size) {
#ifdef TB_SANITIZED
    const size_t largest_shared = 0; /* the sanitizer sees only the ends of whole blocks */
#else
    const size_t largest_shared = SHARED_BLOCK_SIZE / 8;
#endif
    size_t total = array_size(count, size);
    if (total == 0 || total > largest_shared) {
        return tb_arena_adopt(arena, tb_alloc_zeroed(count, size));
    }
    void *memory = NULL;
#pragma omp critical(tb_arena)
    memory = carve(arena, (total + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT);
    return memory;
}

char *tb_arena_text(tb_arena *arena, const void *text, size_t size) {
    char *copy = tb_arena_alloc(arena, size + 1, 1);
    if (copy && size > 0) {
        memcpy(copy, text, size);
    }
    return copy;
}

char *tb_arena_format(tb_arena *arena, const char *format, ...) {
    tb_buffer buffer = {0};
    va_list arguments;
    va_start(arguments, format);
    tb_buffer_vprint(&buffer, format, arguments);
    va_end(arguments);
    char *text = buffer.failed ? NULL : tb_arena_text(arena, buffer.data, buffer.size);
    tb_buffer_free(&buffer);
    return text;
}

void tb_arena_free(tb_arena *arena) {
    while (arena->blocks) {
        struct tb_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        block->release(block->memory);
        free(block);
    }
    *arena = (tb_arena){0};
}

bool tb_buffer_reserve(tb_buffer *buffer, size_t size) {
    const size_t smallest = 256;
    if (size < buffer->capacity - buffer->size) {
        return true;
    }
    uint8_t *data = NULL;
    size_t capacity = 0;
    if (!buffer->failed && size < PTRDIFF_MAX / 4) {
        capacity = 2 * buffer->size + size + smallest;
        data = with_huge_pages(realloc(buffer->data, capacity), capacity);
    }
    if (!data) {
        buffer->failed = true;
        buffer->capacity = buffer->size;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void tb_buffer_append(tb_buffer *buffer, const void *data, size_t size) {
    void *room = tb_buffer_extend(buffer, size);
    if (room && size > 0) {
        memcpy(room, data, size);
    }
}

void tb_buffer_vprint(tb_buffer *buffer, const char *format, va_list arguments) {
    char line[256];
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)tb_vformat(line, sizeof line, format, arguments);
    if (size < sizeof line) {
        tb_buffer_append(buffer, line, size);
    } else if (tb_buffer_extend(buffer, size)) {
        tb_vformat((char *)buffer->data + buffer->size - size, size + 1, format, again);
    }
    va_end(again);
}

void tb_buffer_print(tb_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    tb_buffer_vprint(buffer, format, arguments);
    va_end(arguments);
}

const char *tb_buffer_text(tb_buffer *buffer) {
    if (!buffer->data) {
        return "";
    }
    buffer->data[buffer->size] = 0;
    return (const char *)buffer->data;
}

void tb_buffer_free(tb_buffer *buffer) {
    free(buffer->data);
    *buffer = (tb_buffer){0};
}
