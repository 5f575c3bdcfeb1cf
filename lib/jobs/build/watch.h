/* The paths that a build looked at, as they were then, so that a change can be waited for. Polling
 * works on network drives too, and with editors that save by renaming. */
#ifndef TOONBAKE_JOBS_BUILD_WATCH_H
#define TOONBAKE_JOBS_BUILD_WATCH_H

#include <jansson.h>
#include <stdbool.h>

typedef struct watch_list {
    json_t *looks; /* from path to how it looked; NULL when nobody will wait */
} watch_list;

/* Keeps the first look, unless the build itself has `written` the file. Safe on several threads. */
void watch_note(watch_list *self, const char *path, bool written);

/* Returns once something has changed and then stood still for a moment, or on a cancel. */
void watch_wait(watch_list *self);

#endif
