/* A face's UV layout as a picture to paint under. */
#include "base/session.h"
#include "face/mesh_surface.h"
#include "image/image.h"

#include <string.h>

static void cover(tb_image *lines, int x, int y, float share) {
    if (x >= 0 && y >= 0 && x < lines->width && y < lines->height) {
        uint8_t *texel = tb_image_at(lines, x, y);
        texel[TB_ALPHA] = (uint8_t)tb_max_int(texel[TB_ALPHA], (int)(share * UINT8_MAX + 0.5F));
    }
}

/* Wu's line: each step along the longer axis covers the two texels that the line passes between.
 * The ends are in texels from the first texel's centre. */
static void draw_line(tb_image *lines, tb_vec2 from, tb_vec2 to) {
    bool steep = fabsf(to.y - from.y) > fabsf(to.x - from.x);
    from = steep ? (tb_vec2){from.y, from.x} : from;
    to = steep ? (tb_vec2){to.y, to.x} : to;
    float side = (float)(steep ? lines->height : lines->width);
    float slope = to.x != from.x ? (to.y - from.y) / (to.x - from.x) : 0;
    int last = (int)floorf(tb_clamp(tb_max(from.x, to.x), -1, side));
    for (int along = (int)ceilf(tb_clamp(tb_min(from.x, to.x), 0, side)); along <= last; along++) {
        float place = tb_clamp(from.y + ((float)along - from.x) * slope, -2, TB_MAX_SIDE);
        int across = (int)floorf(place);
        for (int next = 0; next < 2; next++) {
            cover(lines, steep ? across + next : along, steep ? along : across + next,
                  1 - fabsf(place - (float)(across + next)));
        }
    }
}

tb_status tb_face_mesh_uv_lines(const tb_face_mesh *face, int width, int height, tb_image *lines,
                                tb_log *log) {
    static const uint8_t blue[] = {0, 140, 255}; /* which shows on black, on white and on skin */
    TB_TRY(tb_image_create(lines, width, height, 4, TB_U8, log));
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++) {
        memcpy((uint8_t *)lines->pixels + 4 * i, blue, sizeof blue);
    }
    const tb_uv_layout *layout = &face->surface->layout;
    for (size_t corner = 0; corner < 3 * (size_t)layout->count && !tb_cancelled(); corner++) {
        tb_vec2 from = layout->uvs[corner];
        tb_vec2 to = layout->uvs[corner % 3 == 2 ? corner - 2 : corner + 1];
        draw_line(lines, (tb_vec2){from.x * (float)width - 0.5F, from.y * (float)height - 0.5F},
                  (tb_vec2){to.x * (float)width - 0.5F, to.y * (float)height - 0.5F});
    }
    return tb_carry_on(log);
}
