/* A manifest, unrolled into steps and the order between them.
 *
 * A key is a path as the manifest would spell it: from the manifest's folder, with forward slashes
 * and no "." in it. */
#ifndef TOONBAKE_JOBS_MANIFEST_PLAN_H
#define TOONBAKE_JOBS_MANIFEST_PLAN_H

#include "jobs/command.h"

typedef struct build_step {
    const char *name;   /* unique; "alice/face" in a cast */
    const char *member; /* of a cast, or NULL */
    const char *match;  /* the key of that member, or NULL */
    const char *label;  /* of its recipe: the name that it has there, or else its command's */
    const command *command;
    json_t *values;     /* its options, with defaults, overrides and placeholders filled in */
    tb_strings outputs; /* keys */
    tb_buffer needs;    /* the number (size_t) of each step that must finish first */
    size_t visit;       /* the last search that met it */
} build_step;

typedef struct build_plan {
    job *work; /* owns the strings and the manifest's JSON */
    const char *path;
    const char *folder;
    json_t *preview; /* these two are sections of the manifest, or NULL */
    json_t *waivers;
    build_step *steps;
    size_t step_count;
    tb_buffer step_storage;
    json_t *owners;         /* from an output's key, in lower case, to its step's number */
    json_t *output_folders; /* the set of the keys of all folders above an output */
    json_t *names;          /* a set */
    size_t searches;
} build_plan;

/* The top level of a manifest, and a cast. A step has "command", "name", "each" and its options. */
extern const option manifest_options[];
extern const option cast_options[];

bool command_can_be_step(const command *self);

/* Checks every step's options. Call plan_free afterwards, whatever the result. */
tb_status plan_read(job *work, const char *path, build_plan *plan);
void plan_free(build_plan *plan);

/* The key of a path that starts from the working folder. NULL if memory runs out. */
const char *plan_key(const build_plan *plan, tb_arena *arena, const char *path);

/* The key of a path that the manifest spells. */
const char *plan_key_of_text(const build_plan *plan, tb_arena *arena, const char *text);

/* Where `key` leads, if a link lies on its way; otherwise NULL. */
const char *plan_linked_key(const build_plan *plan, tb_arena *arena, const char *key);

/* Adds a step with its outputs, and takes over `values`. Two steps with one output fail. */
tb_status plan_add_step(build_plan *plan, const char *name, const command *chosen, json_t *values);

/* Adds the keys of the outputs that a command's options name. False if memory runs out. */
bool plan_list_outputs(const build_plan *plan, const command *chosen, json_t *values,
                       tb_strings *keys);

/* The step that writes this key or a folder above it, or NULL. */
build_step *plan_owner(const build_plan *plan, const char *key);

/* Orders the steps by the paths that their options name. A cycle fails. */
tb_status plan_order(build_plan *plan);

/* Makes `step` wait for `need`. Where that would close a cycle, fails and names its steps. */
tb_status plan_add_need(build_plan *plan, build_step *step, build_step *need, tb_log *log);

static inline size_t step_need_count(const build_step *step) {
    return step->needs.size / sizeof(size_t);
}

static inline size_t step_need(const build_step *step, size_t index) {
    return ((const size_t *)step->needs.data)[index];
}

bool step_needs(const build_plan *plan, const build_step *step, const build_step *other);

#endif
