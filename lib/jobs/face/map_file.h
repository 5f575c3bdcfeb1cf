/* What the face commands share: reading a map, and choosing and writing one. */
#ifndef TOONBAKE_JOBS_FACE_MAP_FILE_H
#define TOONBAKE_JOBS_FACE_MAP_FILE_H

#include "face/face.h"
#include "jobs/job.h"

/* --size and --depth, for OPTION_INCLUDE of a tb_face_output. */
extern const option map_output_options[];

/* Reads a map and its convention: the tag's, but with the target `from` if --from was given. Call
 * tb_image_free afterwards, whatever the result. */
tb_status map_file_read(job *work, const char *path, tb_face_target_id from, tb_image *map,
                        tb_face_convention *convention);

/* Call before the work: checks that the format can hold the map, and settles the depth. */
tb_status map_file_plan(job *work, const char *path, tb_face_output *output);

/* Writes the map, and says how to use it. */
tb_status map_file_write(job *work, const char *path, const tb_face_output *output,
                         const tb_image *map);

/* Reads the model's face. Call tb_model_free afterwards, whatever the result. */
struct model_choice;
tb_status map_face_read(job *work, const char *path, const struct model_choice *choice,
                        tb_model *model, tb_face_mesh *face);

#endif
