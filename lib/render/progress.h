/* Lets a step that reports its progress from 0 to 1 stand for a share of a longer job. */
#ifndef TOONBAKE_RENDER_PROGRESS_H
#define TOONBAKE_RENDER_PROGRESS_H

#include "base/status.h"

typedef struct progress_share {
    void (*tell)(void *context, double fraction); /* the log's own, to put back */
    void *context;
    double from;
    double size;
} progress_share;

static inline void tell_share(void *context, double fraction) {
    const progress_share *share = context;
    share->tell(share->context, share->from + fraction * share->size);
}

/* Until leave_share, what `log` is told runs from `from` to `from` + `size` of the whole. */
static inline void enter_share(tb_log *log, progress_share *share, double from, double size) {
    *share = (progress_share){.from = from, .size = size};
    if (log && log->progress) {
        share->tell = log->progress;
        share->context = log->progress_context;
        log->progress = tell_share;
        log->progress_context = share;
    }
}

static inline void leave_share(tb_log *log, const progress_share *share) {
    if (share->tell) {
        log->progress = share->tell;
        log->progress_context = share->context;
    }
}

#endif
