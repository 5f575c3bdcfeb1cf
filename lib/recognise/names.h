/* What a name hints at, in English, Japanese, Chinese or Korean. This is the only table of such
 * words. A name is never proof: materials get merged, renamed and numbered. */
#ifndef TOONBAKE_RECOGNISE_NAMES_H
#define TOONBAKE_RECOGNISE_NAMES_H

#include <stdbool.h>

/* From the vaguest to the most telling: "FaceEyelash" is lashes, and "Body_Skin" is skin. */
typedef enum tb_hint {
    TB_HINT_NONE,
    TB_HINT_BODY, /* skin on some characters, and all of the clothes on others */
    TB_HINT_SKIN,
    TB_HINT_NECK,
    TB_HINT_HEAD,
    TB_HINT_FACE,
    TB_HINT_NOSE,
    TB_HINT_CLOTH, /* and all else that is worn or carried */
    TB_HINT_HAIR,
    TB_HINT_MOUTH, /* teeth, tongue and jaw too */
    TB_HINT_EYE,
    TB_HINT_BLINK,
    TB_HINT_BROW,
    TB_HINT_LASH,
    TB_HINT_BLUSH,  /* and tears, and other marks laid over the face */
    TB_HINT_EFFECT, /* an outline hull, a shadow caster, a mask or an added shine */
    TB_HINT_COUNT
} tb_hint;

/* The most telling hint in the name of a material, mesh, bone, blend shape or file. */
tb_hint tb_name_hint(const char *name);

/* Whether any word of the name gives this hint. */
bool tb_name_mentions(const char *name, tb_hint hint);

#endif
