/* The sample's images, each with the channels and the tag that its use asks for. */
#include "character/character.h"
#include "character/paint.h"

#define MASK_SIZE 512

static const struct {
    const char *path;
    void (*paint)(tb_image *image);
    int size;
    int channels;
    tb_transfer transfer;
} textures[TEXTURE_COUNT] = {
    [TEXTURE_FACE] = {"textures/face.png", paint_face, 1024, 3, TB_SRGB},
    [TEXTURE_BODY] = {"textures/body.png", paint_body, 1024, 3, TB_SRGB},
    [TEXTURE_HAIR] = {"textures/hair.png", paint_hair, 1024, 3, TB_SRGB},
    [TEXTURE_EYES] = {"textures/eyes.png", paint_eyes, 1024, 4, TB_SRGB},
    [TEXTURE_LIGHTMAP] = {"textures/lightmap.png", paint_lightmap, 1024, 4, TB_UNTAGGED},
    [TEXTURE_LINES] = {"textures/lines.png", paint_lines, 1024, 1, TB_UNTAGGED},
};

const char *character_texture_path(character_texture texture) {
    return textures[texture].path;
}

static tb_status keep_channels(tb_image *painted, int channels, tb_image *image, tb_log *log) {
    tb_status status = tb_image_convert(painted, channels, TB_U8, image, log);
    tb_image_free(painted);
    return status;
}

tb_status character_paint(character_texture texture, tb_image *image, tb_log *log) {
    int size = textures[texture].size;
    tb_image painted;
    TB_TRY(tb_image_create(&painted, size, size, 4, TB_U8, log));
    textures[texture].paint(&painted);
    painted.transfer = textures[texture].transfer;
    return keep_channels(&painted, textures[texture].channels, image, log);
}

tb_status character_mask(int index, tb_image *image, tb_log *log) {
    tb_image painted;
    TB_TRY(tb_image_create(&painted, MASK_SIZE, MASK_SIZE, 4, TB_U8, log));
    paint_mask(&painted, index);
    return keep_channels(&painted, 1, image, log);
}
