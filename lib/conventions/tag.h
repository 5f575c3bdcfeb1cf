/* Asset tags: what an output records about how it was made, so that it decodes with no flags.
 * An image's tag has a `kind`. A vertex attribute may hold several bakes, so there each bake uses
 * keys that start with its own name. Keys and values have no spaces. */
#ifndef TOONBAKE_CONVENTIONS_TAG_H
#define TOONBAKE_CONVENTIONS_TAG_H

#include "base/memory.h"
#include "image/image.h"

/* The name under which files store a tag. */
#define TB_TAG_KEY "toonbake"

/* Sets `key`, in its old place if it has one. False, with no change, if the tag would overflow. */
bool tb_tag_set(tb_tag *tag, const char *key, const char *format, ...) TB_PRINTF(3, 4);
void tb_tag_remove(tb_tag *tag, const char *key);

/* Copies the key's value into `value`, or "" and false if there is none. */
bool tb_tag_get(const tb_tag *tag, const char *key, char value[TB_TAG_SIZE]);
bool tb_tag_is(const tb_tag *tag, const char *key, const char *value);
double tb_tag_number(const tb_tag *tag, const char *key, double otherwise);

/* The image's tag as PNG and TGA store it, with `curve=linear` for linear values. A gamma chunk
 * would say the same, but Godot and browsers obey one, and so change the data. */
tb_tag tb_tag_with_curve(const tb_image *image);

/* The reverse: moves the word from a file's tag into `transfer`. It outranks the file's chunks,
 * which a paint program adds without converting anything. */
void tb_tag_take_curve(tb_image *image);

/* The tag in text from a file. Text that is too long or not printable ASCII gives an empty one. */
tb_tag tb_tag_from(tb_span text);

#endif
