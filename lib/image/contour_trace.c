/* Marching squares, one loop at a time. */
#include "base/bytes.h"
#include "base/session.h"
#include "image/contour_parts.h"

#include <stdlib.h>

#define NOISE 5 /* codes from full or empty that still count as such */
#define TOP_BITS 0x8080808080808080U

typedef struct tracer {
    const uint8_t *codes;
    int width;
    int height;
    uint8_t *seen; /* a bit for each texel whose left side is on a loop already */
    tb_buffer points;
    tb_buffer ends;
} tracer;

/* A covered texel, and the step to its uncovered neighbour. */
typedef struct crack {
    int x, y, dx, dy;
} crack;

static inline bool in_image(const tracer *self, int x, int y) {
    return (unsigned)x < (unsigned)self->width && (unsigned)y < (unsigned)self->height;
}

static inline int code_at(const tracer *self, int x, int y, int outside) {
    return in_image(self, x, y) ? self->codes[(size_t)y * (size_t)self->width + (size_t)x]
                                : outside;
}

/* How far the edge is from the covered texel's centre. Where the edge is crisp, the texels across
 * it sum to its place; interpolating between two of them would be off by up to 0.09. */
static float edge_offset(const tracer *self, crack at) {
    int inner = code_at(self, at.x, at.y, 0);
    int outer = code_at(self, at.x + at.dx, at.y + at.dy, -1);
    if (outer < 0) {
        return 1;
    }
    if (inner - outer >= UINT8_MAX - NOISE) {
        return 0.5F + (float)(inner + outer - UINT8_MAX) / UINT8_MAX;
    }
    int before = code_at(self, at.x - at.dx, at.y - at.dy, inner);
    int after = code_at(self, at.x + 2 * at.dx, at.y + 2 * at.dy, outer);
    float offset = before - after >= UINT8_MAX - NOISE
                       ? (float)(before + inner + outer + after) / UINT8_MAX - 1.5F
                       : ((float)inner - UINT8_MAX / 2.0F) / (float)(inner - outer);
    return tb_clamp(offset, TB_CENTRE_CLEARANCE, 1 - TB_CENTRE_CLEARANCE);
}

static crack next_crack(const tracer *self, crack at) {
    int ahead_x = at.x - at.dy;
    int ahead_y = at.y + at.dx;
    int ahead = code_at(self, ahead_x, ahead_y, 0);
    int across = code_at(self, ahead_x + at.dx, ahead_y + at.dy, 0);
    bool joined = across >= TB_HALF_COVERED;
    if (joined && ahead < TB_HALF_COVERED) { /* a saddle: the cell's mean decides */
        int behind = code_at(self, at.x, at.y, 0) + code_at(self, at.x + at.dx, at.y + at.dy, 0);
        joined = ahead + across + behind >= 2 * UINT8_MAX;
    }
    if (joined) {
        return (crack){ahead_x + at.dx, ahead_y + at.dy, at.dy, -at.dx};
    }
    return ahead >= TB_HALF_COVERED ? (crack){ahead_x, ahead_y, at.dx, at.dy}
                                    : (crack){at.x, at.y, -at.dy, at.dx};
}

/* False if the texel's left side was visited before. */
static bool visit(tracer *self, int x, int y) {
    size_t texel = (size_t)y * (size_t)self->width + (size_t)x;
    uint8_t bit = (uint8_t)(1U << texel % 8);
    bool fresh = !(self->seen[texel / 8] & bit);
    self->seen[texel / 8] |= bit;
    return fresh;
}

static void trace_loop(tracer *self, int x, int y) {
    size_t first = self->points.size / sizeof(tb_vec2);
    crack at = {x, y, -1, 0};
    do {
        tb_vec2 *point = self->points.size < TB_MAX_BYTES
                             ? tb_buffer_extend(&self->points, sizeof *point)
                             : NULL;
        if (!point) {
            self->points.failed = true;
            return;
        }
        float offset = edge_offset(self, at);
        *point = (tb_vec2){(float)at.x + 0.5F + offset * (float)at.dx,
                           (float)at.y + 0.5F + offset * (float)at.dy};
        at = next_crack(self, at);
    } while (at.dx >= 0 || visit(self, at.x, at.y));
    uint32_t end = (uint32_t)(self->points.size / sizeof(tb_vec2));
    tb_buffer_append(&self->ends, &end, sizeof end);
    self->points.failed |= !tb_loop_smooth((tb_vec2 *)self->points.data + first, end - first);
}

/* The first texel from `x` on that is covered, or is not; the width if there is none. */
static int skip_to(const uint8_t *row, int x, int width, bool covered) {
    const int stride = 4 * sizeof(uint64_t);
    uint64_t skipped = covered ? 0 : TOP_BITS;
    for (; x + stride <= width; x += stride) {
        uint64_t differing = 0;
        for (int i = 0; i < stride; i += sizeof(uint64_t)) {
            differing |= tb_load_uint(row + x + i, sizeof(uint64_t), false) ^ skipped;
        }
        if (differing & TOP_BITS) {
            break;
        }
    }
    while (x < width && (row[x] >= TB_HALF_COVERED) != covered) {
        x++;
    }
    return x;
}

tb_status tb_contours_trace(const tb_image *coverage, tb_contours *contours, tb_log *log) {
    int width = coverage->width;
    tracer self = {coverage->pixels, width, coverage->height};
    self.seen = tb_alloc_zeroed((size_t)width * (size_t)self.height / 8 + 1, 1);
    for (int y = 0; self.seen && !self.points.failed && y < self.height && !tb_cancelled(); y++) {
        const uint8_t *row = tb_image_row(coverage, y);
        for (int x = skip_to(row, 0, width, true); x < width;
             x = skip_to(row, skip_to(row, x, width, false), width, true)) {
            if (visit(&self, x, y)) {
                trace_loop(&self, x, y);
            }
        }
    }
    bool failed = !self.seen || self.points.failed || self.ends.failed;
    free(self.seen);
    *contours = (tb_contours){width,
                              self.height,
                              (tb_vec2 *)self.points.data,
                              self.points.size / sizeof(tb_vec2),
                              (uint32_t *)self.ends.data,
                              self.ends.size / sizeof(uint32_t)};
    tb_status status = failed ? tb_out_of_memory(log) : tb_carry_on(log);
    if (status != TB_OK) {
        tb_contours_free(contours);
    }
    return status;
}

tb_status tb_contours_resize(const tb_contours *source, int width, int height, tb_contours *copy,
                             tb_log *log) {
    *copy = (tb_contours){width,
                          height,
                          tb_alloc(source->point_count, sizeof(tb_vec2)),
                          source->point_count,
                          tb_alloc(source->loop_count, sizeof(uint32_t)),
                          source->loop_count};
    if (!copy->points || !copy->loop_ends) {
        tb_contours_free(copy);
        return tb_out_of_memory(log);
    }
    tb_vec2 scale = {(float)width / (float)source->width, (float)height / (float)source->height};
    for (size_t i = 0; i < source->point_count; i++) {
        copy->points[i] = (tb_vec2){source->points[i].x * scale.x, source->points[i].y * scale.y};
    }
    for (size_t i = 0; i < source->loop_count; i++) {
        copy->loop_ends[i] = source->loop_ends[i];
    }
    return TB_OK;
}

void tb_contours_free(tb_contours *contours) {
    free(contours->points);
    free(contours->loop_ends);
    *contours = (tb_contours){0};
}
