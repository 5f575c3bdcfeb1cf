/* Which channels of a texture are the face map, and what the others hold. */
#include "conventions/tag.h"
#include "face/face.h"
#include "image/image.h"
#include "image/rearrange.h"
#include "recognise/texture.h"

#include <string.h>

static bool varies(const tb_image *image, int channel) {
    int offset = tb_image_channel_offset(image, channel);
    if (offset < 0) {
        return false;
    }
    size_t size = tb_sample_size(image->depth);
    size_t step = size * (size_t)image->channels;
    const uint8_t *first = (const uint8_t *)image->pixels + (size_t)offset * size;
    for (size_t i = 1; i < (size_t)image->width * (size_t)image->height; i++) {
        if (memcmp(first + i * step, first, size) != 0) {
            return true;
        }
    }
    return false;
}

bool tb_face_has_other_data(const tb_image *map, tb_face_convention convention) {
    for (int channel = 0; channel < 4; channel++) {
        tb_face_channel use = tb_face_channel_use(convention, channel);
        bool of_map =
            use == TB_FACE_THIS_SIDE || use == TB_FACE_OTHER_SIDE || use == TB_FACE_ISLAND;
        if (!of_map && varies(map, channel)) {
            return true;
        }
    }
    return false;
}

bool tb_face_stays_in_place(tb_face_convention from, tb_face_target_id target) {
    const tb_face_target *to = tb_face_target_get(target);
    bool one_sided = to->other_channel < 0 && tb_face_target_get(from.target)->other_channel < 0;
    return target == from.target ||
           (one_sided && tb_face_channel_use(from, to->channel) == TB_FACE_THIS_SIDE);
}

static bool is_grey(const tb_image *image) {
    const float noise = 0.02F;
    const int probes = 32;
    for (int i = 0; image->channels >= 3 && i < probes * probes; i++) {
        tb_vec4 texel = tb_image_texel(image, i % probes * image->width / probes,
                                       i / probes * image->height / probes);
        if (fabsf(texel.x - texel.y) > noise || fabsf(texel.y - texel.z) > noise) {
            return false;
        }
    }
    return true;
}

tb_status tb_face_convention_of(const tb_image *map, const tb_face_target_id *stated,
                                tb_face_convention *convention, tb_log *log) {
    TB_TRY(tb_face_tag_read(&map->tag, convention, log));
    if (tb_tag_is(&map->tag, "kind", "face")) {
        convention->target = stated ? *stated : convention->target;
        return TB_OK;
    }
    tb_face_guess guess = tb_recognise_face_map(map);
    if (!guess.found && !stated && !is_grey(map)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "none of its channels looks like a face map, which brightens from one side "
                       "to the other; if it is one, name its target");
    }
    convention->target = stated ? *stated : guess.target;
    const tb_face_target *target = tb_face_target_get(convention->target);
    /* A grey target names only a curve. The others name their channels too. */
    bool names_other_channel = target->channel == TB_ALPHA && !(guess.copies >> TB_ALPHA & 1);
    if (guess.found && target->other_channel < 0 && !names_other_channel) {
        convention->channels = guess.copies;
    }
    return TB_OK;
}
