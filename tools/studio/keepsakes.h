/* Files as they were before one run replaced them, so that it can be undone. */
#ifndef TOONBAKE_TOOLS_STUDIO_KEEPSAKES_H
#define TOONBAKE_TOOLS_STUDIO_KEEPSAKES_H

#include <toonbake/toonbake.h>

typedef struct keepsake {
    struct keepsake *next;
    const char *path;
    tb_span before; /* either has no data where there is no such file */
    tb_span after;
} keepsake;

/* Zeroed, there are none. Free the arena afterwards. */
typedef struct keepsakes {
    tb_arena arena;
    keepsake *first;
} keepsakes;

/* Call it before `after` is written to `path`. */
tb_status keepsakes_add(keepsakes *self, const char *path, tb_span after, tb_log *log);

/* Fails if another program has since changed one of the files. */
tb_status keepsakes_need_unchanged(const keepsakes *self, tb_log *log);

#endif
