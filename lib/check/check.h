/* How a validator adds its findings. */
#ifndef TOONBAKE_CHECK_CHECK_H
#define TOONBAKE_CHECK_CHECK_H

#include "base/memory.h"
#include "base/vector.h"
#include "toonbake/check.h"

static inline tb_place tb_place_texels(int x, int y, int width, int height) {
    return (tb_place){TB_AT_TEXELS, x, y, width, height, {0, 0, 0}};
}

static inline tb_place tb_place_point(tb_vec3 point) {
    return (tb_place){.kind = TB_AT_POINT, .point = point};
}

static inline tb_place tb_place_at_angle(tb_place place, double degrees) {
    place.has_angle = true;
    place.angle = (float)degrees;
    return place;
}

/* The finding starts with the remedy that its code's row gives. */
void tb_findings_add(tb_findings *findings, tb_code code, tb_place place, const char *format, ...)
    TB_PRINTF(4, 5);

/* Gives the finding that was added last a command, with its options as in tb_remedy. Name one only
 * if it will run on this very asset and clear the finding. */
void tb_findings_fix(tb_findings *findings, const char *command, const char *options, ...)
    TB_PRINTF(3, 4);

/* Says what to do by hand about the finding that was added last, and takes its command away. Call
 * tb_findings_fix afterwards to have both. `advice` is not copied. */
void tb_findings_advise(tb_findings *findings, const char *advice);

#endif
