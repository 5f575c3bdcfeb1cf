/* A manifest that is being made for a character. Its paths are kept as the command line would have
 * them, so that a step can be tried before the project's folder exists. */
#ifndef TOONBAKE_JOBS_INIT_DRAFT_H
#define TOONBAKE_JOBS_INIT_DRAFT_H

#include "jobs/character.h"

typedef struct draft {
    job *work;
    const char *folder;
    character subject;
    const char *model; /* what the next step takes: the character's model, or the last bake of it */
    json_t *steps;
    json_t *preview;
    char refusal[TB_MESSAGE_SIZE]; /* why the first step that was tried since it was emptied failed
                                    */
    bool out_of_memory;
} draft;

/* The path of an output with this name, as a JSON string. */
json_t *draft_output(draft *self, const char *name);

/* Adds the corrections that `init` was given, such as `assign`, if this command takes them. */
void draft_correct(draft *self, const char *command_words, json_t *values);

/* Takes a step, which has `name` and `command` and then the command's options. NULL stands for
 * memory that ran out. */
void draft_add(draft *self, json_t *step);

/* Runs the step without writing anything, and adds it if it works. That way a command's own rules
 * decide what this character allows. The character's own model stands in for a bake of it. */
tb_status draft_try(draft *self, json_t *step, bool *added);

/* Sets a key of one material in the preview. */
void draft_set_material(draft *self, int material, const char *key, const char *path);

/* The manifest, with one line for each step, and with paths from its own folder. */
tb_status draft_print(draft *self, tb_buffer *text);

/* Adds every step that the character needs. */
tb_status draft_choose_steps(draft *self);

#endif
