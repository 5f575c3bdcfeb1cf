/* Sub-pixel contours of a coverage image. Coordinates are in texels from the image's top left
 * corner, so the first texel's centre is (0.5, 0.5). */
#ifndef TOONBAKE_IMAGE_CONTOUR_H
#define TOONBAKE_IMAGE_CONTOUR_H

#include "base/memory.h"
#include "image/image.h"
#include "toonbake/face.h"

/* The half-coverage contours of an 8-bit grey image. The stairs of hard edges are smoothed and
 * their corners kept. The loops enclose exactly the centres of the texels of 128 and more. */
tb_status tb_contours_trace(const tb_image *coverage, tb_contours *contours, tb_log *log);

/* A copy for an image of another size. */
tb_status tb_contours_resize(const tb_contours *source, int width, int height, tb_contours *copy,
                             tb_log *log);

/* Safe on zeroed or freed contours. */
void tb_contours_free(tb_contours *contours);

static inline size_t tb_loop_start(const tb_contours *contours, size_t loop) {
    return loop > 0 ? contours->loop_ends[loop - 1] : 0;
}

static inline bool tb_is_past_frame(const tb_contours *contours, tb_vec2 point) {
    return point.x < 0 || point.y < 0 || point.x > (float)contours->width ||
           point.y > (float)contours->height;
}

/* An 8-bit grey image that traces back to these contours: 128 and more inside them, with a ramp of
 * one texel to each side of an edge. */
tb_status tb_contours_draw(const tb_contours *contours, tb_image *coverage, tb_log *log);

#endif
