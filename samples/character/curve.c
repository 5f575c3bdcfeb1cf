#include "character/curve.h"

/* An open curve carries on straight past its ends. */
static tb_vec3 point(const curve *self, int index, bool closed) {
    const tb_vec3 *points = self->points;
    int last = self->count - 1;
    if (closed) {
        return points[(index + self->count) % self->count];
    }
    if (index < 0) {
        return tb_mix3(points[1], points[0], 2);
    }
    return index > last ? tb_mix3(points[last - 1], points[last], 2) : points[index];
}

tb_vec3 curve_at(const curve *self, float t, bool closed) {
    int spans = closed ? self->count : self->count - 1;
    int span = tb_clamp_int((int)(t * (float)spans), 0, spans - 1);
    float s = t * (float)spans - (float)span;
    float r = 1 - s;
    tb_vec3 from = point(self, span, closed);
    tb_vec3 to = point(self, span + 1, closed);
    tb_vec3 leaving = tb_sub(to, point(self, span - 1, closed));
    tb_vec3 arriving = tb_sub(point(self, span + 2, closed), from);
    tb_vec3 eased = tb_mix3(from, to, s * s * (3 - 2 * s));
    return tb_add_scaled(tb_add_scaled(eased, leaving, s * r * r / 2), arriving, -s * s * r / 2);
}

float curve_place_at_height(const curve *self, float y) {
    const int halvings = 22;
    float above = 0;
    float below = 1;
    for (int i = 0; i < halvings; i++) {
        float middle = (above + below) / 2;
        *(curve_at(self, middle, false).y > y ? &above : &below) = middle;
    }
    return (above + below) / 2;
}
