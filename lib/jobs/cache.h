/* What a context keeps between runs, such as a decoded model or a texture's mipmaps.
 *
 * A value is made by a job of its own, which notes every path that it looks at. The value is used
 * again for as long as none of those has changed. Each job that uses it counts them as its own
 * inputs, and gets the warnings and notes of the making. */
#ifndef TOONBAKE_JOBS_CACHE_H
#define TOONBAKE_JOBS_CACHE_H

#include "jobs/job.h"

typedef struct cache_kind {
    size_t size; /* of the value, which `make` gets zeroed */
    /* Reads through `maker`, whose arena lives as long as the value. The value must not point into
     * `recipe`. It adds a rough count of the memory that it holds to `bytes`. */
    tb_status (*make)(job *maker, const void *recipe, void *value, size_t *bytes);
    void (*release)(void *value); /* optional; called after a failure too */
    int most_kept;                /* of those that are not in use, or 0 for as many as fit */
} cache_kind;

/* Finds or makes a value. `key` must say all that it depends on, but for the contents of files.
 * The value lives until the job is freed, and others may share it, so it must not be changed. Safe
 * on several threads, each with its own `log`; `make` may call it too. */
tb_status job_cached(job *work, const cache_kind *kind, const char *key, const void *recipe,
                     const void **value, tb_log *log);

typedef struct job_cache job_cache;

/* NULL if memory runs out. */
job_cache *job_cache_create(size_t most_bytes);

/* Safe on NULL. */
void job_cache_free(job_cache *cache);

#endif
