/* What the face commands share: reading a map, and choosing and writing one. */
#ifndef TOONBAKE_JOBS_FACE_MAP_FILE_H
#define TOONBAKE_JOBS_FACE_MAP_FILE_H

#include "jobs/face/face_canvas.h"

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

/* The map of a command that draws on a character's face. */
typedef struct drawn_form {
    map_form file;
    tb_face_output output;
    float neck;
    const char *source;
} drawn_form;

/* `depth`, `neck` and `character`, for OPTION_INCLUDE. */
extern const option drawn_form_options[];

drawn_form drawn_form_defaults(void);

/* As map_file_plan. It also reads the face of `model`, and sets the target if none was given. */
tb_status drawn_form_plan(job *work, const char *path, const char *model,
                          const model_choice *choice, drawn_form *form, const face_canvas **face);

/* Writes a tagged map, packing it first if that is its form, and says how to use it. */
tb_status map_file_write(job *work, const char *path, const map_form *form, tb_image *map);

#endif
