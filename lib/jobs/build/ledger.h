/* What builds remember, in .toonbake/ beside the manifest: each step's inputs, what was written,
 * and the digests of files. A change goes to a journal at once, so a killed build forgets nothing.
 * All calls but opening and closing are safe on several threads. */
#ifndef TOONBAKE_JOBS_BUILD_LEDGER_H
#define TOONBAKE_JOBS_BUILD_LEDGER_H

#include "jobs/manifest/plan.h"

#include <stdio.h>

/* Contents as text: two checksums and the size. */
typedef struct digest {
    char text[36];
} digest;

#define DIGEST_OF_NOTHING "-"
#define LEDGER_FOLDER ".toonbake"

digest digest_of(const tb_span *pieces, size_t count);

typedef enum ledger_section {
    LEDGER_STEP = 's',    /* by name: how it was last built */
    LEDGER_MATCH = 'm',   /* by name: the match of an "each" that the step was made for */
    LEDGER_WRITTEN = 'w', /* by key: the digests that are a build's own work */
    LEDGER_FILE = 'f'     /* by key: the size and times at which it had a digest */
} ledger_section;

typedef struct ledger {
    const build_plan *plan;
    const char *path;
    json_t *entries;
    FILE *journal; /* NULL in a dry run, and among a host's own files */
    bool writable;
    bool changed;
    bool prunes; /* set it once the steps that are not in the plan may be forgotten */
} ledger;

/* Waits for any other build of this manifest. Call ledger_close afterwards, whatever the result. */
tb_status ledger_open(ledger *self, const build_plan *plan, bool writable, tb_log *log);
tb_status ledger_close(ledger *self, tb_log *log);

/* A copy in `arena`, with a NUL after it, or an empty span. */
tb_span ledger_get(ledger *self, ledger_section section, const char *name, tb_arena *arena);

/* Adds the names in a section. False if memory runs out. */
bool ledger_names(ledger *self, ledger_section section, tb_arena *arena, tb_strings *names);

/* An empty value takes the entry out. False, with errno set, if the journal cannot take it. */
bool ledger_set(ledger *self, ledger_section section, const char *name, tb_span value);

/* A file's digest, read again only if its size, times or identity have changed. */
digest ledger_digest(ledger *self, const char *key, const char *path, const tb_file_info *info);

/* Notes the digest of a file that has just been written. */
void ledger_trust(ledger *self, const char *key, const tb_file_info *info, digest contents);

#endif
