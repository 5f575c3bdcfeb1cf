/* What the face commands share: reading a map, and choosing and writing one. */
#ifndef TOONBAKE_JOBS_FACE_MAP_FILE_H
#define TOONBAKE_JOBS_FACE_MAP_FILE_H

#include "face/face.h"
#include "jobs/job.h"

typedef struct map_file {
    tb_image image; /* unpacked */
    tb_face_convention convention;
    bool packed; /* in the file */
} map_file;

/* Reads a map and its convention, with the target that the user `stated`, or NULL. Free the image
 * afterwards, whatever the result. */
tb_status map_file_read(job *work, const char *path, const tb_face_target_id *stated,
                        map_file *map);

/* How a map is stored. Start it zeroed. */
typedef struct map_form {
    int size;
    int depth; /* the option's choice, which counts only if it was given */
    /* A command may set these beforehand, as its own defaults. */
    bool packed;
    const tb_depth *usual_depth; /* or NULL for 16 bits */
} map_form;

/* `size` and `depth`, for OPTION_INCLUDE of a map_form. */
extern const option map_form_options[];

/* The choices of `ends`, as tb_face_ends. */
const char *map_ends_name(int ends);

/* Call before the work: checks that the format can hold the map, and sets the size and the depth of
 * `output`. */
tb_status map_file_plan(job *work, const char *path, map_form *form, tb_face_output *output);

/* Writes a tagged map, packing it first if that is its form, and says how to use it. */
tb_status map_file_write(job *work, const char *path, const map_form *form, tb_image *map);

#endif
