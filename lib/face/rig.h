/* A face rig: the shadow of an anime face as a few curves in a front view, and the angles of light
 * at which they show. The light is on the right, and the other side is the mirror image.
 *
 * Its units fit any head (see rig_frame.h). x is 0 on the midline and ±1 at the face's edge beside
 * the eyes, and goes on round the sides of the head. y is 0 at the eyes, and the values below at
 * the nose, the mouth and the chin. */
#ifndef TOONBAKE_FACE_RIG_H
#define TOONBAKE_FACE_RIG_H

#include "base/memory.h"
#include "image/image.h"

#define TB_RIG_NOSE (-0.4F)
#define TB_RIG_MOUTH (-0.8F)
#define TB_RIG_CHIN (-1.2F)
#define TB_RIG_EXTENT 3.0F /* no point of a rig or of a head lies farther out, in x or in y */

#define TB_RIG_MOST_KEYS 32 /* of one curve */

typedef struct tb_rig_point {
    float x;
    float y;
    float corner; /* 0: the curve runs smoothly through it; 1: it turns sharply */
} tb_rig_point;

typedef struct tb_rig_path {
    const tb_rig_point *points;
    size_t count; /* at least 1 */
} tb_rig_path;

typedef struct tb_rig_key {
    float angle;
    tb_rig_path path;
} tb_rig_key;

typedef struct tb_rig_keys {
    const tb_rig_key *keys; /* by rising angle, with no two alike */
    size_t count;           /* 1 to TB_RIG_MOST_KEYS */
} tb_rig_keys;

typedef enum tb_rig_kind { TB_RIG_LIGHT, TB_RIG_SHADOW } tb_rig_kind;

/* A closed outline at each key. As the angle rises a light shrinks and a shadow grows. */
typedef struct tb_rig_shape {
    const char *name;
    tb_rig_kind kind;
    bool of_nose; /* the rig's `nose` scales it */
    tb_rig_keys outlines;
} tb_rig_shape;

/* At `angle`, all within `radius` of the polyline is lit, or in shadow. */
typedef struct tb_rig_stroke {
    tb_rig_kind kind;
    float angle;
    float radius;
    float carry; /* the degrees over which it shrinks away to the polyline */
    tb_rig_path path;
} tb_rig_stroke;

/* Each shape is laid over what is before it, and then each stroke. */
typedef struct tb_rig {
    float roundness; /* 0 leaves the terminator as it is drawn, and 1 makes it a ball's */
    float nose;
    tb_rig_keys terminator; /* open curves, with the light to their right */
    const tb_rig_shape *shapes;
    size_t shape_count;
    const tb_rig_stroke *strokes;
    size_t stroke_count;
} tb_rig;

/* A rig as a function of the place: the last angle at which it is lit. Because each place has one
 * such angle, whatever the curves are, the shadows nest. It lives in an arena. */
typedef struct tb_rig_field tb_rig_field;

/* Curves are followed to within `tolerance`. */
tb_status tb_rig_field_create(const tb_rig *rig, float tolerance, tb_arena *arena,
                              const tb_rig_field **field, tb_log *log);

/* Fills a float plane with angle/180 at `places`, a float image of x and y of the same size. `side`
 * is 1, or -1 for light from the left. */
tb_status tb_rig_field_draw(const tb_rig_field *field, const tb_image *places, float side,
                            tb_image *plane, tb_log *log);

/* The x at which the terminator crosses `y`, before any shape is laid over it. */
float tb_rig_terminator_at(const tb_rig_field *field, float angle, float y);

/* Where a point of a shape's key is drawn, once `nose` has scaled it. */
static inline tb_vec2 tb_rig_shape_point(const tb_rig *rig, const tb_rig_shape *shape,
                                         tb_rig_point point) {
    float scale = shape->of_nose ? rig->nose : 1;
    return (tb_vec2){point.x * scale, TB_RIG_NOSE + (point.y - TB_RIG_NOSE) * scale};
}

#endif
