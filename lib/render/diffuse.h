/* The diffuse models. Each has a step that no light changes, and one for each light, which finds
 * `cosine` and `change` set and fills `lit` and `color`. */
#ifndef TOONBAKE_RENDER_DIFFUSE_H
#define TOONBAKE_RENDER_DIFFUSE_H

#include "render/batch.h"

/* Half-Lambert, and its change across the pixel. */
TB_INLINE tb_vec2 half_lambert(const lighting *light, int i, float squared) {
    float h = 0.5F * light->cosine[i] + 0.5F;
    return (tb_vec2){h * tb_mix(1, h, squared), light->change[i] * tb_mix(0.5F, h, squared)};
}

/* 0 where a lightmap's G paints a fixed shadow, and 1 where it follows the light. */
TB_INLINE float open_share(float green) {
    const float fades_from = 0.2F;
    const float fades_to = 0.45F;
    return tb_smoothstep(fades_from, fades_to, green);
}

void tb_ramp_model_prepare(batch *b);
void tb_ramp_model_light(const batch *b, lighting *light);

/* The ramp's colours at `u`, in the rows that tb_ramp_model_prepare chose. */
void tb_ramp_model_tap(const batch *b, const float *u, lanes4 *colors);

/* Sets `shade` to the ramp's colour well inside the shadow, for a model with a two-tone edge. */
void tb_ramp_model_shade(batch *b);

/* 1 where the lightmap's id is skin's. False, with no change, if there are no ids. */
bool tb_ramp_model_find_skin(const batch *b, float *shares);

/* The band that a fragment takes. */
int tb_ramp_model_band(const batch *b, int i);

void tb_face_model_prepare(batch *b);
void tb_face_model_light(const batch *b, lighting *light);

/* Sets `curvature` to the skin LUT's v. */
void tb_skin_model_curvature(batch *b, const shading *frame);
void tb_skin_model_prepare(batch *b, const shading *frame);
void tb_skin_model_light(const batch *b, lighting *light);

#endif
