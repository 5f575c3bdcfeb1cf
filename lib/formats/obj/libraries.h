/* The mtllib lines of an OBJ that is written to another folder. */
#ifndef TOONBAKE_FORMATS_OBJ_LIBRARIES_H
#define TOONBAKE_FORMATS_OBJ_LIBRARIES_H

#include "formats/obj/document.h"

typedef struct tb_obj_library_line {
    const char *start; /* of the line, in the file's text */
    const char *names; /* that it must give now */
} tb_obj_library_line;

/* Adds copies of the libraries and their textures to `files`, and a tb_obj_library_line to
 * `changes` for each line, in the file's order. An output in the model's own folder needs neither.
 */
tb_status tb_obj_move_libraries(const tb_obj *obj, const char *path, tb_model_files *files,
                                tb_buffer *changes, tb_log *log);

#endif
