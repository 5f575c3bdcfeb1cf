/* The files that go with a model into another folder, so that it works when that folder is moved.
 * A lack of memory is left in the model's `out_of_memory`. */
#ifndef TOONBAKE_FORMATS_COMPANIONS_H
#define TOONBAKE_FORMATS_COMPANIONS_H

#include "formats/model_format.h"

/* A model on its way to `path`. */
typedef struct tb_move {
    tb_model *model;
    const char *path;
    tb_model_files *files;
    tb_log *log;
    tb_strings sources; /* the file behind each texture that was copied */
    tb_strings names;   /* and what the output calls it */
} tb_move;

/* False if the output is in the model's own folder, where every name holds as it is. */
bool tb_move_changes_folder(tb_move *self);

/* Whether the output needs the bytes of `file`, which may be NULL, and may have them. */
bool tb_move_takes(tb_move *self, const char *file);

/* The output's stem and then `ending`, with no spaces, which part the names of an OBJ's libraries.
 */
const char *tb_move_name(tb_move *self, const char *ending);

/* Adds a file that the output calls `name`, from a buffer of tb_span pieces, which it frees. */
tb_status tb_move_add_copy(tb_move *self, const char *name, tb_buffer *pieces);

/* What the output must say to reach `file` where it is, which the file at `from` calls `name`; with
 * forward slashes. `file` is NULL if it is missing. The result is `name` itself, the same pointer,
 * where that serves. */
const char *tb_move_refer(tb_move *self, const char *from, const char *name, const char *file);

/* The same for a texture, which is copied if the output takes it. It replaces `*name`. */
tb_status tb_move_texture(tb_move *self, const char *from, const char **name, const char *file);

#endif
