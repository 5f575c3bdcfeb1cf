#include "formats/origin.h"

#include "base/bytes.h"
#include "base/session.h"
#include "base/text.h"
#include "conventions/tag.h"
#include "formats/image/codecs.h"
#include "formats/model_file.h"

#include <libdeflate.h>

static void set_whole(tb_seal *origin, const char *kind) {
    origin->state = TB_SEAL_WHOLE;
    tb_format(origin->kind, sizeof origin->kind, "%s", kind);
}

/* 0.1.0 deflated a small picture at level 4, and spliced a large one from pieces, with an empty
 * block at the end. Paint programs do neither, so this tells its files from those that were saved
 * again with their tag. */
static bool is_first_release_stream(tb_span stream) {
    static const uint8_t empty_block[] = {0x01, 0x00, 0x00, 0xFF, 0xFF};
    const size_t ending = sizeof empty_block + 4;
    return tb_starts_with(stream, "\x78\x5E") ||
           (tb_starts_with(stream, "\x78\x01") && stream.size > ending &&
            memcmp(stream.data + stream.size - ending, empty_block, sizeof empty_block) == 0);
}

static bool is_first_release_png(tb_span bytes) {
    static const char *const order[] = {"IHDR", "sRGB", "gAMA", "tEXt", "IDAT", "IEND"};
    tb_reader reader = {.bytes = bytes, .at = strlen(TB_PNG_SIGNATURE), .big_endian = true};
    bool our_stream = false;
    for (size_t i = 0; i < TB_COUNT(order); i++) {
        tb_reader next = reader;
        uint64_t size = tb_read_uint(&next, 4);
        if (tb_starts_with(tb_read_span(&next, 4), order[i])) {
            tb_span data = tb_read_span(&next, size);
            our_stream |= strcmp(order[i], "IDAT") == 0 && is_first_release_stream(data);
            tb_read_uint(&next, 4);
            reader = next;
        }
    }
    return our_stream && tb_reader_left(&reader) == 0;
}

/* TGA and EXR are encoded as they were in 0.1.0. */
static tb_status is_as_encoded(const tb_image *image, tb_span bytes, bool *same, tb_log *log) {
    if (tb_starts_with(bytes, TB_PNG_SIGNATURE)) {
        *same = is_first_release_png(bytes);
        return TB_OK;
    }
    tb_buffer again = {0};
    tb_status status = tb_image_encode(image, image->depth == TB_U8 ? TB_TGA : TB_EXR, &again, log);
    *same = status == TB_OK && again.size == bytes.size &&
            memcmp(again.data, bytes.data, bytes.size) == 0;
    tb_buffer_free(&again);
    return status;
}

static tb_status judge_picture(const char *path, tb_span bytes, tb_seal *origin, tb_log *log) {
    if (!tb_mentions(bytes, "kind=") && !tb_mentions(bytes, "unpainted=")) {
        return TB_OK;
    }
    tb_image image = {0};
    TB_TRY(tb_image_decode(bytes, &image, log));
    char kind[TB_TAG_SIZE];
    bool unedited = false;
    tb_status status = TB_OK;
    if (tb_tag_get(&image.tag, "kind", kind)) {
        status = is_as_encoded(&image, bytes, &unedited, log);
    } else { /* pictures to paint on had the sum of their pixels, and masks had numbers for names */
        size_t size = tb_image_row_size(&image) * (size_t)image.height;
        unedited =
            tb_tag_number(&image.tag, "unpainted", -1) == libdeflate_crc32(0, image.pixels, size);
        tb_format(kind, sizeof kind, "%s",
                  tb_is_letter(*tb_path_name(path)) ? "lightmap-unpack" : "face-masks");
    }
    if (unedited) {
        set_whole(origin, kind);
    }
    tb_image_free(&image);
    return status;
}

static bool has_bake(const tb_scene *scene, const char *name) {
    for (uint32_t mesh = 0; mesh < scene->mesh_count; mesh++) {
        for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
            if (strstr(scene->meshes[mesh].attributes[slot].tag.text, name)) {
                return true;
            }
        }
    }
    return false;
}

/* Programs that export a model again drop its tags. */
static tb_status judge_model(const char *path, const char *likely, tb_seal *origin, tb_log *log) {
    static const char *const bakes[] = {"outline", "curvature"};
    tb_model model;
    tb_status status = tb_model_read(path, &(tb_model_options){.geometry_only = true}, &model, log);
    for (size_t i = 0; status == TB_OK && i < TB_COUNT(bakes); i++) {
        bool preferred = origin->state == TB_UNSEALED || (likely && strcmp(likely, bakes[i]) == 0);
        if (preferred && has_bake(&model.scene, bakes[i])) {
            set_whole(origin, bakes[i]);
        }
    }
    tb_model_free(&model);
    return status;
}

tb_status tb_origin_of(const char *path, tb_span bytes, const char *likely, tb_seal *origin,
                       tb_log *log) {
    *origin = tb_seal_read(path, bytes);
    if (origin->state != TB_UNSEALED) {
        return TB_OK;
    }
    if (tb_starts_with(bytes, "<!") && tb_mentions(bytes, "Made by toonbake 0.1.0.</footer>")) {
        set_whole(origin, "report");
        return TB_OK;
    }
    tb_status status = tb_is_model_path(path) ? judge_model(path, likely, origin, NULL)
                                              : judge_picture(path, bytes, origin, NULL);
    return tb_forgive(status, log); /* what we cannot read is not ours */
}
