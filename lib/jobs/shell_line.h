/* A command and its options, as the words that a user would type. */
#ifndef TOONBAKE_JOBS_SHELL_LINE_H
#define TOONBAKE_JOBS_SHELL_LINE_H

#include "jobs/command.h"

/* A new list of words, "toonbake" first, or NULL if memory runs out. Each of `values` is a string,
 * a list of strings, or true. The words keep the bytes of names that are not UTF-8. */
json_t *shell_words(const command *chosen, json_t *values);

/* Appends the words as one line of printable UTF-8, quoted so that the system's shell hands each
 * one over as it is. */
void shell_line(const json_t *words, tb_buffer *line);

#endif
