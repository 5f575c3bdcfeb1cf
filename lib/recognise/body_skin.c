/* Parts what is left into skin and cloth: by the face's colour where colours are known, and
 * otherwise by what is joined to the face, and by names. A patch goes one way as a whole, unless it
 * is clearly both, as a leg with a painted stocking is. */
#include "recognise/face_zones.h"
#include "recognise/stages.h"

/* Shares of a patch's area that are like skin. */
#define ALL_SKIN 0.7F
#define NO_SKIN 0.25F

static float brightness(tb_vec3 color) {
    return (color.x + color.y + color.z) / 3;
}

static tb_vec3 chroma(tb_vec3 color) {
    float grey = brightness(color);
    return tb_sub(color, (tb_vec3){grey, grey, grey});
}

/* Of a warm colour: 0 for red or pink, and 1 for yellow or cream. */
static float yellowness(tb_vec3 color) {
    return (color.y - color.z) / tb_max(color.x - color.z, 0.01F);
}

/* Skin in painted shade is darker, deeper and pinker, while white cloth has no hue. */
static bool is_like_skin(tb_vec3 color, tb_vec3 skin) {
    const float same_color = 0.05F;
    const float same_hue = 0.85F; /* a cosine */
    const float yellower = 0.18F;
    const float palest_share = 0.55F;
    const float most_deeper = 0.09F;
    const float most_lighter = 0.1F;
    const float most_darker = 0.2F;
    if (tb_color_gap(color, skin) < same_color) {
        return true;
    }
    float depth = tb_length(chroma(color));
    float skin_depth = tb_length(chroma(skin));
    float darker = brightness(skin) - brightness(color);
    bool hue_fits = yellowness(color) < yellowness(skin) + yellower &&
                    tb_dot(chroma(color), chroma(skin)) > same_hue * depth * skin_depth;
    bool depth_fits = depth > palest_share * skin_depth && depth < skin_depth + most_deeper;
    return hue_fits && depth_fits && darker > -most_lighter && darker < most_darker;
}

static void decide_by_color(figure *whole, const figure_piece *patch, tb_vec3 skin, bool *likes) {
    float alike = 0;
    float area = 0;
    for (uint32_t i = 0; i < patch->triangles.count; i++) {
        uint32_t triangle = patch->triangles.items[i];
        if (whole->features[triangle] == UNDECIDED) {
            const tb_vec3 middle = {1.0F / 3, 1.0F / 3, 1.0F / 3};
            likes[triangle] = is_like_skin(tb_xyz(tb_figure_color(whole, triangle, middle)), skin);
            alike += likes[triangle] ? whole->triangles[triangle].area : 0;
            area += whole->triangles[triangle].area;
        }
    }
    tb_hint hint = whole->parts[patch->part].hint;
    bool is_all = alike > (hint == TB_HINT_SKIN ? NO_SKIN : ALL_SKIN) * area;
    bool is_none = alike <= (hint == TB_HINT_CLOTH ? ALL_SKIN : NO_SKIN) * area;
    for (uint32_t i = 0; i < patch->triangles.count; i++) {
        uint32_t triangle = patch->triangles.items[i];
        bool is_skin = is_all || (!is_none && likes[triangle]);
        decide(whole, triangle, is_skin ? TB_FEATURE_SKIN : TB_FEATURE_CLOTH,
               is_skin ? COLOR_OF_FACE : NOT_COLOR_OF_FACE);
    }
}

/* What names alone say. A face's parts keep their names' word only where no face was found. */
static tb_feature named_feature(tb_hint hint, bool has_face, bool has_clothes) {
    switch (hint) {
    case TB_HINT_BODY:
        return has_clothes ? TB_FEATURE_SKIN : UNDECIDED;
    case TB_HINT_SKIN:
    case TB_HINT_NECK:
    case TB_HINT_HEAD:
    case TB_HINT_FACE:
    case TB_HINT_NOSE:
        return TB_FEATURE_SKIN;
    case TB_HINT_CLOTH:
        return TB_FEATURE_CLOTH;
    case TB_HINT_HAIR:
        return has_face ? UNDECIDED : TB_FEATURE_HAIR;
    case TB_HINT_EYE:
    case TB_HINT_BROW:
    case TB_HINT_LASH:
        return has_face ? UNDECIDED : TB_FEATURE_EYES;
    default:
        return UNDECIDED;
    }
}

