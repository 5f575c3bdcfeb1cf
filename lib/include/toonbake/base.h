/* What every other header stands on: limits, how calls fail and warn, memory and vectors. */
#ifndef TOONBAKE_BASE_H
#define TOONBAKE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TB_BEGIN_C extern "C" {
#define TB_END_C }
#else
#define TB_BEGIN_C
#define TB_END_C
#endif

/* Marks the only symbols that the library shows to a program. */
#if defined(_WIN32) && defined(TB_BUILDING)
#define TB_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TB_API __attribute__((visibility("default")))
#else
#define TB_API
#endif

#if defined(__MINGW32__)
#define TB_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define TB_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TB_PRINTF(text, first)
#endif

TB_BEGIN_C

#define TB_MAX_SIDE 16384              /* pixels */
#define TB_MAX_BYTES ((size_t)1 << 31) /* decoded data in one image or array */
#define TB_MAX_KEYS 256                /* masks in one face map */
#define TB_MAX_TRIANGLES 50000000
#define TB_MAX_NESTING 128
#define TB_MAX_THREADS 1024
#define TB_MAX_DEFLATE_RATIO 1032 /* the most that one deflated byte can stand for */

/* Up to 5 these are the command line's exit codes. It exits with 5 when memory runs out too. */
typedef enum tb_status {
    TB_OK = 0,
    TB_CHECK_FAILED = 1,
    TB_BAD_USAGE = 2,
    TB_BAD_INPUT = 3,   /* damaged or ambiguous */
    TB_IO_ERROR = 4,    /* cannot read or write */
    TB_UNSUPPORTED = 5, /* or over a limit */
    TB_OUT_OF_MEMORY = 6,
    TB_CANCELLED = 7
} tb_status;

#define TB_MESSAGE_SIZE 2048
#define TB_MAX_WARNINGS 24

typedef struct tb_warning {
    const char *kind; /* the format that made it: repeats are counted, and the first text stays */
    size_t count;
    char text[TB_MESSAGE_SIZE / 4];
} tb_warning;

/* What a call has to tell. Start it zeroed. Threads may share one, but which of them writes first
 * is chance, so parallel work that must fail alike every time gives each task its own. */
typedef struct tb_log {
    char error[TB_MESSAGE_SIZE];
    bool out_of_memory; /* the error says nothing about the input, so nobody may work around it */
    tb_warning warnings[TB_MAX_WARNINGS];
    int warning_count;
    void (*progress)(void *context, double fraction); /* optional; never called concurrently */
    void *progress_context;
} tb_log;

/* Records the place, the cause and the fix. Here and everywhere, `log` may be NULL. */
TB_API void tb_set_error(tb_log *log, const char *format, ...) TB_PRINTF(2, 3);

/* Records an error and has the value `status`. */
#define tb_fail(log, status, ...) (tb_set_error((log), __VA_ARGS__), (status))

TB_API void tb_set_out_of_memory(tb_log *log);

#define tb_out_of_memory(log) (tb_set_out_of_memory(log), TB_OUT_OF_MEMORY)

/* Puts "name: " before the recorded error. */
TB_API void tb_prefix_error(tb_log *log, const char *name);

/* Names the file or part that a failure is about, and passes `status` on. */
static inline tb_status tb_blame(tb_log *log, tb_status status, const char *name) {
    if (status != TB_OK) {
        tb_prefix_error(log, name);
    }
    return status;
}

/* Returns from the calling function unless `call` gives TB_OK. */
#define TB_TRY(call)                                                                               \
    do {                                                                                           \
        tb_status tried_ = (call);                                                                 \
        if (tried_ != TB_OK) {                                                                     \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

TB_API const char *tb_version(void);

/* Bytes that someone else owns. */
typedef struct tb_span {
    const uint8_t *data;
    size_t size;
} tb_span;

/* Owns many blocks, so that one call frees them all. Start it zeroed. Threads may share one. */
typedef struct tb_arena {
    struct tb_arena_block *blocks;
    uint8_t *spare;
    size_t spare_size;
} tb_arena;

/* Zeroed, and aligned for any type. NULL as for tb_alloc. */
TB_API void *tb_arena_alloc(tb_arena *arena, size_t count, size_t size);
#define TB_NEW(arena, type, count) ((type *)tb_arena_alloc((arena), (count), sizeof(type)))

/* A copy of `size` bytes with a NUL after them. */
TB_API char *tb_arena_text(tb_arena *arena, const void *text, size_t size);
TB_API char *tb_arena_format(tb_arena *arena, const char *format, ...) TB_PRINTF(2, 3);
TB_API void tb_arena_free(tb_arena *arena);

/* A growing run of bytes, or of items of one type. Start it zeroed. Once memory runs out, `failed`
 * stays set and appending does nothing, so that a writer checks once, at its end. */
typedef struct tb_buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    bool failed;
} tb_buffer;

TB_API void tb_buffer_append(tb_buffer *buffer, const void *data, size_t size);
TB_API void tb_buffer_print(tb_buffer *buffer, const char *format, ...) TB_PRINTF(2, 3);

/* The contents as a C string, valid until the buffer changes. */
TB_API const char *tb_buffer_text(tb_buffer *buffer);

static inline tb_span tb_buffer_span(const tb_buffer *buffer) {
    tb_span contents = {buffer->data, buffer->size};
    return contents;
}

TB_API void tb_buffer_free(tb_buffer *buffer);

/* Finds the valid word that a mistyped one is nearest to: zero it, set `typed`, offer each. */
typedef struct tb_nearest {
    const char *typed;
    const char *best;
    size_t distance;
} tb_nearest;

TB_API void tb_nearest_offer(tb_nearest *nearest, const char *word);

typedef struct tb_vec2 {
    float x, y;
} tb_vec2;

typedef struct tb_vec3 {
    float x, y, z;
} tb_vec3;

typedef struct tb_vec4 {
    float x, y, z, w;
} tb_vec4;

/* The columns of a 3×4 matrix: where the axes and the origin go. */
typedef struct tb_affine {
    tb_vec3 x, y, z, origin;
} tb_affine;

TB_END_C

#endif
