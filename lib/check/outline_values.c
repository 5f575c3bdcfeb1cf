/* Whether the texels of an outline texture are directions at all, and whether they are bent. */
#include "check/outline_meshes.h"

#define BLENDED_PERCENT 40.0 /* of a texture may be short, between corners that point apart */

typedef struct map_reading {
    const tb_image *map;
    tb_channels channels;
    tb_bend undone;
} map_reading;

static uint32_t count_not_unit(const void *context, int y, int first, int end) {
    const map_reading *self = context;
    const int *places = self->channels.places;
    uint32_t count = 0;
    for (int x = first; x < end; x++) {
        tb_vec4 texel = tb_image_texel(self->map, x, y);
        const float values[] = {texel.x, texel.y, texel.z, texel.w};
        tb_vec3 color = {values[places[0]], values[places[1]], values[places[2]]};
        bool empty = color.x + color.y + color.z == 0; /* between the islands */
        count += !empty && !tb_is_about_unit(tb_unbent_vector(color, self->undone));
    }
    return count;
}

void tb_check_outline_map(const tb_image *map, const tb_outline_encoding *encoding,
                          tb_findings *findings) {
    map_reading reading = {map, tb_channels_parse(encoding->channels)};
    if (!tb_check_finite(map, TB_CODE_FILE_NON_FINITE, findings) || reading.channels.count < 3) {
        return;
    }
    size_t texels = (size_t)map->width * (size_t)map->height;
    tally wrong = tb_tally_image(map->width, map->height, count_not_unit, &reading);
    double percent = percent_of(tb_tally_count(&wrong), texels);
    if (percent <= BLENDED_PERCENT) {
        return;
    }
    bool bent = false;
    for (reading.undone = TB_SRGB_ENCODED; !bent && reading.undone < TB_BEND_COUNT;
         reading.undone++) {
        tally left = tb_tally_image(map->width, map->height, count_not_unit, &reading);
        bent = percent_of(tb_tally_count(&left), texels) < BLENDED_PERCENT / 2;
    }
    tb_findings_add(findings, bent ? TB_CODE_OUTLINE_SRGB : TB_CODE_OUTLINE_NOT_UNIT,
                    tb_tally_place(&wrong), "%.0f%% of its texels hold no unit vector%s", percent,
                    bent ? " because the sRGB curve has bent them" : "");
}
