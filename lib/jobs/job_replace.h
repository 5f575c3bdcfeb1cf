/* The one rule for what a job may replace: an empty file, the same bytes, or our own output of the
 * same kind, unedited since we wrote it. `force` and `backup` allow any other file, and `in-place`
 * an input. Nothing allows a file that changed while the job worked. */
#ifndef TOONBAKE_JOBS_JOB_REPLACE_H
#define TOONBAKE_JOBS_JOB_REPLACE_H

#include "jobs/job.h"

/* The kind of a file that belongs to the user though we wrote it, so that no job replaces it. */
#define JOB_KIND_USERS "yours"

/* Call before the work, with a path that the user named as an output. Notes how it stands now.
 * With `refuse_early`, fails at once if it is a picture or a model that no output could replace. */
tb_status job_expect_output(job *self, const char *path, bool refuse_early);

/* Whether `path` is our unedited output of `kind`, or of any kind if that is NULL. It does not
 * count as an input. */
tb_status job_is_own_output(job *self, const char *path, const char *kind, bool *own);

/* Removes `path` if it is such an output, and otherwise leaves it. `removed` may be NULL. */
tb_status job_remove_output(job *self, const char *path, const char *kind, bool *removed);

/* The rest is for job_output.c. */

/* The kind to seal an output with. It is `kind`, unless the job patches `path` in place: then the
 * file stays whose it was. */
tb_status job_kind_at(job *self, const char *path, const char **kind, tb_log *log);

/* A file that is about to be written. */
typedef struct job_draft {
    tb_output output;
    tb_output unsealed;
    const char *kind;
    bool vetted;           /* its format chose a name that nothing else needs */
    const char *goes_with; /* the model that it is a copied texture or library of, or NULL */
    tb_file_info old;      /* what stood at its path when it was judged */
    tb_span backup;        /* the old bytes, if they must be kept */
} job_draft;

/* Fails unless the rule lets the draft be written. Safe on several threads. */
tb_status job_may_replace(job *self, job_draft *draft, tb_log *log);

/* Takes note that the job itself has changed the file. */
void job_note_written(job *self, const char *path);

#endif
