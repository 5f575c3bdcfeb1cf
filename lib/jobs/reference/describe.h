/* Commands and options in words, as a command line shows them. */
#ifndef TOONBAKE_JOBS_REFERENCE_DESCRIBE_H
#define TOONBAKE_JOBS_REFERENCE_DESCRIBE_H

#include "jobs/command.h"

/* What the command line adds to every command. */
typedef struct common_settings {
    bool help;
    bool json;
    bool quiet;
    int threads;
} common_settings;

extern const option common_options[];

/* Such as "-o, --output FILE". */
void describe_flag(const option *row, tb_buffer *text);

/* A colour option's value, as #rrggbb. */

json_t *describe_color_as_json(const option *row, const float *color);

/* The row's help, its choices and its default in `settings`. */
void describe_meaning(const option *row, const void *settings, tb_buffer *text);

/* The words after "toonbake", with placeholders. */
void describe_usage(const command *self, tb_buffer *text);

#endif
