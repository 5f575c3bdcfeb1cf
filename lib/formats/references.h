/* The files that a model names: finding them, and naming them from another folder. A `name` is as
 * the model spells it, with either kind of slash and no URI escapes. */
#ifndef TOONBAKE_FORMATS_REFERENCES_H
#define TOONBAKE_FORMATS_REFERENCES_H

#include "base/file.h"

/* Whether `name` starts with a scheme such as "https:". A drive letter is none. */
bool tb_reference_is_url(const char *name);

/* The regular local file at `name`, from the model's folder and in any letter case, or NULL. */
const char *tb_reference_locate(tb_arena *arena, const char *model_path, const char *name);

/* The same, or else where a texture is when its model has come from another machine: by the last
 * parts of `name`, beside the model or in a texture folder there. */
const char *tb_reference_find(tb_arena *arena, const char *model_path, const char *name);

/* What an output at `output_path` must say to reach the file that the model calls `name`, with
 * forward slashes. It is `name` itself, the same pointer, where that serves. NULL if memory runs
 * out. */
const char *tb_reference_rebase(tb_arena *arena, const char *model_path, const char *output_path,
                                const char *name);

#endif
