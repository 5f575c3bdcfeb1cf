/* The stages of tb_anatomy_find, in their order. Each decides some triangles, and leaves alone
 * those that the user or an earlier stage has. */
#ifndef TOONBAKE_RECOGNISE_STAGES_H
#define TOONBAKE_RECOGNISE_STAGES_H

#include "recognise/portrait.h"

/* Hides what the user says to, what is invisible, and copies and hulls of other parts. */
tb_status tb_hide_shells(figure *whole);

/* Sets the anatomy's `doubt`, or else its `face_evidence` and the first five fields of `face`. Its
 * skin is then the whole surface that the face is on. */
tb_status tb_search_face(figure *whole, portrait *face);

/* Cuts the skin down to the face's own, and finds the landmarks on it. */
tb_status tb_trim_face(portrait *face);

/* Eyes, lashes, brows, the mouth's inside and overlays. */
tb_status tb_find_features(portrait *face);

/* Hides the blank sheets that a game's shader lays over the face or round the body. */
tb_status tb_hide_blanks(const portrait *face);

/* `head` is the bone that the face follows, or -1. */
tb_status tb_find_hair(const portrait *face, int head);

/* Skin and cloth: all that is left. `face` is NULL where there is none. */
tb_status tb_find_skin(figure *whole, const portrait *face);

#endif
