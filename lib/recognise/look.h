/* The style that a character's assets were made for. */
#ifndef TOONBAKE_RECOGNISE_LOOK_H
#define TOONBAKE_RECOGNISE_LOOK_H

#include "recognise/binding.h"

typedef enum tb_look {
    TB_LOOK_NONE,
    TB_LOOK_GENSHIN,
    TB_LOOK_STARRAIL,
    TB_LOOK_GUILTY_GEAR,
    TB_LOOK_MTOON,
    TB_LOOK_MMD
} tb_look;

const char *tb_look_name(int look); /* NULL past the last */

typedef struct tb_look_guess {
    tb_look look;
    const char *evidence;
} tb_look_guess;

/* `is_pmx` says that the model comes from MikuMikuDance. */
tb_status tb_recognise_look(const tb_scene *scene, const tb_binding *bindings, bool is_pmx,
                            tb_picture_source source, tb_look_guess *guess, tb_log *log);

#endif
