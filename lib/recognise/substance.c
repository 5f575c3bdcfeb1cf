#include "recognise/substance.h"

/* Painted shade and blush darken and redden skin. Clothes that are painted on it differ by more. */
static bool is_like_skin(tb_vec3 color, tb_vec3 tone) {
    const float darkest = 0.6F;
    const float most_tint = 0.25F;
    const float least_warmth = 0.3F; /* of the tone's own lead of red over blue */
    float light = (color.x + color.y + color.z) / (tone.x + tone.y + tone.z);
    return light > darkest && tb_length(tb_add_scaled(color, tone, -light)) < most_tint &&
           color.x - color.z >= tb_min(tone.x - tone.z, least_warmth * (tone.x - tone.z));
}

/* Silver cannot be told from grey cloth, but gold and brass have a hue that little else has. */
static bool is_like_gold(tb_vec3 color) {
    const float least_red = 0.5F;
    const float least_saturation = 0.3F;
    const float reddest = 0.55F; /* green's place between blue and red: hues of 33° to 54° */
    const float greenest = 0.9F;
    float chroma = color.x - color.z;
    float green = color.y - color.z;
    return color.x > least_red && chroma > least_saturation * color.x && green > reddest * chroma &&
           green < greenest * chroma;
}

tb_substance tb_substance_of(tb_feature feature, tb_vec3 color, tb_vec3 skin_tone) {
    if (!tb_may_be_worn(feature) ||
        (feature == TB_FEATURE_SKIN && is_like_skin(color, skin_tone))) {
        return TB_SUBSTANCE_SKIN;
    }
    return is_like_gold(color) ? TB_SUBSTANCE_METAL : TB_SUBSTANCE_CLOTH;
}
