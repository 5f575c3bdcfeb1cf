/* A finding's fix: its remedy, made whole with the user's files and with what was said of them. It
 * is made once, so that the terminal, the JSON answer and the report show the same one. */
#ifndef TOONBAKE_JOBS_CHECK_FIX_H
#define TOONBAKE_JOBS_CHECK_FIX_H

#include "jobs/check/asset.h"
#include "jobs/command.h"

/* The job owns all that it points to. */
struct fix {
    const char *text;   /* a line for the shell, or else what to do by hand */
    const char *advice; /* what to do by hand, in either case */
    /* These three are NULL where no command can do it. */
    const command *command;
    json_t *options; /* as tb_run takes them */
    json_t *words;
    /* Options to set in the step that writes the file, where that is the fix, or NULL. A null
     * removes one. */
    json_t *step_options;
};

/* Whether any fix of the asset's findings would change the file itself. */
bool fixes_rewrite(const asset *item);

/* Fills `item->fixes`, once its findings are final and its origin is known. */
tb_status fixes_make(job *work, asset *item);

/* Sets a finding's keys "fix", "advice", "words", "command", "options" and "step". */
void fix_describe(const fix *self, const asset_origin *origin, json_t *finding);

#endif