/* By piece: whether it shares a corner with the face's skin. NULL if memory runs out. */
static const bool *find_joined(figure *whole) {
    bool *on_face = TB_NEW(&whole->scratch, bool, whole->point_count);
    bool *joined = TB_NEW(&whole->scratch, bool, whole->piece_count);
    if (!on_face || !joined) {
        return NULL;
    }
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        for (int k = 0; k < 3 && whole->features[i] == TB_FEATURE_FACE; k++) {
            on_face[triangle_place(whole, i, k)] = true;
        }
    }
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        for (int k = 0; k < 3 && whole->features[i] == UNDECIDED; k++) {
            joined[whole->triangles[i].piece] |= on_face[triangle_place(whole, i, k)];
        }
    }
    return joined;
}

/* A neck is often painted far darker than the face whose patch it is in. */
static tb_status decide_neck(figure *whole, const portrait *face) {
    bool *has_face = TB_NEW(&whole->scratch, bool, whole->patch_count);
    if (!has_face) {
        return tb_out_of_memory(whole->log);
    }
    for (uint32_t i = 0; i < face->skin.count; i++) {
        has_face[whole->triangles[face->skin.items[i]].patch] = true;
    }
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        if (has_face[whole->triangles[i].patch]) {
            tb_vec3 at = face_point(face, triangle_centre(whole, i));
            if (in_zone(NECK_ZONE, at)) {
                decide(whole, i, TB_FEATURE_SKIN, JOINED_TO_FACE);
            }
        }
    }
    return TB_OK;
}

/* An iris may reach too far into the head, or out of it, to have been placed on the face. */
static void decide_named_eyes(figure *whole, const portrait *face) {
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        const figure_piece *patch = &whole->patches[i];
        tb_vec3 at = face_point(face, tb_box_centre(patch->bounds));
        if (whole->parts[patch->part].hint == TB_HINT_EYE && !is_hidden(whole, patch->part) &&
            in_zone(EYE_ZONE, at)) {
            decide_all(whole, patch->triangles, TB_FEATURE_EYES, BY_NAME);
        }
    }
}

tb_status tb_find_skin(figure *whole, const portrait *face) {
    if (face) {
        decide_named_eyes(whole, face);
    }
    TB_TRY(face ? decide_neck(whole, face) : TB_OK);
    bool *likes = TB_NEW(&whole->scratch, bool, whole->triangle_count);
    const bool *joined = find_joined(whole);
    triangle_list rest = {TB_NEW_UNSET(&whole->scratch, uint32_t, whole->patch_count), 0};
    if (!likes || !joined || !rest.items) {
        return tb_out_of_memory(whole->log);
    }
    bool has_clothes = false;
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        const figure_piece *patch = &whole->patches[i];
        rest.items[rest.count] = patch->triangles.items[0];
        rest.count += whole->features[patch->triangles.items[0]] == UNDECIDED &&
                      !is_hidden(whole, patch->part);
        has_clothes = has_clothes || whole->parts[patch->part].hint == TB_HINT_CLOTH;
    }
    bool colored = face && face->colored;
    TB_TRY(colored && !whole->options->face_only ? tb_figure_read_colors(whole, rest) : TB_OK);
    for (uint32_t i = 0; i < whole->patch_count; i++) {
        TB_TRY(carry_on_at(whole, i));
        const figure_piece *patch = &whole->patches[i];
        const figure_part *part = &whole->parts[patch->part];
        tb_feature named = named_feature(part->hint, face != NULL, has_clothes);
        bool is_plain = part->material->textures[TB_BASE_MAP].picture < 0 && named == UNDECIDED;
        if (colored && (tb_figure_has_color(whole, patch->part) || is_plain)) {
            decide_by_color(whole, patch, face->color, likes);
        } else if (named != UNDECIDED) {
            decide_all(whole, patch->triangles, named, BY_NAME);
        } else if (joined[whole->triangles[patch->triangles.items[0]].piece]) {
            decide_all(whole, patch->triangles, TB_FEATURE_SKIN, JOINED_TO_FACE);
        } else {
            decide_all(whole, patch->triangles, TB_FEATURE_CLOTH, NOTHING_ELSE_FITS);
        }
    }
    return TB_OK;
}
