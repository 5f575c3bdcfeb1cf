/* Which channels and runs a tag gives to a bake, and whether they still hold it. */
#include "base/parallel.h"
#include "conventions/channel_tags.h"

#include <stdlib.h>

tb_channels tb_channels_parse(const char *text) {
    tb_channels channels = {0};
    for (; *text; text++) {
        const char *letter = strchr(TB_CHANNEL_LETTERS, *text);
        if (!letter || strchr(text + 1, *text) || channels.count == 4) {
            return (tb_channels){0};
        }
        channels.places[channels.count++] = 4 - (int)strlen(letter);
    }
    return channels;
}

tb_channels tb_channels_of(const tb_attribute *attribute, const char *bake) {
    char letters[TB_TAG_SIZE];
    tb_tag_get(&attribute->tag, bake, letters);
    tb_channels channels = tb_channels_parse(letters);
    return attribute->values && fits(channels, attribute->width) ? channels : (tb_channels){0};
}

coverage tb_channels_coverage(const tb_attribute *attribute, const char *bake) {
    coverage parts = {0};
    char key[KEY_SIZE];
    if (tb_channels_of(attribute, bake).count > 0) {
        parts.all = !tb_tag_get(&attribute->tag, key_of(key, bake, "parts"), parts.digits);
    }
    return parts;
}

bool tb_channels_cover(const tb_mesh *mesh, tb_slot slot, const char *bake,
                       const tb_mesh_run *run) {
    coverage parts = tb_channels_coverage(&mesh->attributes[slot], bake);
    return covers(&parts, run, slot);
}

static uint32_t hash_value(const float *value, const tb_channels *channels) {
    const uint32_t odd = 0x9E3779B1U;
    uint32_t codes = 1;
    for (int k = 0; k < channels->count; k++) {
        codes = codes << 8 | (uint32_t)(tb_saturate(value[channels->places[k]]) * 255 + 0.5F);
    }
    codes *= odd;
    return (codes ^ codes >> 15) * odd;
}

typedef struct hashing {
    const tb_attribute *attribute;
    tb_channels channels;
    uint32_t *hashes; /* by value */
} hashing;

static void hash_values(const void *context, uint32_t first, uint32_t end) {
    const hashing *self = context;
    const tb_attribute *attribute = self->attribute;
    for (size_t i = first; i < end; i++) {
        self->hashes[i] = hash_value(attribute->values + attribute->width * i, &self->channels);
    }
}

/* A sum over corners, so that it outlasts reordering and splitting. Files keep it: never change
 * how it is computed. */
uint32_t tb_channels_checksum(const tb_mesh *mesh, tb_slot slot, const char *bake,
                              const tb_edit *edit) {
    const tb_attribute *attribute = edit ? &edit->attribute : &mesh->attributes[slot];
    tb_channels channels = tb_channels_of(attribute, bake);
    coverage parts = tb_channels_coverage(attribute, bake);
    uint32_t *hashes = tb_alloc(attribute->count, sizeof *hashes);
    if (hashes) { /* only for speed */
        tb_parallel_ranges(attribute->count, TB_ITEMS_PER_RANGE, hash_values,
                           &(hashing){attribute, channels, hashes});
    }
    uint32_t sum = 0;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        tb_mesh_run run = run_after(mesh, i, edit);
        uint32_t end = covers(&parts, &run, slot) ? tb_run_end(mesh, &run) : 0;
        for (uint32_t corner = tb_run_start(mesh, &run); corner < end; corner++) {
            sum += hashes ? hashes[tb_attribute_index(attribute, corner)]
                          : hash_value(tb_attribute_at(attribute, corner), &channels);
        }
    }
    free(hashes);
    return sum;
}

bool tb_channels_intact(const tb_mesh *mesh, tb_slot slot, const char *bake) {
    const tb_attribute *attribute = &mesh->attributes[slot];
    if (tb_channels_of(attribute, bake).count == 0) {
        return false;
    }
    char key[KEY_SIZE];
    char sum[KEY_SIZE];
    tb_format(sum, sizeof sum, SUM_FORMAT, tb_channels_checksum(mesh, slot, bake, NULL));
    return tb_tag_is(&attribute->tag, key_of(key, bake, "sum"), sum);
}

bool tb_channel_is_blank(const tb_mesh *mesh, tb_slot slot, const tb_mesh_run *run, int place) {
    float noise = slot == TB_COLOR ? 0.5F / 255 : 0;
    const tb_attribute *attribute = &mesh->attributes[slot];
    if (!tb_run_has(mesh, run, slot) || place >= attribute->width) {
        return true;
    }
    for (uint32_t corner = tb_run_start(mesh, run); corner < tb_run_end(mesh, run); corner++) {
        if (fabsf(tb_attribute_at(attribute, corner)[place] - blank_value(slot)) > noise) {
            return false;
        }
    }
    return true;
}

tb_tag tb_channels_resummed(const tb_mesh *mesh, tb_slot slot) {
    const tb_attribute *attribute = &mesh->attributes[slot];
    tb_tag tag = attribute->tag;
    char value[TB_TAG_SIZE];
    for (word_cursor word = {attribute->tag.text}; next_word(&word);) {
        char key[KEY_SIZE];
        if (tb_channels_of(attribute, word.key).count > 0 &&
            tb_tag_get(&tag, key_of(key, word.key, "sum"), value)) {
            tb_tag_set(&tag, key, SUM_FORMAT, tb_channels_checksum(mesh, slot, word.key, NULL));
        }
    }
    return tag;
}
