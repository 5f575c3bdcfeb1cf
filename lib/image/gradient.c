#include "image/gradient.h"

#include "image/color.h"

#define LEAST_MIDDLE 1e-6F /* keeps a middle off its stops, where the curves divide by zero */

const char *tb_blend_name(int blend) {
    static const char *const names[] = {"srgb", "linear", "oklab", NULL};
    return names[blend];
}

/* Ottosson's Oklab, 2020. Its last matrix is linear, so mixing the cube roots of the cone
 * responses gives the same colours as mixing L, a and b. */
static const tb_affine to_cones = {{0.4122214708F, 0.2119034982F, 0.0883024619F},
                                   {0.5363325363F, 0.6806995451F, 0.2817188376F},
                                   {0.0514459929F, 0.1073969566F, 0.6299787005F}};
static const tb_affine from_cones = {{4.0767416621F, -1.2684380046F, -0.0041960863F},
                                     {-3.3077115913F, 2.6097574011F, -0.7034186147F},
                                     {0.2309699292F, -0.3413193965F, 1.7076147010F}};

static tb_vec4 with_alpha(tb_vec3 rgb, float alpha) {
    return (tb_vec4){rgb.x, rgb.y, rgb.z, alpha};
}

tb_vec4 tb_blend_enter(tb_blend blend, tb_vec4 color) {
    if (blend == TB_BLEND_SRGB) {
        return color;
    }
    tb_vec3 light = tb_srgb_to_linear3(tb_xyz(color));
    if (blend == TB_BLEND_OKLAB) {
        tb_vec3 cones = tb_transform_vector(&to_cones, light);
        light = (tb_vec3){cbrtf(cones.x), cbrtf(cones.y), cbrtf(cones.z)};
    }
    return with_alpha(light, color.w);
}

tb_vec4 tb_blend_leave(tb_blend blend, tb_vec4 mixed) {
    if (blend == TB_BLEND_SRGB) {
        return mixed;
    }
    tb_vec3 light = tb_xyz(mixed);
    if (blend == TB_BLEND_OKLAB) {
        light = tb_transform_vector(&from_cones, tb_mul(light, tb_mul(light, light)));
        light = tb_max3(light, (tb_vec3){0, 0, 0});
    }
    return with_alpha(tb_linear_to_srgb3(light), mixed.w);
}

static float hsv_channel(tb_vec3 hsv, float sixths) {
    float place = fmodf(sixths + 6 * (hsv.x - floorf(hsv.x)), 6);
    return hsv.z - hsv.z * hsv.y * tb_saturate(tb_min(place, 4 - place));
}

tb_vec3 tb_hsv_to_rgb(tb_vec3 hsv) {
    return (tb_vec3){hsv_channel(hsv, 5), hsv_channel(hsv, 3), hsv_channel(hsv, 1)};
}

static tb_vec3 rgb_to_hsv(tb_vec4 color) {
    float value = tb_max(color.x, tb_max(color.y, color.z));
    float chroma = value - tb_min(color.x, tb_min(color.y, color.z));
    if (chroma <= 0 || value <= 0) {
        return (tb_vec3){0, 0, value};
    }
    float sixths = 4 + (color.x - color.y) / chroma;
    if (value == color.x) {
        sixths = (color.y - color.z) / chroma;
    } else if (value == color.y) {
        sixths = 2 + (color.z - color.x) / chroma;
    }
    return (tb_vec3){(sixths < 0 ? sixths + 6 : sixths) / 6, chroma / value, value};
}

/* Equal hues make a whole turn, as in GIMP. */
static tb_vec4 mix_hues(const tb_stop *from, float t) {
    tb_vec3 first = rgb_to_hsv(from[0].color);
    tb_vec3 second = rgb_to_hsv(from[1].color);
    if (from->hue == TB_HUE_RISING && second.x <= first.x) {
        second.x += 1;
    } else if (from->hue == TB_HUE_FALLING && second.x >= first.x) {
        second.x -= 1;
    }
    return with_alpha(tb_hsv_to_rgb(tb_mix3(first, second, t)),
                      tb_mix(from[0].color.w, from[1].color.w, t));
}

