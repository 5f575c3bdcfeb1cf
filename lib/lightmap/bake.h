/* Baking a first lightmap. A measure is traced once on the whole subject, and then painted onto
 * each of its texture sets, which are called sheets here. */
#ifndef TOONBAKE_LIGHTMAP_BAKE_H
#define TOONBAKE_LIGHTMAP_BAKE_H

#include "conventions/ramp_layout.h"
#include "lightmap/lattice.h"

typedef enum tb_measure {
    TB_MEASURE_SHADOW,    /* how open a point is, mostly to the sky, cleaned for cutting in two */
    TB_MEASURE_OCCLUSION, /* the share of even light that arrives */
    TB_MEASURE_THICKNESS  /* the mean length of rays sent inward, as a share of the distance */
} tb_measure;

typedef struct tb_sheet {
    int width;
    int height;
} tb_sheet;

typedef struct tb_bake_options {
    float distance; /* in metres: nothing farther counts. 0 for an eighth of the subject's size */
    float shadow;   /* a point that is less open than this is in fixed shadow */
    float softness; /* the range of openness over which that shadow fades */
    const tb_sheet *sheets;
    float progress[2]; /* the part of the whole job's progress that a measure stands for */
} tb_bake_options;

tb_bake_options tb_bake_defaults(void);

/* The distance that is used, in metres. */
float tb_bake_distance(const tb_subject *subject, const tb_bake_options *options);

/* Free the lattice afterwards, whatever the result. */
tb_status tb_bake_measure(const tb_subject *subject, const tb_bake_options *options,
                          tb_measure measure, tb_lattice *lattice, tb_log *log);

/* One sheet of a measure as a padded 16-bit grey image. Where surfaces share a texel, the highest
 * value stays, so that no surface takes another's shadow. `owners` is optional, and gets the
 * subject's triangle that gave each texel, or TB_NO_OWNER; the image is then not padded. */
#define TB_NO_OWNER UINT32_MAX
tb_status tb_bake_paint(const tb_subject *subject, const tb_lattice *lattice, int sheet,
                        tb_sheet size, tb_image *values, uint32_t *owners, tb_log *log);

/* One sheet of TB_MEASURE_SHADOW as a lightmap's G and A, in two 8-bit grey images. Free them
 * afterwards, whatever the result. */
tb_status tb_bake_layers(const tb_subject *subject, const tb_lattice *lattice,
                         const tb_bake_options *options, int sheet, tb_ramp_layout materials,
                         tb_image *shadow, tb_image *ids, tb_log *log);

#endif
