#include "conventions/face_target.h"

#include "base/text.h"
#include "conventions/tag.h"
#include "toonbake/scene.h"

#include <string.h>

#define CENTRE 0.5F
#define CHANNEL_LETTERS "rgba"
/* PrimoToon raises c to (1.5 − _LightArea)³, and _LightArea is 0.55 unless it is changed. */
#define PRIMOTOON_POWER (0.95 * 0.95 * 0.95)

static double linear_threshold(double degrees) {
    return degrees / TB_FACE_BACK;
}

static double linear_angle(double value) {
    return value * TB_FACE_BACK;
}

static double cosine_threshold(double degrees) {
    return (1 - cos(degrees * (TB_PI / 180))) / 2;
}

static double cosine_angle(double value) {
    return acos(fmin(fmax(1 - 2 * value, -1), 1)) * (180 / TB_PI);
}

static double hoyotoon_threshold(double degrees) {
    double c = cosine_threshold(degrees);
    return c * c * (3 - 2 * c);
}

static double hoyotoon_angle(double value) {
    return cosine_angle(0.5 - sin(asin(1 - 2 * value) / 3));
}

static double primotoon_threshold(double degrees) {
    return pow(cosine_threshold(degrees), PRIMOTOON_POWER);
}

static double primotoon_angle(double value) {
    return cosine_angle(pow(value, 1 / PRIMOTOON_POWER));
}

static double liltoon_threshold(double degrees) {
    return 2 * cosine_threshold(degrees) - 0.5;
}

static double liltoon_angle(double value) {
    return cosine_angle((value + 0.5) / 2);
}

/* clang-format off */
#define IN_GREY 1, {TB_FACE_THIS_SIDE, TB_FACE_THIS_SIDE, TB_FACE_THIS_SIDE}, 0, -1
#define IN_ALPHA(blue) 4, {TB_FACE_UNUSED, TB_FACE_UNUSED, blue, TB_FACE_THIS_SIDE}, 3, -1

static const tb_face_target targets[TB_FACE_TARGET_COUNT] = {
    {"linear", "value > angle/180", linear_threshold, linear_angle, 0, 180, IN_GREY,
     "compare with angle/180, and read at 1-u for light from the other side", .packs = true},
    {"cosine", "value > c", cosine_threshold, cosine_angle, 0, 180, IN_GREY,
     "leave the shadow offset at 0", .packs = true},
    {"starrail", "alpha > c", cosine_threshold, cosine_angle, 0, 180, IN_ALPHA(TB_FACE_UNUSED),
     "use it as the Face Map, with Alpha Is Transparency off"},
    /* This shader multiplies the width of the face's outline by B. */
    {"hoyotoon", "alpha > smoothstep(0, 1, c)", hoyotoon_threshold, hoyotoon_angle, 0, 180,
     IN_ALPHA(TB_FACE_ONE),
     "use it as _FaceMapTex, with _FaceMapRotateOffset 0 and Alpha Is Transparency off"},
    {"primotoon", "alpha > c^0.857", primotoon_threshold, primotoon_angle, 0, 180,
     IN_ALPHA(TB_FACE_UNUSED),
     "use it as the face's _LightMapTex, with _LightArea 0.55 and Alpha Is Transparency off, and "
     "give Face Shadow a texture whose alpha is 0"},
    {"liltoon", "value > 0.5 - cos(angle)", liltoon_threshold, liltoon_angle, 60, 120,
     4, {TB_FACE_THIS_SIDE, TB_FACE_OTHER_SIDE, TB_FACE_NECK, TB_FACE_ONE}, 0, 1,
     "use it as the shadow mask with the mask type SDF, Border 0.5 and Blend Y Direction near 0"},
    {"two-sided", "value > angle/180", linear_threshold, linear_angle, 0, 180,
     3, {TB_FACE_THIS_SIDE, TB_FACE_OTHER_SIDE, TB_FACE_ISLAND}, 0, 1,
     "compare with angle/180; read R for light from the right of a front view, and G for the left",
     .packs = true},
    /* It reads the other side at -u, through the sampler of the material's main texture. */
    {"poiyomi", "value > c", cosine_threshold, cosine_angle, 0, 180, IN_GREY,
     "use it as SDF with the Lighting Type SDF, and give the material's main texture the wrap mode "
     "Repeat, since the map is read through that texture's sampler"},
};
/* clang-format on */

const tb_face_target *tb_face_target_get(tb_face_target_id id) {
    return (unsigned)id < TB_FACE_TARGET_COUNT ? &targets[id] : NULL;
}

const char *tb_face_target_name(int id) {
    return (unsigned)id < TB_FACE_TARGET_COUNT ? targets[id].name : NULL;
}

const char *tb_face_import_settings(void) {
    return "sRGB off, no compression, bilinear";
}

