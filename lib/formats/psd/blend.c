/* The separable blend modes, by the W3C's "Compositing and Blending" and Photoshop's additions. */
#include "base/kernel.h"
#include "formats/psd/document.h"

#define LEAST_DIVISOR 1e-6F

TB_INLINE float screen(float a, float b) {
    return a + b - a * b;
}

TB_INLINE float hard_light(float a, float b) {
    return b <= 0.5F ? 2 * a * b : screen(a, 2 * b - 1);
}

TB_INLINE float soft_light(float a, float b) {
    return a + (2 * b - 1) * (b <= 0.5F ? a * (1 - a) : sqrtf(tb_max(a, 0)) - a);
}

TB_INLINE float divide(float a, float b) {
    return tb_min(a / tb_max(b, LEAST_DIVISOR), 1);
}

/* Each mode's name, key, and formula of the lower value `a` and the upper `b`. */
#define MODES(MODE)                                                                                \
    MODE(darken, "dark", tb_min(a, b))                                                             \
    MODE(multiply, "mul ", (a * b))                                                                \
    MODE(color_burn, "idiv", 1 - divide(1 - a, b))                                                 \
    MODE(linear_burn, "lbrn", tb_max(a + b - 1, 0))                                                \
    MODE(lighten, "lite", tb_max(a, b))                                                            \
    MODE(screen, "scrn", screen(a, b))                                                             \
    MODE(color_dodge, "div ", divide(a, 1 - b))                                                    \
    MODE(add, "lddg", tb_min(a + b, 1))                                                            \
    MODE(overlay, "over", hard_light(b, a))                                                        \
    MODE(soft_light, "sLit", soft_light(a, b))                                                     \
    MODE(hard_light, "hLit", hard_light(a, b))                                                     \
    MODE(linear_light, "lLit", tb_saturate(a + 2 * b - 1))                                         \
    MODE(pin_light, "pLit", tb_clamp(a, 2 * b - 1, 2 * b))                                         \
    MODE(difference, "diff", fabsf(a - b))                                                         \
    MODE(exclusion, "smud", a + b - 2 * a * b)                                                     \
    MODE(subtract, "fsub", tb_max(a - b, 0))                                                       \
    MODE(divide, "fdiv", divide(a, b))

#define DEFINE(name, key, formula)                                                                 \
    static void blend_##name(const float *lower, float *upper, int count) {                        \
        for (int x = 0; x < count; x++) {                                                          \
            float a = lower[x];                                                                    \
            float b = upper[x];                                                                    \
            upper[x] = (formula);                                                                  \
        }                                                                                          \
    }
MODES(DEFINE)

#define ROW(name, key, formula) {(key), blend_##name},
static const struct {
    const char *key;
    psd_blend blend;
} modes[] = {{"norm", NULL}, {"pass", NULL}, MODES(ROW)};

bool tb_psd_find_blend(const char *key, psd_blend *blend) {
    for (size_t i = 0; i < TB_COUNT(modes); i++) {
        if (strcmp(key, modes[i].key) == 0) {
            *blend = modes[i].blend;
            return true;
        }
    }
    return false;
}
