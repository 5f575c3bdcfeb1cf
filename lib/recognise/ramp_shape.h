/* The shape of a ramp with no tag, from its rows: which way it runs, and which rows repeat. */
#ifndef TOONBAKE_RECOGNISE_RAMP_SHAPE_H
#define TOONBAKE_RECOGNISE_RAMP_SHAPE_H

#include "conventions/ramp_layout.h"

/* Whether the rows that `shape` gives to one band agree within a code, or differ only by dither. */
bool tb_ramp_rows_agree(const tb_image *atlas, tb_ramp_shape shape);

/* A tagged ramp runs across. An untagged one runs down if each row is one colour, and the rows
 * only darken or only lighten. */
tb_ramp_course tb_ramp_course_of(const tb_image *image);

/* Such as "downward, from lit at the top". */
const char *tb_ramp_course_words(tb_ramp_course direction);

/* Replaces a ramp that runs down by one band that runs across, and tells which way it ran. */
tb_status tb_ramp_turn_across(tb_image *image, tb_ramp_course *direction, tb_log *log);

typedef enum tb_ramp_evidence {
    TB_RAMP_TAGGED,
    TB_RAMP_MEASURED, /* the fewest bands that its repeated rows allow */
    TB_RAMP_ASSUMED   /* its rows do not repeat: it may be blurred, or no atlas */
} tb_ramp_evidence;

/* The shape to read any ramp image by. One that runs down is one band. Any other untagged one is
 * measured: ten bands are `genshin`, and eight in 16 rows are `starrail`. Failing that, up to ten
 * rows are a band each, a strip at least four times as wide as high is ten bands, and anything else
 * is a hard-to-soft 2-D ramp. */
tb_ramp_evidence tb_ramp_shape_of(const tb_image *image, tb_ramp_shape *shape);

#endif
