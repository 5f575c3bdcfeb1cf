/* What a spot of a character is made of, as far as its role and its colour tell. */
#ifndef TOONBAKE_RECOGNISE_SUBSTANCE_H
#define TOONBAKE_RECOGNISE_SUBSTANCE_H

#include "recognise/anatomy.h"

typedef enum tb_substance {
    TB_SUBSTANCE_SKIN, /* with hair and eyes, as in a lightmap's ids */
    TB_SUBSTANCE_CLOTH,
    TB_SUBSTANCE_METAL,
    TB_SUBSTANCE_COUNT
} tb_substance;

/* Whether the colour can make a feature anything but TB_SUBSTANCE_SKIN. */
static inline bool tb_may_be_worn(tb_feature feature) {
    return feature == TB_FEATURE_CLOTH || feature == TB_FEATURE_SKIN;
}

/* Colours are sRGB. `skin_tone` is the character's own. */
tb_substance tb_substance_of(tb_feature feature, tb_vec3 color, tb_vec3 skin_tone);

#endif
