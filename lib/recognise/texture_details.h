/* The details of a texture's kind, from probes that were already taken. */
#ifndef TOONBAKE_RECOGNISE_TEXTURE_DETAILS_H
#define TOONBAKE_RECOGNISE_TEXTURE_DETAILS_H

#include "recognise/texture.h"
#include "recognise/texture_probes.h"

tb_face_guess tb_face_guess_from(const tb_probes *probes);

/* Whether alpha is a few flat levels at the codes of material ids. */
bool tb_alpha_holds_ids(const tb_probes *probes);

#endif
