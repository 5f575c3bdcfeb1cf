/* What the page can ask for, apart from how it travels. One thread makes all these calls.
 *
 * Each reply is a JSON object, and after a NUL byte whatever the command left in memory. */
#ifndef TOONBAKE_TOOLS_STUDIO_WORKSHOP_H
#define TOONBAKE_TOOLS_STUDIO_WORKSHOP_H

#include "files.h"

enum {
    HTTP_OK = 200,
    HTTP_BAD_REQUEST = 400,
    HTTP_FORBIDDEN = 403,
    HTTP_NOT_FOUND = 404,
    HTTP_CONFLICT = 409,
    HTTP_TOO_LARGE = 413,
    HTTP_FAILED = 500
};

typedef struct workshop {
    project_files files; /* first, for the host's callbacks */
    tb_context *context;
    bool was_begun; /* the project was begun in the page: it takes files until it has a manifest */
    tb_buffer answer; /* what this run would print */
    tb_buffer notes;
    tb_buffer deeds; /* keepsakes, for each run that can be undone */
} workshop;

/* `self` must not move afterwards. Call workshop_free whatever the result. */
bool workshop_start(workshop *self, int threads, bool (*cancelled)(void *user));
void workshop_free(workshop *self);

/* Builds the open project, and so learns which files outside its folder belong to it. */
void workshop_learn(workshop *self);

/* Returns an HTTP status. The actions, with their bodies:
 *   state    none                       the project, and the count of changes to its files
 *   run      {"command", "options"}     the result of tb_run
 *            with "undoable": true, and the number of its "deed"
 *   swap     {"deed"}                   undoes that run, or does it again
 *   begin    {"name"}                   a new folder in the working one becomes the project
 *   upload/PATH   the file              adds a dropped file to that */
int workshop_answer(workshop *self, const char *action, tb_span body, tb_buffer *reply);

#endif
