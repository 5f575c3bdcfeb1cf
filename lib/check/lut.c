/* A LUT's direction and encoding, judged by what holds for every profile. */
#include "check/check_assets.h"
#include "conventions/tag.h"

#define PROBES 32         /* along each side */
#define LEAST_SIDE 8      /* a smaller table is too coarse to judge */
#define CLEAR_RISE 0.2F   /* of light across the table, for its direction to be sure */
#define CLEAR_GLOW 0.002F /* of red on the dark side, from bottom to top, likewise */
#define DARK 0.15F        /* a skin LUT that is nowhere darker has a ramp or paint in it */
#define FITS 0.04F        /* an encoding with a smaller misfit explains the table */
#define MISFITS 0.08F     /* and one with a larger misfit cannot */
#define QUARTER 0.25F

/* The table at a small size, decoded. */
static tb_status probe(const tb_image *lut, tb_lut_axes axes, tb_image *table, tb_log *log) {
    tb_vec3 taps[PROBES][PROBES];
    for (int y = 0; y < PROBES; y++) {
        for (int x = 0; x < PROBES; x++) {
            taps[y][x] = tb_xyz(
                tb_image_sample(lut, ((float)x + 0.5F) / PROBES, ((float)y + 0.5F) / PROBES));
        }
    }
    /* Beckmann's peak would outweigh all the rest, so that table is judged as it is stored. */
    axes.encoding = axes.encoding == TB_LUT_BECKMANN ? TB_LUT_LINEAR : axes.encoding;
    return tb_lut_decode(&(tb_image){PROBES, PROBES, 3, TB_FLOAT, taps}, &axes, table, log);
}

/* The mean over a square of the table, one quarter on a side. Red scatters farthest. */
static float mean_red(const tb_image *table, int column, int row) {
    const int side = 4;
    float sum = 0;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            sum += tb_lut_tap(table, QUARTER * ((float)column + ((float)x + 0.5F) / (float)side),
                              QUARTER * ((float)row + ((float)y + 0.5F) / (float)side))
                       .x;
        }
    }
    return sum / (float)(side * side);
}

typedef struct turn {
    bool swapped;
    bool mirrored;
    bool flipped;
} turn;

static turn find_turn(const tb_image *table, const tb_lut_axes *axes) {
    const int last = 3;
    float along_u = 0;
    float along_v = 0;
    for (int i = 0; i <= last; i++) {
        along_u += QUARTER * (mean_red(table, last, i) - mean_red(table, 0, i));
        along_v += QUARTER * (mean_red(table, i, last) - mean_red(table, i, 0));
    }
    turn found = {0};
    if (!axes->ramped) {
        found.swapped = fabsf(along_v) > CLEAR_RISE && fabsf(along_v) > 2 * fabsf(along_u);
        found.mirrored = along_u < -CLEAR_RISE;
    }
    int dark_side = found.mirrored ? 2 : 1; /* the column just beyond the light's edge */
    float glow = mean_red(table, dark_side, last) - mean_red(table, dark_side, 0);
    /* Light reaches farther into the dark as v rises, but less far as a penumbra widens. */
    found.flipped = (axes->kind == TB_LUT_SHADOW ? -glow : glow) < -CLEAR_GLOW;
    return found;
}

/* `convert` keeps a tag true to the values, so it cannot mend a table whose tag is wrong. */
static void tell_turn(turn found, tb_place place, bool tagged, tb_findings *findings) {
    const tb_code code = TB_CODE_LUT_ORIENTATION;
    const char *flip = NULL;
    if (found.swapped) {
        tb_findings_add(
            findings, code, place,
            "its light changes from top to bottom and not from left to right: u and v are swapped");
    } else if (found.mirrored) {
        tb_findings_add(findings, code, place, "its light falls toward the right: u is mirrored%s",
                        found.flipped ? ", and v is flipped" : "");
        flip = found.flipped ? "both" : "horizontal";
    } else if (found.flipped) {
        tb_findings_add(
            findings, code, place,
            "the row for v = 0 is at the other end than a shader expects: v is flipped");
        flip = "vertical";
    }
    if (flip && !tagged) {
        tb_findings_fix(findings, "convert", "flip=%s", flip);
    }
}

/* How far a table is from what scattering must keep. For skin, D(c) - D(-c) is a straight line
 * through 0, no steeper than c. A penumbra's middle is half lit. */
