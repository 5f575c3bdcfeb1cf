/* Writes Unity's text assets, in the layout that its editor gives them. */
#ifndef TOONBAKE_FORMATS_UNITY_WRITE_H
#define TOONBAKE_FORMATS_UNITY_WRITE_H

#include "formats/unity/unity.h"

/* Appends a .mat file with a blank seal of `kind`, and sorts the material's properties. A texture
 * with no guid is an empty slot. `disabled_pass` may be NULL. */
void tb_unity_write_material(tb_unity_material *material, const char *disabled_pass,
                             const char *kind, tb_buffer *text);

/* Appends a new .meta file for a material, a shader, an include, a script or an FBX, by the
 * extension of `path`, or with NULL for a folder. */
void tb_unity_write_meta(const char *path, const char *guid, tb_buffer *text);

/* Appends a model's .meta file with these materials linked, and with `user_data` where it has none.
 * Links that it has already stay as they are. */
tb_status tb_unity_link_materials(tb_span meta, const tb_unity_remap *remaps, size_t count,
                                  const char *user_data, tb_buffer *text, tb_log *log);

/* Between a linear value and the one that a colour property holds. Above 1, Unity's curve is a
 * plain power. */
float tb_unity_stored_color(float linear);
float tb_unity_linear_color(float stored);

#endif