int tb_face_channel_of(tb_face_convention convention, bool other_side) {
    const tb_face_target *target = &targets[convention.target];
    if (target->other_channel >= 0) {
        return other_side ? target->other_channel : target->channel;
    }
    return convention.channels ? __builtin_ctz(convention.channels) : target->channel;
}

tb_face_channel tb_face_channel_use(tb_face_convention convention, int channel) {
    const tb_face_target *target = &targets[convention.target];
    if (convention.channels == 0 || target->other_channel >= 0) {
        return target->use[channel];
    }
    return convention.channels >> channel & 1 ? TB_FACE_THIS_SIDE : TB_FACE_UNUSED;
}

double tb_face_fitted_angle(const tb_face_target *target, double key_degrees) {
    double span = target->last_angle - target->first_angle;
    return target->first_angle + key_degrees * span / TB_FACE_BACK;
}

static double unit(double value) {
    return fmin(fmax(value, 0), 1);
}

double tb_face_encode(const tb_face_target *target, double key_degrees) {
    double clamped = fmin(fmax(key_degrees, 0), TB_FACE_BACK);
    return unit(target->threshold(tb_face_fitted_angle(target, clamped)));
}

double tb_face_decode(const tb_face_target *target, double value) {
    double span = target->last_angle - target->first_angle;
    return TB_FACE_BACK * unit((target->angle(unit(value)) - target->first_angle) / span);
}

void tb_face_tag_write(tb_face_convention convention, tb_tag *tag) {
    *tag = (tb_tag){0};
    tb_tag_set(tag, "kind", "face");
    tb_tag_set(tag, "target", "%s", targets[convention.target].name);
    if (convention.mirror_u != CENTRE && targets[convention.target].other_channel < 0) {
        tb_tag_set(tag, "mirror", "%.5f", convention.mirror_u);
    }
    if (convention.uv_set > 0) {
        tb_tag_set(tag, "uv", "%d", convention.uv_set);
    }
    char letters[sizeof CHANNEL_LETTERS] = "";
    bool elsewhere = false;
    for (int channel = 0, count = 0; channel < 4; channel++) {
        bool holds = tb_face_channel_use(convention, channel) == TB_FACE_THIS_SIDE;
        elsewhere |= holds != (targets[convention.target].use[channel] == TB_FACE_THIS_SIDE);
        if (holds) {
            letters[count++] = CHANNEL_LETTERS[channel];
        }
    }
    if (elsewhere) {
        tb_tag_set(tag, "channels", "%s", letters);
    }
    if (convention.backward) {
        tb_tag_set(tag, "unwrap", "backward");
    }
    if (convention.stores_other_side) {
        tb_tag_set(tag, "other-side", "flipped");
    }
}

tb_status tb_face_tag_read(const tb_tag *tag, tb_face_convention *convention, tb_log *log) {
    if (!tag || !convention) {
        return tb_fail(log, TB_BAD_USAGE, "the tag or the convention is NULL");
    }
    *convention = (tb_face_convention){TB_FACE_LINEAR, CENTRE};
    char value[TB_TAG_SIZE];
    if (tb_tag_get(tag, "kind", value) && !tb_tag_is(tag, "kind", "face")) {
        return tb_fail(log, TB_BAD_INPUT, "this was baked as '%s'; use a face map", value);
    }
    int id = TB_FACE_LINEAR;
    if (tb_tag_get(tag, "target", value)) {
        TB_TRY(tb_blame(log, tb_choose(tb_face_target_name, value, &id, TB_UNSUPPORTED, log),
                        "the target in its tag"));
    }
    *convention = (tb_face_convention){id, (float)unit(tb_tag_number(tag, "mirror", CENTRE))};
    convention->backward = tb_tag_is(tag, "unwrap", "backward");
    convention->stores_other_side = tb_tag_is(tag, "other-side", "flipped");
    convention->uv_set = (int)fmin(fmax(tb_tag_number(tag, "uv", 0), 0), TB_MAX_UV_SETS - 1);
    tb_tag_get(tag, "channels", value);
    for (int channel = 0; channel < 4; channel++) {
        convention->channels |= strchr(value, CHANNEL_LETTERS[channel]) ? 1U << channel : 0;
    }
    return TB_OK;
}

float tb_face_sample(const tb_image *map, tb_face_convention convention, float u, float v,
                     float degrees) {
    const tb_face_target *target = &targets[convention.target];
    bool mirrored = degrees < 0 && target->other_channel < 0;
    tb_vec4 tap = tb_image_sample(map, mirrored ? 2 * convention.mirror_u - u : u, v);
    const float channels[] = {tap.x, tap.y, tap.z, tap.w};
    return channels[tb_face_channel_of(convention, degrees < 0)];
}

float tb_face_threshold(tb_face_convention convention, float degrees) {
    return (float)targets[convention.target].threshold(fabsf(degrees));
}
