/* Highlights. Most are steps on N·H or N·V, which a lightmap's R and B switch on and shape. */
#include "base/approximate.h"
#include "render/batch.h"

/* A lightmap's R chooses the kind of highlight, and its B widens it. Shaders raise both to 1/2.2
 * and cut them at 100, 150, 250 and 200 of 255. These are the stored values that meet those cuts.
 */
#define LIT_SIDE_FROM 0.127530F
#define BOTH_SIDES_FROM 0.311180F
#define METAL_FROM 0.957370F
#define WIDE_FROM 0.585973F
#define WIDENING 2.0F
#define METAL_LOBE_CUT 0.5F
#define UNMAPPED_METAL_UP 0.3F /* with no matcap, metal shines where it faces so far upward */

/* The half vector's cosine with the normal. */
typedef struct halfway {
    tb_lanes direction;
    float cosine[LANES];
    float change[LANES];
} halfway;

TB_KERNEL static void find_halfway(const batch *b, tb_vec3 toward, halfway *restrict half) {
    EACH_LANE(i, b->count) {
        tb_vec3 direction = unit(tb_add(toward, tb_lane(&b->to_eye, i)));
        tb_lane_put(&half->direction, i, direction);
        half->cosine[i] = tb_saturate(tb_dot(tb_lane(&b->normal, i), direction));
        half->change[i] = cosine_change(b, i, direction);
    }
}

/* The part of metal that no light changes: the stepped matcap, and B⁷. */
void tb_specular_prepare(batch *b, const shading *frame) {
    if (b->part->style.specular.layered == 0) {
        return;
    }
    lanes4 matcap;
    bool mapped = tb_matcap_tap(b, frame, TB_METAL_MATCAP, &matcap);
    tb_vec3 up = frame->seen->lens.up;
    EACH_LANE(i, b->count) {
        float shape = b->lightmap.rgb.z[i];
        float cube = shape * shape * shape;
        float shine = mapped ? (float)(matcap.rgb.x[i] >= b->part->style.specular.metal_cut)
                             : soft_step(tb_dot(tb_lane(&b->normal, i), up) - UNMAPPED_METAL_UP,
                                         cosine_change(b, i, up));
        b->metal[i] = shine + cube * cube * shape;
    }
}

TB_KERNEL static void add_layered(const batch *b, const halfway *half, lighting *restrict light) {
    tb_specular_style style = b->part->style.specular;
    float lobe_edge = tb_pow(METAL_LOBE_CUT, 1 / style.metal_gloss);
    tb_vec3 color = tb_scale(style.color, style.layered);
    EACH_LANE(i, b->count) {
        float kind = b->lightmap.rgb.x[i];
        float shape = b->lightmap.rgb.z[i];
        float lit = light->lit[i];
        bool both = kind >= BOTH_SIDES_FROM;
        float width = style.width * ((both & (shape >= WIDE_FROM)) ? WIDENING : 1.0F);
        float sheet = soft_step(b->facing[i] - (1 - width), b->facing_change[i]) * (both ? 1 : lit);
        float metal = soft_step(half->cosine[i] - lobe_edge, half->change[i]) * shape + b->metal[i];
        float amount = kind >= METAL_FROM ? metal : sheet;
        add_to_lane(
            &light->color, i,
            tb_scale(tb_mul(tb_lane(&b->base.rgb, i), color), kind >= LIT_SIDE_FROM ? amount : 0));
    }
}

TB_KERNEL static void add_cel(const batch *b, const halfway *half, lighting *restrict light) {
    float gloss = b->part->style.cel.gloss;
    float of_base = b->part->style.cel.highlight_in_any_model ? 1 : 0;
    tb_vec3 color = tb_scale(b->part->style.specular.color, b->part->style.cel.highlight);
    EACH_LANE(i, b->count) {
        float size = b->lightmap.rgb.z[i];
        float edge = tb_pow(tb_saturate(1 - size), 1 / gloss);
        float inside = size > 0 ? 1 - soft_step(edge - half->cosine[i], half->change[i]) : 0;
        tb_vec3 tint = tb_mix3(grey(1), tb_scale(tb_lane(&b->base.rgb, i), light->lit[i]), of_base);
        add_to_lane(&light->color, i, tb_scale(tb_mul(color, tint), inside * b->lightmap.rgb.x[i]));
    }
}