static float ease(const tb_stop *from, float t) {
    float middle = tb_clamp(0.5F + from->skew, LEAST_MIDDLE, 1 - LEAST_MIDDLE);
    float line = t <= middle ? 0.5F * t / middle : 0.5F + 0.5F * (t - middle) / (1 - middle);
    switch (from->curve) {
    case TB_STOP_POWER:
        return powf(t, logf(0.5F) / logf(middle));
    case TB_STOP_SINE:
        return 0.5F - 0.5F * cosf((float)TB_PI * line);
    case TB_STOP_SPHERE_RISING:
        return sqrtf(tb_saturate(line * (2 - line)));
    case TB_STOP_SPHERE_FALLING:
        return 1 - sqrtf(tb_saturate(1 - line * line));
    case TB_STOP_STEP:
        return t >= middle ? 1 : 0;
    default:
        return line;
    }
}

/* What the Catmull-Rom spline through four values adds to the line between the inner two. */
static tb_vec3 bow(const tb_vec4 values[4], float t) {
    tb_vec3 step = tb_sub(tb_xyz(values[2]), tb_xyz(values[1]));
    tb_vec3 before = tb_sub(tb_sub(tb_xyz(values[1]), tb_xyz(values[0])), step);
    tb_vec3 after = tb_sub(step, tb_sub(tb_xyz(values[3]), tb_xyz(values[2])));
    return tb_scale(tb_mix3(before, after, t), 0.5F * t * (1 - t));
}

static tb_vec4 stops_at(tb_stops stops, float position, tb_blend blend, float smoothness) {
    size_t passed = 0;
    for (size_t end = stops.count; passed < end;) {
        size_t middle = (passed + end) / 2;
        if (stops.items[middle].position <= position) {
            passed = middle + 1;
        } else {
            end = middle;
        }
    }
    if (passed == 0 || passed == stops.count) {
        return stops.items[passed ? passed - 1 : 0].color;
    }
    const tb_stop *from = &stops.items[passed - 1];
    float t = ease(from, (position - from->position) / (from[1].position - from->position));
    if (from->hue != TB_HUE_NONE) {
        return mix_hues(from, t);
    }
    tb_vec4 first = tb_blend_enter(blend, from[0].color);
    tb_vec4 second = tb_blend_enter(blend, from[1].color);
    tb_vec3 mixed = tb_mix3(tb_xyz(first), tb_xyz(second), t);
    if (smoothness > 0) {
        tb_vec4 around[4] = {
            passed > 1 ? tb_blend_enter(blend, from[-1].color) : first, first, second,
            passed + 1 < stops.count ? tb_blend_enter(blend, from[2].color) : second};
        mixed = tb_add_scaled(mixed, bow(around, t), smoothness);
        mixed = tb_min3(tb_max3(mixed, (tb_vec3){0, 0, 0}), (tb_vec3){1, 1, 1});
    }
    return tb_blend_leave(blend, with_alpha(mixed, tb_mix(first.w, second.w, t)));
}

tb_vec4 tb_gradient_at(const tb_gradient *gradient, float position) {
    tb_vec4 color = stops_at(gradient->colors, position, gradient->blend, gradient->smoothness);
    if (gradient->opacity.count > 0) {
        color.w = stops_at(gradient->opacity, position, TB_BLEND_SRGB, 0).w;
    }
    return color;
}

tb_status tb_gradient_from_row(const tb_image *image, int y, tb_arena *arena, tb_gradient *gradient,
                               tb_log *log) {
    tb_stop *stops = TB_NEW(arena, tb_stop, (size_t)image->width);
    if (!stops) {
        return tb_out_of_memory(log);
    }
    for (int x = 0; x < image->width; x++) {
        stops[x] = (tb_stop){((float)x + 0.5F) / (float)image->width, tb_image_texel(image, x, y)};
    }
    *gradient = (tb_gradient){.colors = {stops, (size_t)image->width}};
    return TB_OK;
}
