/* The box around some points, square to the axes. */
#ifndef TOONBAKE_BASE_BOX_H
#define TOONBAKE_BASE_BOX_H

#include "base/vector.h"

typedef struct tb_box {
    tb_vec3 low;
    tb_vec3 high;
} tb_box;

/* Around no point at all. */
static inline tb_box tb_box_empty(void) {
    return (tb_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

/* A coordinate that is not a number leaves the box as it is. */
static inline void tb_box_grow(tb_box *self, tb_vec3 point) {
    self->low = tb_min3(point, self->low);
    self->high = tb_max3(point, self->high);
}

static inline tb_vec3 tb_box_size(tb_box self) {
    return tb_sub(self.high, self.low);
}

static inline float tb_box_longest_side(tb_box self) {
    tb_vec3 size = tb_box_size(self);
    return tb_max(size.x, tb_max(size.y, size.z));
}

static inline tb_vec3 tb_box_centre(tb_box self) {
    return tb_mix3(self.low, self.high, 0.5F);
}

/* The box's point that is nearest to `point`, which is that point itself if it is inside. */
static inline tb_vec3 tb_box_nearest(tb_box self, tb_vec3 point) {
    return tb_min3(tb_max3(point, self.low), self.high);
}

#endif
