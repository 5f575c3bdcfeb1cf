/* The words in the names of textures, materials and shader properties. */
#ifndef TOONBAKE_RECOGNISE_TEXTURE_NAMES_H
#define TOONBAKE_RECOGNISE_TEXTURE_NAMES_H

#include "recognise/texture.h"

#define TB_MAX_NAME_WORDS 24
#define TB_NAME_WORD_SIZE 32

/* A name cut at punctuation, at digits, at capitals and where the script changes, in lower case:
 * "Girl_Body1_LightMap" is girl, body, 1, light, map. What does not fit is left out. */
typedef struct tb_name_words {
    int count;
    char words[TB_MAX_NAME_WORDS][TB_NAME_WORD_SIZE];
} tb_name_words;

tb_name_words tb_words_of_name(const char *name);

/* Without the folder and the extension. `path` may be NULL. */
tb_name_words tb_words_of_file(const char *path);

/* Whether one word, or two neighbours together, spell any of `list`, which is parted by spaces. */
bool tb_words_have(const tb_name_words *name, const char *list);

/* Whether every word is one of `list`. */
bool tb_words_are_among(const tb_name_words *name, const char *list);

/* How many of the first name's words the second has too. */
int tb_words_shared(const tb_name_words *first, const tb_name_words *second);

/* What the last telling word says: "Face_Diffuse" is a base and "Base_Normal" a normal map. */
tb_texture_kind tb_words_texture_kind(const tb_name_words *name);

/* The name without the words that tell a kind, or nothing at all, such as "tex" and "mat". What is
 * left says whose texture it is. */
tb_name_words tb_words_subject(const tb_name_words *name);

#endif
