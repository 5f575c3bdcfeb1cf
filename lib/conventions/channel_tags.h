/* The words of a vertex attribute's tag, for those who read them and those who write them. */
#ifndef TOONBAKE_CONVENTIONS_CHANNEL_TAGS_H
#define TOONBAKE_CONVENTIONS_CHANNEL_TAGS_H

#include "base/text.h"
#include "conventions/vertex_channels.h"

#include <string.h>

#define KEY_SIZE 64
/* Four material slots to a digit. Later slots are never recorded as ours, which is the safe side.
 */
#define PART_DIGITS 64
#define SUM_FORMAT "%08x"
#define HEX_DIGITS "0123456789abcdef"

static inline bool fits(tb_channels channels, int width) {
    bool inside = true;
    for (int k = 0; k < channels.count; k++) {
        inside = inside && channels.places[k] < width;
    }
    return inside;
}

static inline unsigned mask_of(tb_channels channels) {
    unsigned mask = 0;
    for (int k = 0; k < channels.count; k++) {
        mask |= 1U << channels.places[k];
    }
    return mask;
}

static inline const char *key_of(char key[KEY_SIZE], const char *bake, const char *field) {
    tb_format(key, KEY_SIZE, "%s.%s", bake, field);
    return key;
}

/* The runs that a tag gives to a bake. */
typedef struct coverage {
    bool all;
    char digits[TB_TAG_SIZE];
} coverage;

static inline unsigned part_number(const tb_mesh_run *run) {
    return (unsigned)run->material_slot + 1;
}

static inline unsigned digit_value(char digit) {
    return (unsigned)strcspn(HEX_DIGITS, (char[]){digit, 0}) % 16;
}

static inline bool covers(const coverage *parts, const tb_mesh_run *run, tb_slot slot) {
    unsigned part = part_number(run);
    bool listed = part / 4 < PART_DIGITS && (digit_value(parts->digits[part / 4]) >> part % 4 & 1);
    return (parts->all || listed) && ((run->absent | run->untagged) >> slot & 1) == 0;
}

/* A run as it is once `edit`, which may be NULL, is saved. */
static inline tb_mesh_run run_after(const tb_mesh *mesh, uint32_t i, const tb_edit *edit) {
    tb_mesh_run run = mesh->runs[i];
    if (tb_edit_covers(edit, i)) {
        run.absent &= ~(1U << edit->slot);
        run.untagged &= ~(1U << edit->slot);
    }
    return run;
}

static inline float blank_value(tb_slot slot) {
    return slot == TB_COLOR ? 1 : 0;
}

/* Steps through a tag's words. `key` is what stands before the "=", and `owner` before any ".". */
typedef struct word_cursor {
    const char *rest;
    char key[TB_TAG_SIZE];
    char owner[TB_TAG_SIZE];
} word_cursor;

static inline bool next_word(word_cursor *word) {
    word->rest += strspn(word->rest, " ");
    tb_format(word->key, TB_TAG_SIZE, "%.*s", (int)strcspn(word->rest, "= "), word->rest);
    tb_format(word->owner, TB_TAG_SIZE, "%.*s", (int)strcspn(word->key, "."), word->key);
    size_t length = strcspn(word->rest, " ");
    word->rest += length;
    return length > 0;
}

coverage tb_channels_coverage(const tb_attribute *attribute, const char *bake);

/* Of the bake as the mesh has it, or as it will once `edit` is saved. */
uint32_t tb_channels_checksum(const tb_mesh *mesh, tb_slot slot, const char *bake,
                              const tb_edit *edit);

#endif
