/* How a step was last built, as the ledger keeps it.
 *
 * A record is a run of strings, each with its NUL: the digest of the version, the command and its
 * options, and then for each file "<" (read) or ">" (written) with its key, and its digest. */
#ifndef TOONBAKE_JOBS_BUILD_RECORD_H
#define TOONBAKE_JOBS_BUILD_RECORD_H

#include "jobs/build/ledger.h"

typedef struct record_reader {
    const char *signature; /* "" where there is no record */
    const char *at;
    const char *end;
} record_reader;

typedef struct recorded_file {
    bool written;
    const char *key;
    const char *contents; /* a digest */
} recorded_file;

/* The reader has a copy of its own, in `arena`. */
record_reader record_open(ledger *records, const char *step, tb_arena *arena);

/* Inputs come in the order that they were read, and then the outputs. False past the last. */
bool record_next(record_reader *reader, recorded_file *file);

/* `inputs` and `outputs` go from key to digest. Without a record a step just runs again, so this
 * cannot fail. */
void record_keep(ledger *records, const char *step, digest signature, json_t *inputs,
                 json_t *outputs);

/* A signature with which a step runs again, while its outputs are still known. */
#define RECORD_NEVER_MATCHES ((digest){DIGEST_OF_NOTHING})

/* Changes whenever the tool's version, the command or its options do. */
digest record_signature(const command *chosen, json_t *values);

/* Whether a build wrote these contents at this key. */
bool record_was_written(ledger *records, const char *key, digest contents, tb_arena *arena);

#endif
