/* The `godot` target: a project with the preview's scene, and a folder that drops into any other.
 * Every path inside is relative, so the folder may lie anywhere. */
#ifndef TOONBAKE_JOBS_EXPORT_GODOT_H
#define TOONBAKE_JOBS_EXPORT_GODOT_H

#include "jobs/export/look.h"

tb_status export_godot(exporter *from);

/* Adds character/materials and character/shaders. */
tb_status godot_add_materials(const look *self);

/* Adds the two scenes. */
tb_status godot_add_scenes(const look *self);

/* Prints one float, or a Vector of 2 to 4. */
void godot_print_numbers(tb_buffer *text, const void *floats, int count);

/* Prints a Color, which is sRGB. */
void godot_print_color(tb_buffer *text, tb_vec3 linear, float alpha);

#endif
