#include "recognise/look.h"

const char *tb_look_name(int look) {
    static const char *const names[] = {"none",  "genshin", "starrail", "guilty-gear",
                                        "mtoon", "mmd",     NULL};
    return names[look];
}

/* A picture with this use, or -1. If over half of the uses are of one picture, it is that one, by
 * Boyer and Moore's majority vote. */
static int commonest(const tb_scene *scene, const tb_binding *bindings, tb_use use) {
    int leader = -1;
    int lead = 0;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        int picture = bindings[i].maps[use].picture;
        if (picture >= 0) {
            leader = lead == 0 ? picture : leader;
            lead += picture == leader ? 1 : -1;
        }
    }
    return leader;
}

static tb_status read_one(tb_picture_source source, int picture, const tb_image **image,
                          tb_log *log) {
    *image = NULL;
    return picture < 0 ? TB_OK : source.read(source.context, &picture, 1, image, log);
}

/* Ramps are tiny, so they are asked before a lightmap is decoded. */
static tb_status look_of_ramps(const tb_scene *scene, const tb_binding *bindings,
                               tb_picture_source source, tb_look_guess *guess, tb_log *log) {
    for (uint32_t i = 0; i < scene->material_count && !guess->look; i++) {
        int ramp = bindings[i].maps[TB_USE_RAMP].picture;
        const tb_image *image = NULL;
        TB_TRY(read_one(source, ramp, &image, log));
        tb_ramp_layout layout =
            image ? tb_recognise_ramp(image, scene->pictures[ramp].name).shape.layout
                  : TB_RAMP_PLAIN;
        if (layout == TB_RAMP_STARRAIL) {
            *guess =
                (tb_look_guess){TB_LOOK_STARRAIL, "it has lightmaps, and ramps of eight bands"};
        } else if (layout != TB_RAMP_PLAIN) {
            *guess = (tb_look_guess){TB_LOOK_GENSHIN, "it has lightmaps, and ramps of ten bands"};
        }
    }
    return TB_OK;
}

static tb_status look_of_game(const tb_scene *scene, const tb_binding *bindings, int lightmap,
                              tb_picture_source source, tb_look_guess *guess, tb_log *log) {
    TB_TRY(look_of_ramps(scene, bindings, source, guess, log));
    if (guess->look) {
        return TB_OK;
    }
    bool has_ramp = commonest(scene, bindings, TB_USE_RAMP) >= 0;
    if (!has_ramp && commonest(scene, bindings, TB_USE_SHADE) >= 0) {
        *guess =
            (tb_look_guess){TB_LOOK_GUILTY_GEAR, "it has lightmaps and shade maps, and no ramp"};
        return TB_OK;
    }
    const tb_image *image = NULL;
    TB_TRY(read_one(source, lightmap, &image, log));
    if (!image) {
        return TB_OK;
    }
    tb_lightmap_guess seen = tb_recognise_lightmap(image, scene->pictures[lightmap].name);
    if (seen.layout == TB_LIGHTMAP_ILM && !has_ramp) {
        *guess = (tb_look_guess){TB_LOOK_GUILTY_GEAR, "its lightmap is an ILM, and it has no ramp"};
    } else if (seen.materials == TB_RAMP_STARRAIL) {
        *guess = (tb_look_guess){TB_LOOK_STARRAIL, "its lightmap's ids are those of eight bands"};
    } else {
        *guess = (tb_look_guess){TB_LOOK_GENSHIN, "its lightmap's ids are those of five bands"};
    }
    return TB_OK;
}

tb_status tb_recognise_look(const tb_scene *scene, const tb_binding *bindings, bool is_pmx,
                            tb_picture_source source, tb_look_guess *guess, tb_log *log) {
    *guess = (tb_look_guess){TB_LOOK_NONE, "it has no lightmap and no toon materials"};
    int lightmap = commonest(scene, bindings, TB_USE_LIGHTMAP);
    if (lightmap >= 0) {
        return look_of_game(scene, bindings, lightmap, source, guess, log);
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        if (scene->materials[i].toon) {
            *guess = is_pmx ? (tb_look_guess){TB_LOOK_MMD, "it is a PMX model"}
                            : (tb_look_guess){TB_LOOK_MTOON, "its materials have MToon's values"};
        }
    }
    return TB_OK;
}
