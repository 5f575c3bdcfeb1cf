/* Tells what the small pieces on and under the face's skin are, by where they lie. */
#include "recognise/face_zones.h"
#include "recognise/stages.h"

/* Shares of a piece's area. Lengths here are in face widths. */
#define MOSTLY_IN_EYE 0.55F
#define MOSTLY_BEHIND 0.7F

#define MIDLINE 0.01F /* half of its width */

/* By area, and with both sides of the face folded onto the right one. */
typedef struct placing {
    tb_box bounds;
    tb_vec3 centre;
    float gap;           /* how far it stands out of the skin, on average, where there is skin */
    float widest_gap;    /* and at most */
    float behind;        /* the share of it that is under the skin or in an opening */
    float in_eye;        /* and that lies within the eye's outline */
    float beside;        /* and that has no face behind it */
    bool crosses;        /* the midline */
    bool holds[TB_CHIN]; /* by landmark: it is the piece that was seen there */
} placing;

static bool is_within_eye(const portrait *face, tb_vec3 at) {
    tb_vec2 eye = face->places[TB_RIGHT_EYE];
    float x = 2 * (at.x - eye.x) / face->eye_size.x;
    float y = 2 * (at.y - eye.y) / face->eye_size.y;
    return x * x + y * y < 1;
}

static uint32_t triangle_at(const portrait *face, tb_landmark landmark) {
    int pixel = face_pixel(face, face->places[landmark].x, face->places[landmark].y);
    return face->clues[landmark] == CLUE_PIECE && pixel >= 0 ? face->near.triangles[pixel]
                                                             : NO_INDEX;
}

/* False if any of it is too far from the face to be a feature. */
static bool place_unit(const portrait *face, const figure_piece *unit, placing *self) {
    const figure *whole = face->whole;
    *self = (placing){tb_box_empty(), .widest_gap = -INFINITY};
    float over_skin = 0;
    tb_box across = tb_box_empty();
    uint32_t seen[TB_CHIN];
    for (int k = 0; k < TB_CHIN; k++) {
        seen[k] = triangle_at(face, (tb_landmark)k);
    }
    for (uint32_t i = 0; i < unit->triangles.count; i++) {
        uint32_t triangle = unit->triangles.items[i];
        for (int k = 0; k < 3; k++) {
            tb_vec3 corner = face_point(face, triangle_point(whole, triangle, k));
            if (!in_zone(FEATURE_ZONE, corner)) {
                return false;
            }
            tb_box_grow(&across, corner);
            tb_box_grow(&self->bounds, (tb_vec3){fabsf(corner.x), corner.y, corner.z});
        }
        tb_vec3 at = face_point(face, triangle_centre(whole, triangle));
        float share = unit->area > 0 ? whole->triangles[triangle].area / unit->area : 0;
        float gap = at.z - face_depth(face, at.x, at.y);
        for (int k = 0; k < TB_CHIN; k++) {
            self->holds[k] = self->holds[k] || triangle == seen[k];
        }
        at.x = fabsf(at.x);
        self->centre = tb_add_scaled(self->centre, at, share);
        self->in_eye += is_within_eye(face, at) ? share : 0;
        self->behind += gap < 0 ? share : 0;
        if (isfinite(gap)) {
            self->gap += share * gap;
            self->widest_gap = tb_max(gap, self->widest_gap);
            over_skin += share;
        }
    }
    self->gap /= over_skin > 0 ? over_skin : 1;
    self->beside = 1 - over_skin;
    self->crosses = across.low.x < MIDLINE && across.high.x > -MIDLINE;
    return true;
}

static bool is_in_eye(const placing *at) {
    return at->in_eye > MOSTLY_IN_EYE;
}

static bool is_buried(const placing *at) {
    return at->behind > MOSTLY_BEHIND;
}

static tb_feature eye_feature(const portrait *face, const placing *at, tb_hint hint) {
    const float lid_height = 0.055F;
    const float brow_dip = 0.02F;     /* below the eye's top */
    const float flattest_card = 0.6F; /* its height over its width; a lash is flatter */
    const float partly_in_eye = 0.3F;
    float eye_top = face->places[TB_RIGHT_EYE].y + face->eye_size.y / 2;
    tb_vec3 size = tb_box_size(at->bounds);
    bool is_high = at->bounds.low.y > eye_top - brow_dip && at->centre.y > eye_top + lid_height;
    if (is_high || (hint == TB_HINT_BROW && at->centre.y > eye_top)) {
        return TB_FEATURE_BROWS;
    }
    if (hint == TB_HINT_LASH || hint == TB_HINT_BROW) {
        return TB_FEATURE_LASHES;
    }
    if (is_in_eye(at) || (is_buried(at) && at->centre.y < eye_top)) {
        return TB_FEATURE_EYES;
    }
    bool is_card = size.y > flattest_card * size.x && at->in_eye > partly_in_eye;
    return is_card ? TB_FEATURE_EYES : TB_FEATURE_LASHES;
}

/* A blush, and whatever is see-through, may float twice as far off the skin as the rest. */
static bool hangs_loose(const placing *at, const figure_part *part) {
    const float most_gap = 0.07F;
    const float most_widest_gap = 0.16F;
    const float most_beside = 0.4F;
    float slack = part->hint >= TB_HINT_BLUSH || part->material->alpha_mode == TB_BLEND ? 2 : 1;
    return at->gap > most_gap * slack || at->widest_gap > most_widest_gap * slack ||
           at->beside > most_beside * slack;
}

