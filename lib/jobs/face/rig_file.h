/* A face rig as JSON: the styles that we ship, and the user's own. */
#ifndef TOONBAKE_JOBS_FACE_RIG_FILE_H
#define TOONBAKE_JOBS_FACE_RIG_FILE_H

#include "face/rig.h"
#include "jobs/job.h"

/* Which rig a command draws. */
typedef struct rig_choice {
    const char *path;
    int style;
    float roundness; /* these two count only if they were given */
    float nose;
} rig_choice;

/* For OPTION_INCLUDE. */
extern const option rig_choice_options[];

/* For a command's `spec`. */
extern const option rig_file_spec;

const char *rig_kind_name(int kind);

/* The rig lives in `arena`, and borrows nothing. Errors name the place. */
tb_status rig_file_parse(json_t *document, tb_arena *arena, tb_rig *rig, tb_log *log);

/* Reads the chosen rig with its settings. Both results live as long as the job. */
tb_status rig_file_read(job *work, const rig_choice *choice, json_t **document, tb_rig *rig);

/* Writes it with each curve on a line of its own. */
tb_status rig_file_write(job *work, const char *path, json_t *document);

#endif
