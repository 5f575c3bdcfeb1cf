/* Colour values: the sRGB curve, and colours as people type them. */
#ifndef TOONBAKE_IMAGE_COLOR_H
#define TOONBAKE_IMAGE_COLOR_H

#include "base/memory.h"
#include "base/vector.h"

float tb_srgb_to_linear(float encoded);
float tb_linear_to_srgb(float linear);
tb_vec3 tb_srgb_to_linear3(tb_vec3 encoded);
tb_vec3 tb_linear_to_srgb3(tb_vec3 linear);

/* The same curves in place over many values, vectorised, within 1e-6 of the exact ones. */
void tb_srgb_to_linear_all(float *values, size_t count);
void tb_linear_to_srgb_all(float *values, size_t count);

/* Reads one CSS colour at the start of `text`, as sRGB values and alpha from 0 to 1, and moves
 * `text` past it: #rgb, #rgba, #rrggbb, #rrggbbaa, rgb(), rgba() or a basic name, in any letter
 * case. Six or eight hex digits may lack the #, as painting programs copy them. */
tb_status tb_color_parse(tb_span *text, tb_vec4 *color, tb_log *log);

#endif
