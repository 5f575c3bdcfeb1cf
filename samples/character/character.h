/* The sample character, an anime bust made from curves alone. `toonbake init` writes it out. */
#ifndef TOONBAKE_SAMPLES_CHARACTER_H
#define TOONBAKE_SAMPLES_CHARACTER_H

#include "mesh/scene.h"

#define CHARACTER_MASK_COUNT 9

typedef enum character_texture {
    TEXTURE_FACE,
    TEXTURE_BODY,
    TEXTURE_HAIR,
    TEXTURE_EYES,
    TEXTURE_LIGHTMAP,
    TEXTURE_LINES,
    TEXTURE_COUNT
} character_texture;

/* From the model's folder. */
const char *character_texture_path(character_texture texture);

/* The unbaked model, in `arena`. */
tb_status character_model(tb_arena *arena, tb_scene *scene, tb_log *log);

tb_status character_paint(character_texture texture, tb_image *image, tb_log *log);

/* Mask 0 is lit from the front, and the last from behind. */
tb_status character_mask(int index, tb_image *image, tb_log *log);

/* The texts of toonbake.json and ramp.json. */
extern const char character_manifest[];
extern const char character_ramp[];

#endif
