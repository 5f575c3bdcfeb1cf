/* A surface seen from the front as if it were a face, and the landmarks that show on it.
 *
 * Its frame starts at the chin, and its lengths are in face widths: see `face_point`. On most
 * heads, drawn or real, the eyes are then near x = ±0.23 and y = 0.5, and the crown at y = 1.2. */
#ifndef TOONBAKE_RECOGNISE_PORTRAIT_H
#define TOONBAKE_RECOGNISE_PORTRAIT_H

#include "recognise/sight.h"

/* How a landmark was found. */
typedef enum clue {
    CLUE_PROPORTION, /* it was not */
    CLUE_HOLE,
    CLUE_BONE,
    CLUE_PIECE,
    CLUE_PAINT,
    CLUE_BLINK,
    CLUE_PROFILE,
    CLUE_OUTLINE,
    CLUE_LIPS,
    CLUE_USER,
    CLUE_COUNT
} clue;

typedef struct portrait {
    figure *whole;
    tb_arena *arena; /* for its pictures */
    tb_affine frame;
    float width; /* in the figure's units */
    triangle_list skin;
    float least_width; /* that keeps the eyes in the picture */
    sight front;       /* of the skin alone */
    float *filled;     /* its depths, with the holes in it bridged */
    triangle_list hugging;
    sight near;    /* of all else that lies on it, or shows through its holes */
    sight cover;   /* of all else */
    bool colored;  /* `color` is known, and paint is worth looking at */
    tb_vec3 color; /* of the cheeks */
    tb_vec2 places[TB_LANDMARK_COUNT];
    clue clues[TB_LANDMARK_COUNT];
    tb_vec2 eye_size;
} portrait;

static inline tb_vec3 face_point(const portrait *self, tb_vec3 point) {
    return tb_scale(tb_point_in_frame(&self->frame, point), 1 / self->width);
}

/* The place of a pixel's centre. */
static inline tb_vec2 face_place(const portrait *self, int pixel) {
    const sight *view = &self->front;
    return (tb_vec2){column_x(view, pixel % view->width) / self->width,
                     row_y(view, pixel / view->width) / self->width};
}

/* The pixel at a place, or -1. */
static inline int face_pixel(const portrait *self, float x, float y) {
    const sight *view = &self->front;
    int column = column_at(view, x * self->width);
    int row = row_at(view, y * self->width);
    bool inside = column >= 0 && column < view->width && row >= 0 && row < view->height;
    return inside ? row * view->width + column : -1;
}

/* The bridged skin's depth, or -INFINITY beside the face. */
static inline float face_depth(const portrait *self, float x, float y) {
    int pixel = face_pixel(self, x, y);
    return pixel < 0 ? -INFINITY : self->filled[pixel] / self->width;
}

static inline int pixel_count(const portrait *self) {
    return self->front.width * self->front.height;
}

/* The chin, mouth and inner cheeks, which are bare skin on nearly every face. */
static inline bool in_lower_face(tb_vec2 place) {
    return place.y > 0.06F && place.y < 0.36F && fabsf(place.x) < tb_min(0.3F, 1.1F * place.y);
}

#define MOST_CHINS 5

/* Places on the midline, in the frame, where the profile falls away as it does under a chin. Their
 * number is returned, or -1 if memory runs out. Only heights within `bounds` are looked at. */
int tb_find_chins(const figure *whole, triangle_list skin, tb_affine frame, tb_box bounds,
                  tb_arena *arena, tb_vec3 chins[MOST_CHINS]);

/* Sets `width` from the first four fields, or to 0 if the skin has none. It reaches `height` above
 * the chin. These calls return false if memory runs out. */
bool tb_portrait_measure(portrait *self, float height);

/* Draws `front` and `filled`, with about `side` pixels each way. */
bool tb_portrait_draw(portrait *self, int side);

/* The width of the skin just below the eyes, once they are found. */
float tb_portrait_cheeks(const portrait *self);

/* Draws `near` and `cover`, from all that is shown and is not the skin. */
bool tb_portrait_surround(portrait *self);

/* Reads the base maps of what is in `near`, and draws it again without its clear parts. */
tb_status tb_portrait_cut_out(portrait *self);

/* Sets `color`, if the lower face has one. */
tb_status tb_portrait_read_color(portrait *self);

/* How far the colour seen at a pixel is from the skin's. A piece of unknown colour gives 1. */
float tb_portrait_mark(const portrait *self, int pixel);

/* These set their landmarks and clues, unless the user has. Call them in this order. */
tb_status tb_portrait_find_eyes(portrait *self);
void tb_portrait_find_nose(portrait *self);

/* Whether the skin is hollow above or beside the nose, as it is not at the corner of a solid. */
bool tb_portrait_has_nose(const portrait *self);

/* `head` has what was cut from the skin too, and `in_front` tells which of its triangles are skin
 * that is seen from the front. The lips are where the two meet. */
tb_status tb_portrait_find_mouth(portrait *face, triangle_list head, const bool *in_front);

/* These move the frame, the width or a landmark. Draw again afterwards. */
tb_status tb_portrait_place_chin(portrait *face);
tb_status tb_portrait_measure_again(portrait *face);
tb_status tb_portrait_take_placed(portrait *face, tb_landmark landmark);

#endif