TB_KERNEL static void add_hair_band(const batch *b, const halfway *half, lighting *restrict light) {
    tb_specular_style style = b->part->style.specular;
    float unmasked = b->part->maps[TB_LIGHTMAP] ? 0 : 1;
    EACH_LANE(i, b->count) {
        float band = soft_step(half->cosine[i] - (1 - style.hair_range), half->change[i]) *
                     soft_step(b->facing[i] - (1 - style.hair_view_range), b->facing_change[i]);
        band *= tb_max(b->lightmap.rgb.z[i], unmasked) * tb_mix(style.hair_dark, 1, light->lit[i]);
        add_to_lane(&light->color, i, tb_scale(style.color, band * style.hair_band));
    }
}

/* Adds a lobe, through its ramp if it has one. `dark` is what is left of it in shadow. */
TB_INLINE void add_lobe(const batch *b, const float *lobe, int ramp, float strength, float dark,
                        lighting *restrict light) {
    lanes4 colors;
    tb_map_through_ramp(b, ramp, lobe, &colors);
    tb_vec3 color = tb_scale(b->part->style.specular.color, strength);
    EACH_LANE(i, b->count) {
        add_to_lane(
            &light->color, i,
            tb_scale(tb_mul(tb_lane(&colors.rgb, i), color), tb_mix(dark, 1, light->lit[i])));
    }
}

TB_KERNEL static void add_blinn(const batch *b, const halfway *half, lighting *restrict light) {
    tb_specular_style style = b->part->style.specular;
    float lobe[LANES];
    EACH_LANE(i, b->count) {
        lobe[i] = tb_pow(half->cosine[i], style.gloss);
    }
    add_lobe(b, lobe, TB_SPECULAR_RAMP, style.blinn, 0, light);
}

TB_KERNEL static void add_strand(const batch *b, const halfway *half, lighting *restrict light) {
    tb_specular_style style = b->part->style.specular;
    const tb_lanes *along = style.strand_along_u ? &b->tangent.rgb : &b->bitangent;
    float lobe[LANES];
    EACH_LANE(i, b->count) {
        tb_vec3 strand =
            unit(tb_add_scaled(tb_lane(along, i), tb_lane(&b->normal, i), style.strand_shift));
        float cosine = tb_dot(strand, tb_lane(&half->direction, i));
        lobe[i] = tb_pow(tb_saturate(1 - cosine * cosine), style.strand_gloss / 2);
    }
    add_lobe(b, lobe, TB_STRAND_RAMP, style.strand, style.hair_dark, light);
}

void tb_specular_light(const batch *b, lighting *light) {
    const tb_style *style = &b->part->style;
    bool cel_highlight = style->model == TB_DIFFUSE_CEL || style->cel.highlight_in_any_model;
    const struct {
        bool on;
        void (*add)(const batch *b, const halfway *half, lighting *light);
    } terms[] = {
        {style->specular.layered > 0, add_layered},
        {cel_highlight && b->part->maps[TB_LIGHTMAP], add_cel},
        {style->specular.hair_band > 0, add_hair_band},
        {style->specular.blinn > 0, add_blinn},
        {style->specular.strand > 0, add_strand},
    };
    halfway half;
    bool found = false;
    for (size_t k = 0; k < TB_COUNT(terms); k++) {
        if (terms[k].on && !found) {
            find_halfway(b, light->toward, &half);
            found = true;
        }
        if (terms[k].on) {
            terms[k].add(b, &half, light);
        }
    }
}
