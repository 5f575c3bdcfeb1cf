/* The colour of a face map's shadow. Many models hide a face's bad shading by making its shadow the
 * colour of its light, and then no face map would show. Such a face takes the shade of the rest of
 * the skin, so that it matches the neck, or failing that a usual one. */
#include "image/color.h"
#include "jobs/preview/styles.h"
#include "recognise/ramp_shape.h"
#include "render/parts.h"

/* A tint whose every channel is above this, in linear light, darkens white by under ten codes. */
#define FAINTEST_TINT 0.92F

static const tb_vec3 usual_tint = {0.86F, 0.66F, 0.64F};

/* What a part's shade is of its lit colour. */
typedef struct shade_tint {
    bool known; /* false where it varies over the part */
    tb_vec3 color;
} shade_tint;

static bool shows(tb_vec3 tint) {
    return tb_min(tb_min(tint.x, tint.y), tint.z) <= FAINTEST_TINT;
}

/* NULL for a file that the settings name, and for one that cannot be read, of which the stage
 * tells. */
static tb_status shipped_image(const preview *self, const tb_style *style, int map,
                               const tb_image **image) {
    *image = NULL;
    int picture = style->maps[map].picture;
    if ((uint32_t)picture >= self->subject.model.scene.picture_count) {
        return TB_OK;
    }
    tb_log unheard = {0};
    tb_status status = character_image(self->work, &self->subject.model, picture, image, &unheard);
    *image = status == TB_OK ? *image : NULL;
    return tb_ends_the_run(status) ? tb_fail(&self->work->log, status, "%s", unheard.error) : TB_OK;
}

static shade_tint tint_at(const tb_image *table, float u, float v) {
    if (!table) {
        return (shade_tint){0};
    }
    tb_vec3 color = tb_xyz(tb_image_sample(table, u, v));
    return (shade_tint){true, table->transfer == TB_LINEAR ? color : tb_srgb_to_linear3(color)};
}

static bool shades_its_base(const tb_style *style) {
    return !style->shadow_tints_base &&
           style->maps[TB_SHADE_MAP].picture == style->maps[TB_BASE_MAP].picture;
}

static shade_tint tint_of_colors(const tb_style *style) {
    const float darkest = 1e-3F; /* so that a channel with no light is not divided by */
    tb_vec3 lit = tb_xyz(style->base_color);
    tb_vec3 shade = style->shadow_color;
    if (shades_its_base(style)) {
        return (shade_tint){true,
                            {tb_max(shade.x, darkest) / tb_max(lit.x, darkest),
                             tb_max(shade.y, darkest) / tb_max(lit.y, darkest),
                             tb_max(shade.z, darkest) / tb_max(lit.z, darkest)}};
    }
    return (shade_tint){style->shadow_tints_base && !has_map(style, TB_SHADE_MAP), shade};
}

/* Any ramp is left aside. MikuMikuDance's shade is at the bottom of the toon texture. */
static tb_status find_tint(const preview *self, const tb_style *style, shade_tint *tint) {
    const tb_image *toon = NULL;
    TB_TRY(shipped_image(self, style, TB_TOON_MAP, &toon));
    *tint = toon ? tint_at(toon, 0.5F, 1) : tint_of_colors(style);
    return TB_OK;
}

static tb_status find_skin_tint(const preview *self, tb_vec3 *color) {
    *color = usual_tint;
    for (size_t i = 0; i < self->parts.count; i++) {
        const tb_style *style = &self->parts.items[i].style;
        shade_tint tint = {0};
        if (style->kind == TB_SKIN && !self->shells[i]) {
            TB_TRY(find_tint(self, style, &tint));
        }
        if (tint.known && shows(tint.color)) {
            *color = tint.color;
            break;
        }
    }
    return TB_OK;
}

static bool has_ramp_to_itself(const preview *self, const tb_part *face) {
    const tb_scene *scene = &self->subject.model.scene;
    for (size_t i = 0; i < self->parts.count; i++) {
        const tb_part *part = &self->parts.items[i];
        bool is_on_face = part->style.kind == TB_FACE || part->style.kind == TB_EYE;
        if (part->style.maps[TB_RAMP].picture == face->style.maps[TB_RAMP].picture && !is_on_face &&
            tb_part_material(scene, part) != tb_part_material(scene, face)) {
            return false;
        }
    }
    return true;
}

/* A face borrows the neck's colour from an atlas. But a single ramp that ships for the face alone
 * runs from the face's shadow to its light, so its shade is at the dark end. */
static tb_status find_ramp_tint(const preview *self, const tb_part *face, shade_tint *tint) {
    const tb_image *ramp = NULL;
    TB_TRY(has_ramp_to_itself(self, face) ? shipped_image(self, &face->style, TB_RAMP, &ramp)
                                          : TB_OK);
    tb_ramp_shape shape = {0};
    bool is_single = ramp && tb_ramp_shape_of(ramp, &shape) == TB_RAMP_MEASURED &&
                     shape.axes == TB_RAMP_BANDS && shape.bands == 1 &&
                     tb_ramp_course_of(ramp) == TB_RAMP_ACROSS;
    *tint = tint_at(is_single ? ramp : NULL, 0, 0.5F);
    return TB_OK;
}

static void set_tint(tb_style *style, tb_vec3 tint) {
    if (shades_its_base(style)) {
        style->shadow_color = tb_mul(tb_xyz(style->base_color), tint);
    } else {
        style->shadow_color = tint;
        style->shadow_tints_base = true;
        style->maps[TB_SHADE_MAP].picture = -1;
    }
}

static tb_status shade_face(const preview *self, tb_part *face) {
    tb_style *style = &face->style;
    bool has_ramp = has_map(style, TB_RAMP);
    shade_tint tint = {0};
    TB_TRY(has_ramp ? find_ramp_tint(self, face, &tint) : TB_OK);
    bool from_own_ramp = tint.known;
    /* Under any other ramp the colour is still seen to, for the exports that can hold no ramp. */
    TB_TRY(from_own_ramp ? TB_OK : find_tint(self, style, &tint));
    bool is_faint = tint.known && !shows(tint.color);
    TB_TRY(is_faint ? find_skin_tint(self, &tint.color) : TB_OK);
    if (is_faint || from_own_ramp) {
        set_tint(style, tint.color);
        style->own_shade = has_ramp ? from_own_ramp : has_map(style, TB_TOON_MAP);
    }
    return TB_OK;
}

tb_status preview_shade_faces(preview *self) {
    for (size_t i = 0; i < self->parts.count; i++) {
        tb_part *part = &self->parts.items[i];
        const tb_style *style = &part->style;
        if (style->model == TB_DIFFUSE_FACE && has_map(style, TB_FACE_MAP) && !style->own_shade) {
            TB_TRY(shade_face(self, part));
        }
    }
    return TB_OK;
}
