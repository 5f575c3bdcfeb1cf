/* A lightmap's material ids: whether each is a material's, and whether its band is painted. */
#include "check/check_assets.h"
#include "check/tally.h"
#include "conventions/tag.h"
#include "recognise/texture.h"

#include <stdlib.h>

#define ID_CHANNEL 3
#define ID_NOISE 8                /* codes: real ids are rounded by hand and by compression */
#define NEARLY (1.5F / UINT8_MAX) /* how close to white or black a blank band is */

typedef struct id_search {
    const tb_image *lightmap;
    bool wanted[TB_CODE_COUNT];
    bool skips_borders;
} id_search;

static int id_at(const tb_image *lightmap, int x, int y) {
    return (int)(tb_saturate(tb_image_texel(lightmap, x, y).w) * UINT8_MAX + 0.5F);
}

/* A soft border between two ids passes through those between them, in a line too thin to see. */
static bool is_on_border(const tb_image *lightmap, int x, int y) {
    int id = id_at(lightmap, x, y);
    for (int near_y = tb_max_int(y - 1, 0); near_y <= tb_min_int(y + 1, lightmap->height - 1);
         near_y++) {
        for (int near_x = tb_max_int(x - 1, 0); near_x <= tb_min_int(x + 1, lightmap->width - 1);
             near_x++) {
            if (abs(id_at(lightmap, near_x, near_y) - id) > ID_NOISE) {
                return true;
            }
        }
    }
    return false;
}

static bool is_between_islands(const tb_image *lightmap, int x, int y) {
    tb_vec4 texel = tb_image_texel(lightmap, x, y);
    return texel.x + texel.y + texel.z + texel.w == 0;
}

static uint32_t count_wanted(const void *context, int y, int first, int end) {
    const id_search *self = context;
    const tb_image *lightmap = self->lightmap;
    uint32_t count = 0;
    for (int x = first; x < end; x++) {
        if (self->wanted[id_at(lightmap, x, y)] && !is_between_islands(lightmap, x, y)) {
            count += !self->skips_borders || !is_on_border(lightmap, x, y);
        }
    }
    return count;
}

/* The wanted code with the most texels, or -1 if none has any. */
static int commonest_wanted(const id_search *search, const size_t *counts) {
    int commonest = -1;
    size_t most = 0;
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        if (search->wanted[code] && counts[code] > most) {
            commonest = code;
            most = counts[code];
        }
    }
    return commonest;
}

/* The code that a lightmap uses for an id. A game's own ids may all stand a few codes off. */
static int code_in_use(const size_t *counts, int id) {
    int commonest = id;
    for (int code = tb_max_int(id - ID_NOISE, 0); code <= tb_min_int(id + ID_NOISE, UINT8_MAX);
         code++) {
        commonest = counts[code] > counts[commonest] ? code : commonest;
    }
    return commonest;
}

/* Marks the codes that are no material's, and counts their texels. */
static size_t mark_strays(const size_t *counts, tb_ramp_layout materials, id_search *search) {
    const tb_ramp_layout_row *layout = tb_ramp_layout_get(materials);
    tb_level levels[TB_MAX_LEVELS];
    size_t rest = 0;
    int count = layout->material_count;
    for (int i = 0; i < count; i++) {
        levels[i].code = code_in_use(counts, layout->materials[i].code);
    }
    count = count > 0 ? count : tb_lightmap_levels(counts, levels, &rest);
    size_t strays = 0;
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        bool stray = code != UINT8_MAX; /* which an image with no alpha reads as, in any layout */
        for (int i = 0; i < count; i++) {
            bool near_id =
                i < layout->material_count && abs(code - layout->materials[i].code) <= ID_NOISE;
            stray = stray && !near_id && abs(code - levels[i].code) > ID_NOISE;
        }
        search->wanted[code] = stray;
        strays += stray ? counts[code] : 0;
    }
    return strays;
}

