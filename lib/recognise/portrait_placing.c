/* Corrects a portrait: from a closer look, and by the user's word. */
#include "recognise/portrait.h"

/* The search saw the chin from afar, so it is sought again in a band around it. */
tb_status tb_portrait_place_chin(portrait *face) {
    const float band = 0.08F;
    const tb_anatomy_options *options = face->whole->options;
    if (options->face_width > 0) {
        face->width = tb_clamp(options->face_width / face->whole->size, 1e-4F, 10);
    }
    tb_box bounds = {{0, -2 * band * face->width, 0}, {0, face->width, 0}};
    tb_vec3 chins[MOST_CHINS];
    int count = tb_find_chins(face->whole, face->skin, face->frame, bounds, face->arena, chins);
    tb_vec3 nearest = {0, 0, 0};
    float least = band * face->width;
    for (int i = 0; i < count; i++) {
        nearest = fabsf(chins[i].y) < least ? chins[i] : nearest;
        least = tb_min(fabsf(chins[i].y), least);
    }
    face->frame.origin = tb_transform_point(&face->frame, nearest);
    face->clues[TB_CHIN] = CLUE_OUTLINE;
    return count < 0 ? tb_out_of_memory(face->whole->log) : TB_OK;
}

/* The user gives a place in the world's front view, and it goes where that line of sight meets the
 * skin, or else level with the chin. The chin also sets the midline. */
tb_status tb_portrait_take_placed(portrait *face, tb_landmark landmark) {
    const figure *whole = face->whole;
    if (!whole->options->placed[landmark]) {
        return TB_OK;
    }
    tb_vec2 typed = whole->options->places[landmark];
    tb_vec3 at = figure_point(whole, (tb_vec3){typed.x, typed.y, 0});
    sight ray;
    if (!tb_sight_create(&ray, tb_affine_identity(), (tb_box){at, at}, 1, face->arena)) {
        return tb_out_of_memory(whole->log);
    }
    tb_sight_draw(&ray, whole, face->skin, FRONT_SIDES);
    at.z = tb_max(depth_at(&ray, at.x, at.y), face->frame.origin.z - face->width / 4);
    tb_vec3 place = face_point(face, at);
    if (!(fabsf(place.x) < 1 && place.y > -1 && place.y < 2)) {
        tb_vec3 chin = tb_add_scaled(whole->centre, face->frame.origin, whole->size);
        return tb_fail(whole->log, TB_BAD_INPUT,
                       "`landmark` %s=%g,%g is far from the face, whose chin is at %.4g,%.4g",
                       tb_landmark_name(landmark), typed.x, typed.y, chin.x, chin.y);
    }
    face->clues[landmark] = CLUE_USER;
    if (landmark == TB_CHIN) {
        face->frame.origin = at;
    } else {
        face->places[landmark] = (tb_vec2){place.x, place.y};
    }
    return TB_OK;
}

/* Hair that was joined to the head may have passed for its cheeks. */
tb_status tb_portrait_measure_again(portrait *face) {
    const float least_share = 0.6F;
    float before = face->width;
    if (face->whole->options->face_width > 0) {
        return TB_OK;
    }
    if (!tb_portrait_measure(face, 1.2F * before)) {
        return tb_out_of_memory(face->whole->log);
    }
    face->width = tb_max(tb_clamp(face->width, least_share * before, before), face->least_width);
    return TB_OK;
}
