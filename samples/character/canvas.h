/* Paints anti-aliased marks on a square 8-bit RGBA image. */
#ifndef TOONBAKE_SAMPLES_CANVAS_H
#define TOONBAKE_SAMPLES_CANVAS_H

#include "character/curve.h"
#include "character/layout.h"
#include "image/image.h"

typedef enum mark_kind {
    MARK_STROKE,  /* along the curve, whose z is the brush's radius */
    MARK_BLOB,    /* inside the closed curve */
    MARK_POLYGON, /* inside straight lines between the points */
    MARK_ELLIPSE, /* the first point is the middle, and the second the radii */
} mark_kind;

typedef struct mark {
    mark_kind kind;
    uint32_t color; /* 0xRRGGBBAA */
    curve shape;
    float blur;
    uint32_t lower; /* where it is not 0, the colour shades into this toward the mark's bottom */
    const struct mark *clip;
    bool mirrored; /* paint its mirror image in X too */
} mark;

typedef struct canvas {
    tb_image *image;
    area cell;    /* of the image */
    area view;    /* what the cell shows, in the marks' own units */
    float margin; /* of the image, painted around the cell so that filtering bleeds nothing in */
} canvas;

/* These replace what is there, and do not blend. */
void canvas_set_channel(const canvas *self, int index, uint8_t code);
void canvas_fill(const canvas *self, uint32_t color);

/* Lays marks over the cell. Where it is clear, they bring their own alpha. */
void canvas_paint(const canvas *self, const mark *marks, size_t count);

#endif
