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

void tb_findings_add(tb_findings *findings, tb_code code, tb_place place, const char *format, ...)
    TB_PRINTF(4, 5);

#endif
