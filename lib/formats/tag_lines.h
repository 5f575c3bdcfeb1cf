/* Tags for formats that can keep them only in comments, as lines: "toonbake MESH SLOT TAG", where
 * SLOT is normal, tangent, color or uv0 to uv7. */
#ifndef TOONBAKE_FORMATS_TAG_LINES_H
#define TOONBAKE_FORMATS_TAG_LINES_H

#include "formats/model_format.h"

bool tb_is_tag_line(tb_span line);
bool tb_is_seal_line(tb_span line);

/* Gives the tag to its attribute, if this is a tag line and the scene has that attribute. */
void tb_tag_line_read(tb_span line, tb_scene *scene);

/* Prints a line, between `before` and `after`, for each tag of the scene with its edits. */
void tb_tag_lines_print(const tb_scene *scene, const tb_mesh_edits *edits, const char *before,
                        const char *after, tb_buffer *text);

#endif