static float misfit(const tb_image *table, tb_lut_kind kind) {
    const float v = 0.5F;
    if (kind == TB_LUT_SHADOW) {
        return fabsf(tb_lut_tap(table, 0.5F, v).y - 0.5F);
    }
    const float far = 0.9F;       /* the N.L of the outer pair of taps; the inner has half */
    const float gentlest = 0.02F; /* a table that rises less is flat, and fits nothing */
    float outer = tb_lut_tap(table, 0.5F + far / 2, v).y - tb_lut_tap(table, 0.5F - far / 2, v).y;
    float inner = tb_lut_tap(table, 0.5F + far / 4, v).y - tb_lut_tap(table, 0.5F - far / 4, v).y;
    if (outer < gentlest) {
        return 1;
    }
    float bend = fabsf(inner / outer - 0.5F);
    float excess = tb_max(outer - far, 0);
    return bend + excess;
}

/* Changes `axes` to the encoding that the values really have. */
static tb_status settle_encoding(const tb_image *lut, tb_lut_axes *axes, tb_log *log) {
    float misfits[TB_LUT_BECKMANN] = {0};
    tb_lut_encoding best = axes->encoding;
    tb_lut_axes tried = *axes;
    for (int encoding = TB_LUT_FACEWORKS; encoding >= 0; encoding--) {
        tb_image table = {0};
        tried.encoding = (tb_lut_encoding)encoding;
        TB_TRY(probe(lut, tried, &table, log));
        misfits[encoding] = misfit(&table, axes->kind);
        tb_image_free(&table);
        /* FaceWorks' decoding turns any flat image into a fit, so it must be grey at both ends. */
        bool possible =
            encoding != TB_LUT_FACEWORKS ||
            (axes->kind == TB_LUT_SKIN && fabsf(tb_image_sample(lut, 0, 0.5F).y - 0.5F) < DARK);
        best = possible && misfits[encoding] < FITS ? tried.encoding : best;
    }
    axes->encoding = misfits[axes->encoding] > MISFITS ? best : axes->encoding;
    return TB_OK;
}

static bool is_dark_somewhere(const tb_image *lut) {
    bool dark = false;
    for (int corner = 0; corner < 4; corner++) {
        dark = dark || tb_image_sample(lut, (float)(corner & 1), (float)(corner >> 1)).y < DARK;
    }
    return dark;
}

tb_status tb_check_lut(const tb_image *lut, const tb_lut_axes *axes, tb_findings *findings,
                       tb_log *log) {
    tb_place all = tb_place_texels(0, 0, lut->width, lut->height);
    const char *stated = tb_lut_encoding_name((int)axes->encoding);
    bool tagged = tb_tag_is(&lut->tag, "kind", "lut");
    if (tagged && lut->transfer == TB_SRGB && axes->encoding != TB_LUT_SRGB) {
        tb_findings_add(findings, TB_CODE_LUT_ENCODING, all,
                        "it was baked as %s, and the file now says sRGB", stated);
    }
    if (!tb_check_finite(lut, TB_CODE_LUT_NON_FINITE, findings) || axes->kind == TB_LUT_PAINT ||
        tb_min_int(lut->width, lut->height) < LEAST_SIDE) {
        return TB_OK;
    }
    tb_lut_axes real = *axes;
    if (axes->kind != TB_LUT_SPECULAR && !axes->ramped) {
        TB_TRY(settle_encoding(lut, &real, log));
    }
    if (real.encoding != axes->encoding) {
        tb_findings_add(findings, TB_CODE_LUT_ENCODING, all,
                        "its values are encoded as %s, and %s %s",
                        tb_lut_encoding_name((int)real.encoding),
                        tagged ? "its tag says" : "a file like this is read as", stated);
        if (!tagged && real.encoding != TB_LUT_FACEWORKS) {
            tb_findings_fix(findings, "convert", "from=%s to=%s",
                            tb_lut_encoding_name((int)real.encoding), stated);
        }
    }
    if (!tagged && !is_dark_somewhere(lut)) {
        return TB_OK; /* painted, or FaceWorks', whose v may run either way */
    }
    tb_image table = {0};
    TB_TRY(probe(lut, real, &table, log));
    tell_turn(find_turn(&table, &real), all, tagged, findings);
    tb_image_free(&table);
    return TB_OK;
}
