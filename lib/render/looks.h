/* Looks: the defaults that make a character's own textures come out as in the game or program that
 * they were made for. The values follow the public re-creations of each shader. */
#ifndef TOONBAKE_RENDER_LOOKS_H
#define TOONBAKE_RENDER_LOOKS_H

#include "recognise/anatomy.h"
#include "recognise/look.h"
#include "render/style.h"

/* What a look needs to know of a part, beside its style. */
typedef struct tb_look_subject {
    tb_feature feature;
    bool own_toon_values; /* its material states its shade and its outline */
    float metre;          /* as tb_default_metre gives it */
    int picture_height;   /* in pixels */
    bool sides_stated; /* some of the materials are double-sided, so the others are meant not to be
                        */
} tb_look_subject;

/* Changes a style whose maps are already bound. */
void tb_look_apply(tb_look look, const tb_look_subject *subject, tb_style *style);

#endif
