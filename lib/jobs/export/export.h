/* What every target of `export` starts from: a project's `preview` section, resolved.
 *
 *     shown.subject.model      the model, and its path
 *     shown.parts              each part's triangles and style; `head` has the head's node and
 * frame shown.pose               the bones and blend shapes that the section sets shown.render the
 * camera, the lights and the picture's size shown.stage              by part, the posed vertices,
 * and the textures as their tags are read
 *
 * A target adds its files, and says what it cannot carry. The command then writes all or none. */
#ifndef TOONBAKE_JOBS_EXPORT_EXPORT_H
#define TOONBAKE_JOBS_EXPORT_EXPORT_H

#include "jobs/preview/preview.h"

typedef struct export_settings {
    const char *input;
    const char *output;
    int to;     /* a row of the targets */
    int viewer; /* a tb_mtoon_viewer */
    int shader; /* a unity_shader */
    const char *id;
} export_settings;

typedef struct exporter {
    job *work;
    const export_settings *settings;
    preview shown;
    tb_buffer files;  /* a tb_output for each */
    json_t *left_out; /* from a setting's key to an object whose keys are the materials with it */
    const char *next; /* a target sets it: a sentence on how to use what was written */
} exporter;

typedef struct export_target {
    const char *name;
    tb_status (*write)(exporter *self);
} export_target;

const export_target *export_target_at(int target); /* NULL past the last */
const char *export_target_name(int target);

/* Call export_close whatever the result. */
tb_status export_open(job *work, const export_settings *settings, exporter *self);
void export_close(exporter *self);

/* Adds a file at `name` in the output folder. The bytes must last as long as the job. */
tb_status export_add(exporter *self, const char *name, tb_span bytes);

/* The same for a buffer, which it takes over and leaves empty, whatever the result. */
tb_status export_add_buffer(exporter *self, const char *name, tb_buffer *bytes);

/* Writes the files that were added. A target that writes one model calls job_write_model instead.
 */
tb_status export_write_files(exporter *self);

/* The name of a part's material, or else of its node. */
const char *export_part_name(const exporter *self, size_t part);

#define EXPORT_WHOLE_SCENE SIZE_MAX

/* Notes a setting that the target cannot carry, by its key in the manifest. */
void export_leave_out(exporter *self, const char *key, size_t part);

/* Does that for each of these keys of `materials`, up to a NULL, on each visible part where it is
 * a map that is set or a value that is not the default. */
void export_leave_out_used(exporter *self, const char *const *keys);

/* Warns of those settings, and lists them in the result as "left_out". */
tb_status export_tell_left_out(exporter *self);

#endif