static void check_strays(const tb_image *lightmap, const size_t *counts, tb_ramp_layout materials,
                         tb_findings *findings) {
    id_search search = {lightmap};
    size_t strays = mark_strays(counts, materials, &search);
    if (strays == 0) {
        return;
    }
    tally found = tb_tally_image(lightmap->width, lightmap->height, count_wanted, &search);
    tb_findings_add(
        findings, TB_CODE_LIGHTMAP_STRAY_LEVELS, tb_tally_place(&found),
        "%zu texels have an alpha that is no material id of the %s layout, most often %d", strays,
        tb_ramp_layout_name((int)materials), commonest_wanted(&search, counts));
    if (tb_ramp_layout_get(materials)->material_count > 0) {
        tb_findings_fix(findings, "lightmap pack", "materials=%s",
                        tb_ramp_layout_name((int)materials));
    }
}

/* Artists leave a band white, and some programs leave it black. */
static bool is_blank(const tb_image *atlas, tb_ramp_shape shape, int band) {
    int y = (int)(tb_ramp_band_v(shape, band) * (float)atlas->height);
    bool white = true;
    bool black = true;
    for (int x = 0; x < atlas->width && (white || black); x++) {
        tb_vec4 texel = tb_image_texel(atlas, x, y);
        white = white && tb_min(texel.x, tb_min(texel.y, texel.z)) > 1 - NEARLY;
        black = black && tb_max(texel.x, tb_max(texel.y, texel.z)) < NEARLY;
    }
    return white || black;
}

static void check_band(const tb_image *lightmap, const size_t *counts, tb_ramp_shape shape,
                       int band, tb_findings *findings) {
    int night = tb_ramp_layout_get(shape.layout)->night;
    bool by_night = night > 0 && band >= night;
    id_search search = {lightmap, .skips_borders = true};
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        search.wanted[code] = band == tb_ramp_band_for(shape, (float)code / UINT8_MAX, by_night);
    }
    int commonest = commonest_wanted(&search, counts);
    if (commonest < 0) {
        return;
    }
    tally found = tb_tally_image(lightmap->width, lightmap->height, count_wanted, &search);
    if (tb_tally_count(&found) > 0) {
        tb_findings_add(
            findings, TB_CODE_RAMP_UNUSED_BAND, tb_tally_place(&found),
            "%zu texels, most with an alpha of %d, select band %d of the ramp, which is blank",
            tb_tally_count(&found), commonest, band);
    }
}

static void check_bands(const tb_image *lightmap, const size_t *counts, const tb_image *atlas,
                        tb_ramp_shape shape, tb_findings *findings) {
    int night = tb_ramp_layout_get(shape.layout)->night;
    bool has_night = false;
    for (int band = night; night > 0 && band < shape.bands; band++) {
        has_night = has_night || !is_blank(atlas, shape, band);
    }
    int painted_bands =
        night > 0 && !has_night ? night : shape.bands; /* all of night may be left out */
    for (int band = 0; band < painted_bands; band++) {
        bool told_by_day = night > 0 && band >= night && is_blank(atlas, shape, band - night);
        if (!told_by_day && is_blank(atlas, shape, band)) {
            check_band(lightmap, counts, shape, band, findings);
        }
    }
}

void tb_check_lightmap(const tb_image *lightmap, tb_lightmap_layout layout, const tb_image *atlas,
                       tb_ramp_shape shape, tb_findings *findings) {
    if (!tb_check_finite(lightmap, TB_CODE_FILE_NON_FINITE, findings) ||
        tb_lightmap_find_role(layout, TB_ROLE_MATERIAL) != ID_CHANNEL) {
        return;
    }
    size_t counts[4][TB_CODE_COUNT];
    tb_lightmap_histogram(lightmap, counts);
    bool banded = atlas && shape.axes == TB_RAMP_BANDS;
    /* The ramp that the ids select from is better evidence than their own levels. */
    bool ramp_decides =
        banded && shape.layout != TB_RAMP_PLAIN && !tb_tag_is(&lightmap->tag, "kind", "lightmap");
    tb_ramp_layout materials =
        ramp_decides ? shape.layout : tb_recognise_lightmap(lightmap, NULL).materials;
    check_strays(lightmap, counts[ID_CHANNEL], materials, findings);
    if (banded) {
        check_bands(lightmap, counts[ID_CHANNEL], atlas, shape, findings);
    }
}
