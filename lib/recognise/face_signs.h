/* Scores a surface as a face, by the signs of one that it shows. */
#ifndef TOONBAKE_RECOGNISE_FACE_SIGNS_H
#define TOONBAKE_RECOGNISE_FACE_SIGNS_H

#include "recognise/portrait.h"

/* Scores: the least for a face, for one that ends the search of the front, for one that ends all,
 * and the lead over a rival. */
#define PLAUSIBLE 4.0F
#define CONVINCING 6.5F
#define CERTAIN 10.0F
#define CLEAR_LEAD 1.5F

typedef enum sign {
    HEAD_BONE,
    OPEN_EYES,
    DRAWN_EYES,
    NOSE,
    SHAPES,
    SKIN_TONE,
    IN_VIEW,
    ON_TOP,
    TAPER,
    NAMED_FACE,
    CHOSEN,
    NAMED_OTHERWISE,
    OTHER_TONE,
    COVERED,
    LOW_DOWN,
    LONE_BALL,

    FACES_ASIDE,
    SIGN_COUNT
} sign;

#define VOUCHED (1U << HEAD_BONE | 1U << NAMED_FACE | 1U << CHOSEN)

typedef struct candidate {
    tb_affine frame;
    float width;
    float eye_height;  /* above the chin, or 0 if no eyes are seen */
    uint32_t triangle; /* one in its lower face */
    unsigned signs;    /* bits 1 << sign */
    float score;
} candidate;

/* What a surface is judged against. */
typedef struct judge {
    figure *whole;
    tb_box shown;    /* round all that is drawn */
    bool user_chose; /* where the face is */
    bool with_color; /* base maps may be read */
    bool is_aside;   /* the figure is not seen from +Z */
} judge;

/* Whether the user has said that the face is there. */
bool tb_is_chosen(const figure *whole, uint32_t triangle);

/* `face` has its chin and its skin, which reaches `height` above that. `result` is left alone
 * unless the skin has a face's outline. */
tb_status tb_judge_face(const judge *self, portrait *face, float height, candidate *result);

/* The signs in words, or NULL if memory runs out. */
const char *tb_sign_words(unsigned found, tb_arena *arena);

#endif
