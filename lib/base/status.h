/* How calls fail and warn, and the limits that every module keeps. */
#ifndef TOONBAKE_BASE_STATUS_H
#define TOONBAKE_BASE_STATUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__MINGW32__)
#define TB_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define TB_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define TB_PRINTF(text, first)
#endif

#define TB_MAX_SIDE 16384              /* pixels */
#define TB_MAX_BYTES ((size_t)1 << 31) /* decoded data in one image or array */
#define TB_MAX_KEYS 256                /* masks in one face map */
#define TB_MAX_TRIANGLES 50000000
#define TB_MAX_NESTING 128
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
void tb_set_error(tb_log *log, const char *format, ...) TB_PRINTF(2, 3);

/* Records an error and has the value `status`. */
#define tb_fail(log, status, ...) (tb_set_error((log), __VA_ARGS__), (status))

void tb_set_out_of_memory(tb_log *log);

#define tb_out_of_memory(log) (tb_set_out_of_memory(log), TB_OUT_OF_MEMORY)

/* Puts "name: " before the recorded error. */
void tb_prefix_error(tb_log *log, const char *name);

/* Names the file or part that a failure is about, and passes `status` on. */
static inline tb_status tb_blame(tb_log *log, tb_status status, const char *name) {
    if (status != TB_OK) {
        tb_prefix_error(log, name);
    }
    return status;
}

void tb_warn(tb_log *log, const char *format, ...) TB_PRINTF(2, 3);

/* Adds a task's warnings, and its error if `log` has none, to `log`. */
void tb_log_merge(tb_log *log, const tb_log *task);

void tb_progress(tb_log *log, double fraction);

/* Returns from the calling function unless `call` gives TB_OK. */
#define TB_TRY(call)                                                                               \
    do {                                                                                           \
        tb_status tried_ = (call);                                                                 \
        if (tried_ != TB_OK) {                                                                     \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

const char *tb_version(void);

#endif
