/* Materials of our URP shader, samples/shaders/unity/Toon.shader, as `preview` reads them back. */
#ifndef TOONBAKE_JOBS_PREVIEW_UNITY_STYLE_H
#define TOONBAKE_JOBS_PREVIEW_UNITY_STYLE_H

#include "conventions/engine_material.h"
#include "render/style.h"

/* Gives a part the style of a material that has every field of TbMaterial, and leaves it as it is
 * for any other. The part keeps its kind, its alpha and its sides. `engine` may be NULL. */
void unity_read_toon_style(const tb_engine_material *engine, const tb_scene *scene,
                           tb_style *style);

#endif
