#include "jobs/preview/channel_file.h"

#include "base/session.h"

#include <string.h>

typedef struct channel_choice {
    size_t path_size;
    int channel; /* or -1 for the whole image */
    bool inverted;
} channel_choice;

static channel_choice read_ending(const char *spelled) {
    static const char letters[] = "rgba";
    channel_choice whole = {strlen(spelled), -1};
    const char *colon = strrchr(spelled, ':');
    if (!colon) {
        return whole;
    }
    bool inverted = strncmp(colon + 1, "1-", 2) == 0;
    const char *name = colon + (inverted ? 3 : 1);
    const char *letter = strlen(name) == 1 ? strchr(letters, tb_lower(*name)) : NULL;
    return letter ? (channel_choice){(size_t)(colon - spelled), (int)(letter - letters), inverted}
                  : whole;
}

size_t preview_map_path_size(const char *spelled) {
    return read_ending(spelled).path_size;
}

/* The result is grey with alpha, which a shader sees as four equal channels. */
static tb_status take_channel(const tb_image *source, channel_choice choice, tb_image *image,
                              tb_log *log) {
    if (choice.channel == 3 && !tb_image_has_alpha(source)) {
        return tb_fail(log, TB_BAD_INPUT, "the image has no alpha; name one of r, g and b");
    }
    TB_TRY(tb_image_create(image, source->width, source->height, 2, source->depth, log));
    image->tag = source->tag;
    image->transfer = TB_LINEAR;
    for (int y = 0; y < source->height; y++) {
        TB_TRY(tb_carry_on(log));
        for (int x = 0; x < source->width; x++) {
            tb_vec4 texel = tb_image_texel(source, x, y);
            float value = (float[]){texel.x, texel.y, texel.z, texel.w}[choice.channel];
            value = choice.inverted ? 1 - value : value;
            tb_samples_store(tb_image_at(image, x, y), image->depth, (float[]){value, value}, 2);
        }
    }
    return TB_OK;
}

tb_status preview_read_map(job *work, const char *spelled, tb_image *image, tb_log *log) {
    channel_choice choice = read_ending(spelled);
    if (choice.channel < 0) {
        return job_read_image(work, spelled, image, log);
    }
    const char *path = tb_arena_text(&work->arena, spelled, choice.path_size);
    if (!path) {
        return tb_out_of_memory(log);
    }
    tb_image source = {0};
    TB_TRY(job_read_image(work, path, &source, log));
    tb_status status = tb_blame(log, take_channel(&source, choice, image, log), path);
    tb_image_free(&source);
    return status;
}
