/* One run of one command, from the command line or as a step of a build. A command touches files
 * and speaks only through its job: that is how `build` learns what a step depends on, and why steps
 * can run side by side. */
#ifndef TOONBAKE_JOBS_JOB_H
#define TOONBAKE_JOBS_JOB_H

#include "formats/image/image_file.h"
#include "formats/model_file.h"
#include "options.h"

/* Told of all that a job reads and writes, perhaps from several threads. */
typedef struct job_observer {
    void (*looked)(void *context, const char *path); /* before a read, listing or test of a path */
    /* In place of tb_folder_list; optional. */
    tb_status (*list)(void *context, const char *folder, tb_arena *arena, tb_strings *paths,
                      tb_log *log);
    tb_status (*may_write)(void *context, const tb_output *outputs, size_t count, tb_log *log);
    void *context;
    /* Whether its own records say that the file, as it is now, is what it wrote; optional. */
    bool (*wrote)(void *context, const char *path);
} job_observer;

/* How a file stood at one moment. It holds no pointer, so jobs may hand lists of them on. */
typedef struct job_file {
    tb_file_info info;
    uint64_t place; /* a hash of its absolute path, which outlasts a save under a new id */
} job_file;

job_file job_file_at(const char *path);

typedef struct job {
    json_t *given;      /* the options as typed, by key; borrowed */
    const char *folder; /* of the manifest that they stand in, or NULL on the command line */
    tb_arena arena;     /* lives as long as the job */
    tb_log log;
    json_t *result;    /* the object that --json prints; commands add their own keys */
    tb_buffer notes;   /* lines for standard error, unless --quiet */
    tb_buffer answer;  /* lines for standard output, unless --json */
    json_t *documents; /* keeps alive the JSON that was read */
    tb_buffer inputs;  /* a job_file for each file that was read */
    tb_buffer targets; /* and one for each output, as it stood before the work */
    tb_strings outputs;
    const char *kind; /* that outputs are sealed with, unless their tag has one */
    bool force;
    bool backup;
    bool in_place; /* a command sets it, on request, to let an output replace an input */
    const job_observer *observer;
} job;

void job_start(job *self, json_t *given, const char *folder);
void job_free(job *self);

/* Whether the user set this option. */
bool job_given(const job *self, const char *name);

/* Adds a line to the notes. A bake's last line says what it wrote and how to import it. */
void job_say(job *self, const char *format, ...) TB_PRINTF(2, 3);

/* Adds to the result. JSON must be UTF-8, so other bytes of `text` become U+FFFD. */
json_t *job_json_text(const char *text);
json_t *job_json_vector(tb_vec3 v);
void job_set(job *self, const char *key, json_t *value);

/* These are safe on several threads, each with its own `log`. Errors name the file. */
tb_file_info job_stat(job *self, const char *path);
tb_status job_read(job *self, const char *path, tb_arena *arena, tb_span *bytes, tb_log *log);
tb_status job_read_image(job *self, const char *path, tb_image *image, tb_log *log);

tb_status job_list_folder(job *self, const char *folder, tb_strings *paths);

/* Call tb_model_free afterwards, whatever the result. */
tb_status job_read_model(job *self, const char *path, bool geometry_only, tb_model *model);

/* A spec or a manifest. The job owns the value. */
tb_status job_read_json(job *self, const char *path, json_t **value);

/* Reads a spec and fills `settings` from it by `table`. Its paths start from its own folder. */
tb_status job_read_spec(job *self, const char *path, const option *table, void *settings);

#endif
