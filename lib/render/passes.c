/* What each pass shows of a batch. */
#include "render/diffuse.h"

#include <string.h>

static const struct {
    const char *name;
    bool light; /* its values are light, not data */
    bool lit;   /* the lights change it */
} passes[] = {
    {"color", true, true},
    {"shadow", false, true},
    {"outline", true},
    {"normal"},
    {"outline-normal"},
    {"curvature"},
    {"band"},
    {"specular", true, true},
    {"rim", true, true},
    {"depth"},
    {"uv"},
    {"vertex-color"},
    {"bloom", true},
    {NULL},
};

const char *tb_pass_name(int pass) {
    return passes[pass].name;
}

const char *tb_edge_filter_name(int filter) {
    static const char *const names[] = {"none", "sobel", "laplace", NULL};
    return names[filter];
}

bool tb_pass_is_light(tb_pass pass) {
    return passes[pass].light;
}

bool tb_pass_takes_light(tb_pass pass) {
    return passes[pass].lit;
}

/* Bands that are neighbours, and the day and night of one material, all differ. */
static tb_vec3 band_color(int band) {
    static const tb_vec3 colors[] = {
        {1, 0.2F, 0.2F}, {1, 0.8F, 0.2F}, {0.2F, 0.8F, 0.2F}, {0.2F, 0.6F, 1}, {0.8F, 0.4F, 1}};
    const int count = TB_COUNT(colors);
    const int shades = 4;
    return tb_scale(colors[band % count], 1 / (float)(1 + band / count % shades));
}

static tb_vec3 as_color(tb_vec3 direction) {
    return tb_add_scaled(grey(0.5F), direction, 0.5F);
}

static tb_vec3 data_color(const batch *b, const shading *frame, int i) {
    const projection *lens = &frame->seen->lens;
    switch (frame->options->pass) {
    case TB_PASS_NORMAL:
    case TB_PASS_OUTLINE_NORMAL:
        return as_color(tb_lane(&b->normal, i));
    case TB_PASS_CURVATURE:
        return grey(b->curvature[i]);
    case TB_PASS_BAND:
        return band_color(tb_ramp_model_band(b, i));
    case TB_PASS_DEPTH:
        return grey((lens->farthest - b->depth[i]) / (lens->farthest - lens->nearest));
    case TB_PASS_UV:
        return (tb_vec3){b->uv[0].u[i] - floorf(b->uv[0].u[i]),
                         b->uv[0].v[i] - floorf(b->uv[0].v[i]), 0};
    default:
        return tb_lane(&b->paint.rgb, i);
    }
}

static void show_data(batch *b, const shading *frame) {
    tb_pass pass = frame->options->pass;
    if (pass == TB_PASS_CURVATURE) {
        tb_skin_model_curvature(b, frame);
    } else if (pass == TB_PASS_OUTLINE_NORMAL || pass == TB_PASS_VERTEX_COLOR) {
        tb_batch_show_stored(b, pass);
    }
    EACH_LANE(i, b->count) {
        tb_lane_put(&b->steady, i, data_color(b, frame, i));
    }
}

static void prepare_lit(batch *b, const shading *frame) {
    const tb_render_options *options = frame->options;
    bool all = options->pass == TB_PASS_COLOR;
    if (all) {
        tb_add_matcaps(b, frame);
        tb_add_emission(b, false);
    }
    if (all && tb_dot(options->ambient, options->ambient) > 0) {
        EACH_LANE(i, b->count) {
            add_to_lane(&b->steady, i, tb_mul(tb_lane(&b->base.rgb, i), options->ambient));
        }
    }
    tb_diffuse_prepare(b, frame);
    if (options->cast_shadows || frame->hair_depths) {
        tb_shadows_prepare(b);
    }
    if (all || options->pass == TB_PASS_SPECULAR) {
        tb_specular_prepare(b, frame);
    }
    if (all || options->pass == TB_PASS_RIM) {
        tb_rim_prepare(b, frame);
    }
}

bool tb_batch_prepare(batch *b, const shading *frame) {
    tb_pass pass = frame->options->pass;
    if (frame->seen->purposes[b->pieces[0]->draw].role == HULL_DRAW) {
        tb_color_hull(b);
        return false;
    }
    memset(&b->steady, 0, sizeof b->steady);
    memset(b->ink, 0, sizeof b->ink);
    tb_surface_prepare(b, frame);
    if (passes[pass].lit) {
        prepare_lit(b, frame);
    } else if (pass == TB_PASS_BLOOM) {
        tb_add_emission(b, true);
    } else if (pass != TB_PASS_OUTLINE) {
        show_data(b, frame);
    }
    if (pass == TB_PASS_COLOR || pass == TB_PASS_OUTLINE) {
        tb_add_ink(b);
    }
    return passes[pass].lit;
}

TB_KERNEL static void find_cosines(const batch *b, lighting *restrict light) {
    tb_vec3 toward = light->toward;
    EACH_LANE(i, b->count) {
        light->cosine[i] = tb_dot(tb_lane(&b->normal, i), toward);
        light->change[i] = cosine_change(b, i, toward);
    }
}

void tb_batch_light(const batch *b, const shading *frame, lighting *light) {
    tb_pass pass = frame->options->pass;
    find_cosines(b, light);
    tb_diffuse_light(b, light);
    tb_shadows_light(b, frame, light);
    for (int i = 0; pass != TB_PASS_COLOR && i < b->count; i++) {
        tb_lane_put(&light->color, i, grey(pass == TB_PASS_SHADOW ? light->lit[i] : 0));
    }
    if (pass == TB_PASS_COLOR || pass == TB_PASS_SPECULAR) {
        tb_specular_light(b, light);
    }
    if (pass == TB_PASS_COLOR || pass == TB_PASS_RIM) {
        tb_rim_light(b, light);
    }
}
