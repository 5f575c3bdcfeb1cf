/* What binding by names works with. Games name a character's textures alike: OWNER_PART_KIND, as in
 * Avatar_Hero_Body_Lightmap. */
#ifndef TOONBAKE_RECOGNISE_BINDING_NAMES_H
#define TOONBAKE_RECOGNISE_BINDING_NAMES_H

#include "recognise/binding.h"
#include "recognise/names.h"

#define TB_NEAR_FOLDERS 3 /* as far as ../Textures */

typedef struct tb_named_image {
    const char *path;
    tb_use use;    /* TB_USE_COUNT where its name tells none */
    bool has_kind; /* its name tells some kind, perhaps one that we have no use for */
    tb_hint part;  /* set only for base maps */
} tb_named_image;

typedef struct tb_naming {
    tb_binder *binder;
    const tb_asset_files *files;
    const tb_anatomy *anatomy;
    tb_named_image *candidates; /* one for each image */
    bool *drawn;                /* by material */
    tb_name_words model;
    tb_picture_source source;
    tb_log *log;
} tb_naming;

/* Fills in the rest from the first three and `log`. */
tb_status tb_naming_start(tb_naming *self);

/* The words that say whose a texture is: neither a number, a letter nor a part of the body. */
tb_name_words tb_words_owner(const tb_name_words *subject);

/* Keeps the files with the highest score above 0. Of those, all but the first are rivals. */
typedef struct tb_contest {
    int best;
    const char *winner;
    tb_strings rivals;
} tb_contest;

/* A fit is worth more than any distance. */
int tb_contest_score(int fit, int distance);
void tb_contest_enter(tb_binder *binder, tb_contest *self, const char *path, int score);
void tb_contest_bind(tb_binder *binder, int material, tb_use use, const tb_contest *held,
                     const char *evidence);

#endif