static bool is_beyond_temples(const placing *at) {
    const float temple = 0.4F; /* as far out from the midline as it is behind the chin */
    const float ear_depth = -0.5F;
    return at->bounds.high.z < -temple || at->centre.z < ear_depth || at->bounds.low.x > temple;
}

/* A collar is at the chin, or behind the corner of the jaw. */
static bool is_under_jaw(const placing *at) {
    const float chin_top = 0.04F;
    const tb_vec2 corner = {0.15F, 0.25F};
    return at->centre.y < chin_top ||
           (is_buried(at) && at->centre.y < corner.y && at->centre.x > corner.x);
}

static bool is_at_mouth(const portrait *face, const placing *at) {
    const float farthest_centre = 0.15F;
    const float farthest_corner = 0.34F;
    const float nostrils = 0.02F; /* below the nose's tip */
    bool under_nose = at->centre.y < face->places[TB_NOSE].y - nostrils;
    bool is_inside =
        is_buried(at) && at->centre.y < face->places[TB_RIGHT_EYE].y - face->eye_size.y / 2;
    return at->centre.x < farthest_centre && at->bounds.high.x < farthest_corner &&
           (under_nose || is_inside);
}

/* Or above it, as a brow is. */
static bool is_at_eye(const portrait *face, const placing *at) {
    const tb_vec2 margin = {0.1F, 0.035F};
    tb_vec2 eye = face->places[TB_RIGHT_EYE];
    return fabsf(at->centre.x - eye.x) < face->eye_size.x / 2 + margin.x &&
           at->centre.y > eye.y - face->eye_size.y / 2 - margin.y && !at->crosses;
}

/* UNDECIDED for what only hangs before the face. */
static tb_feature feature_at(const portrait *face, const placing *at, const figure_part *part) {
    if (hangs_loose(at, part) || is_beyond_temples(at) || is_under_jaw(at)) {
        return UNDECIDED;
    }
    if (part->hint >= TB_HINT_BLUSH && !is_in_eye(at)) {
        return TB_FEATURE_OVERLAY;
    }
    if (at->holds[TB_LEFT_EYE] || at->holds[TB_RIGHT_EYE]) {
        return TB_FEATURE_EYES;
    }
    if (is_at_mouth(face, at) || at->holds[TB_MOUTH]) {
        return TB_FEATURE_MOUTH;
    }
    return is_at_eye(face, at) ? eye_feature(face, at, part->hint) : TB_FEATURE_OVERLAY;
}

/* A tuft of the fringe or a clip may lie as close as a brow, but its material is mostly elsewhere
 * and it is not at the eye. */
static bool is_stray(const portrait *face, const placing *at, tb_feature feature, float look_share,
                     bool has_face_look) {
    const float tuft_aspect = 1.5F;
    const float tuft_height = 0.15F;
    const float lash_reach = 0.05F;
    const float brow_gap = 0.04F;
    const float decal_gap = 0.02F;
    if (look_share > 0.5F || is_buried(at) || feature == TB_FEATURE_MOUTH || is_in_eye(at)) {
        return false;
    }
    tb_vec2 eye = face->places[TB_RIGHT_EYE];
    tb_vec3 size = tb_box_size(at->bounds);
    bool is_upright = size.y > tuft_aspect * size.x && size.y > tuft_height;
    bool on_eye = fabsf(at->centre.y - eye.y) < face->eye_size.y / 2 + lash_reach &&
                  feature != TB_FEATURE_OVERLAY;
    bool is_brow_like = feature == TB_FEATURE_BROWS && size.x > size.y && at->gap < brow_gap;
    bool is_flat = at->gap < decal_gap && has_face_look && at->bounds.high.y < eye.y;
    return is_upright || !(on_eye || is_brow_like || is_flat);
}

tb_status tb_find_features(portrait *face) {
    figure *whole = face->whole;
    unit_list units;
    TB_TRY(tb_list_units(whole, &units));
    size_t look_count = (size_t)whole->scene->material_count + 1;
    float *areas = TB_NEW(&whole->scratch, float, look_count);
    float *feature_areas = TB_NEW(&whole->scratch, float, look_count);
    bool *on_face = TB_NEW(&whole->scratch, bool, look_count);
    if (!areas || !feature_areas || !on_face) {
        return tb_out_of_memory(whole->log);
    }
    for (uint32_t i = 0; i < face->skin.count; i++) {
        on_face[part_of(whole, face->skin.items[i])->look] = true;
    }
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < units.count; i++) {
            const figure_piece *unit = &units.items[i];
            const figure_part *part = &whole->parts[unit->part];
            placing at;
            tb_feature feature =
                place_unit(face, unit, &at) ? feature_at(face, &at, part) : UNDECIDED;
            if (pass == 0) {
                areas[part->look] += unit->area;
                feature_areas[part->look] += feature == UNDECIDED ? 0 : unit->area;
            } else if (feature != UNDECIDED &&
                       !is_stray(face, &at, feature, feature_areas[part->look] / areas[part->look],
                                 on_face[part->look])) {
                decide_all(whole, unit->triangles, feature, PLACE_ON_FACE);
            }
        }
    }
    return TB_OK;
}
