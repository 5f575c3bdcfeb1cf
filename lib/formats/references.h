/* Finding the files that a model names. A `name` is as the file at `from` spells it, with either
 * kind of slash and no URI escapes. Each place that is tried in vain is told to the model's
 * `missed` call, and a lack of memory is left in the model's `out_of_memory`. */
#ifndef TOONBAKE_FORMATS_REFERENCES_H
#define TOONBAKE_FORMATS_REFERENCES_H

#include "formats/model_file.h"

/* Whether `name` starts with a scheme such as "https:". A drive letter is none. */
bool tb_reference_is_url(const char *name);

/* Whether toonbake made this file in an `out` folder. A lost texture may have the same name. */
bool tb_reference_is_bake(const char *path);

/* A copy in the model's arena, or NULL. */
char *tb_with_forward_slashes(tb_model *model, const char *name);

/* The regular local file at `name` as Windows would open it: in any letter case, and without the
 * spaces and dots at its end. Or NULL. */
const char *tb_reference_locate(tb_model *model, const char *from, const char *name);

/* The same, or else where a file is when its model has come from another machine: by the last
 * parts of `name`, beside the model or in a texture folder there. */
const char *tb_reference_find(tb_model *model, const char *from, const char *name);

/* The same for a reader's pictures. A job that wants only geometry does not depend on them, so
 * then no place is told. */
const char *tb_picture_find(tb_model *model, const char *from, const char *name);

/* Whether an output may hold the bytes of `file`: it lies, with links followed, in the character's
 * root. That is the enclosing Unity `Assets` folder, else the project's, else the model's. */
bool tb_reference_is_in_root(tb_model *model, const char *file);

#endif
