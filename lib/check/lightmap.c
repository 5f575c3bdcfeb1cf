/* A lightmap's material ids: whether each is a material's, and whether its band is painted. */
#include "check/check_assets.h"
#include "check/tally.h"
#include "conventions/tag.h"

#include <stdlib.h>

#define ID_CHANNEL 3
#define ID_NOISE 8 /* codes: real ids are rounded by hand and by compression */
#define NEARLY (1.5F / UINT8_MAX)

typedef struct id_search {
    const tb_image *lightmap;
    bool wanted[TB_CODE_COUNT];
} id_search;

static uint32_t count_wanted(const void *context, int y, int first, int end) {
    const id_search *self = context;
    uint32_t count = 0;
    for (int x = first; x < end; x++) {
        tb_vec4 texel = tb_image_texel(self->lightmap, x, y);
        bool empty = texel.x + texel.y + texel.z + texel.w == 0; /* between the islands */
        count += !empty && self->wanted[(int)(tb_saturate(texel.w) * UINT8_MAX + 0.5F)];
    }
    return count;
}

/* Marks the codes that are no material's, and counts their texels. */
static size_t mark_strays(const size_t *counts, tb_ramp_layout materials, id_search *search) {
    const tb_ramp_layout_row *layout = tb_ramp_layout_get(materials);
    tb_level levels[TB_MAX_LEVELS];
    size_t rest = 0;
    int count = layout->material_count;
    for (int i = 0; i < count; i++) {
        levels[i].code = layout->materials[i].code;
    }
    count = count > 0 ? count : tb_lightmap_levels(counts, levels, &rest);
    size_t strays = 0;
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        bool stray = code != UINT8_MAX; /* as an image with no alpha has it */
        for (int i = 0; i < count; i++) {
            stray = stray && abs(code - levels[i].code) > ID_NOISE;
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
    int commonest = -1;
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        commonest = search.wanted[code] && (commonest < 0 || counts[code] > counts[commonest])
                        ? code
                        : commonest;
    }
    tally found = tb_tally_image(lightmap->width, lightmap->height, count_wanted, &search);
    tb_findings_add(
        findings, TB_CODE_LIGHTMAP_STRAY_LEVELS, tb_tally_place(&found),
        "%zu texels have an alpha that is no material id of the %s layout, most often %d", strays,
        tb_ramp_layout_name((int)materials), commonest);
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
    id_search search = {lightmap};
    int commonest = -1;
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        search.wanted[code] =
            counts[code] > 0 &&
            band == tb_ramp_band_for(shape, (float)code / UINT8_MAX, night > 0 && band >= night);
        commonest = search.wanted[code] && (commonest < 0 || counts[code] > counts[commonest])
                        ? code
                        : commonest;
    }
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
    for (int band = 0; band < (night > 0 && !has_night ? night : shape.bands); band++) {
        bool told = night > 0 && band >= night && is_blank(atlas, shape, band - night);
        if (!told && is_blank(atlas, shape, band)) {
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
    tb_ramp_layout materials = tb_lightmap_materials(lightmap);
    if (!tb_tag_is(&lightmap->tag, "kind", "lightmap")) {
        id_search unused;
        bool eight = mark_strays(counts[ID_CHANNEL], materials, &unused) > 0 &&
                     mark_strays(counts[ID_CHANNEL], TB_RAMP_STARRAIL, &unused) == 0;
        materials = eight ? TB_RAMP_STARRAIL : materials;
        materials = banded && shape.layout != TB_RAMP_PLAIN ? shape.layout : materials;
    }
    check_strays(lightmap, counts[ID_CHANNEL], materials, findings);
    if (banded) {
        check_bands(lightmap, counts[ID_CHANNEL], atlas, shape, findings);
    }
}
