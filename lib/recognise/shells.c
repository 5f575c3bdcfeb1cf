/* Finds the parts that only a game's own shader makes sense of. Drawn plainly, they would cover the
 * character. A material is judged as a whole, in each node that shows it. */
#include "recognise/face_zones.h"
#include "recognise/stages.h"

#define NEARLY_ALL 0.9F
#define BODY_SIDE 128

/* The parts of one node that have one material. */
typedef struct group {
    uint32_t part; /* its first */
    triangle_list triangles;
    float area;
} group;

typedef struct group_list {
    group *items;
    uint32_t count;
    uint32_t *of_part;
} group_list;

static tb_status list_groups(figure *whole, group_list *groups) {
    tb_arena *scratch = &whole->scratch;
    uint32_t part_count = (uint32_t)whole->anatomy->part_count;
    uint32_t *latest =
        TB_NEW(scratch, uint32_t, whole->scene->material_count + 1); /* a group + 1 */
    uint32_t *room = TB_NEW_UNSET(scratch, uint32_t, whole->triangle_count);
    *groups =
        (group_list){TB_NEW(scratch, group, part_count), 0, TB_NEW(scratch, uint32_t, part_count)};
    if (!latest || !room || !groups->items || !groups->of_part) {
        return tb_out_of_memory(whole->log);
    }
    const tb_anatomy_part *parts = whole->anatomy->parts;
    for (uint32_t i = 0; i < part_count; i++) {
        uint32_t *known = &latest[whole->parts[i].look];
        if (!*known || parts[groups->items[*known - 1].part].node != parts[i].node) {
            groups->items[groups->count].part = i;
            *known = ++groups->count;
        }
        groups->of_part[i] = *known - 1;
        groups->items[*known - 1].triangles.count += whole->parts[i].end - whole->parts[i].first;
    }
    for (uint32_t i = 0; i < groups->count; i++) {
        uint32_t count = groups->items[i].triangles.count;
        groups->items[i].triangles = (triangle_list){room, 0};
        room += count;
    }
    for (uint32_t i = 0; i < whole->triangle_count; i++) {
        group *own = &groups->items[groups->of_part[whole->triangles[i].part]];
        own->triangles.items[own->triangles.count++] = i;
        own->area += whole->triangles[i].area;
    }
    return TB_OK;
}

/* What the user shows, or gives a role, stays. So does all if there is no reason. */
static void hide(figure *whole, const group *own, const char *why) {
    const tb_selection *show = whole->options->show;
    for (uint32_t i = 0; why && i < own->triangles.count; i++) {
        uint32_t triangle = own->triangles.items[i];
        const char **hidden = &whole->anatomy->parts[whole->triangles[triangle].part].hidden;
        bool is_kept = whole->reasons[triangle] == ASSIGNED ||
                       (show && tb_figure_selects(whole, show, triangle));
        *hidden = *hidden || is_kept ? *hidden : why;
    }
}

static void hide_chosen(figure *whole) {
    const tb_anatomy_options *options = whole->options;
    for (uint32_t i = 0; options->hide && i < whole->anatomy->part_count; i++) {
        uint32_t first = whole->parts[i].first;
        if (first < whole->parts[i].end && tb_figure_selects(whole, options->hide, first) &&
            !(options->show && tb_figure_selects(whole, options->show, first))) {
            whole->anatomy->parts[i].hidden = "it is named in `hide`";
        }
    }
}

/* A copy that faces the other way is a lining. One that is partly see-through is a decal, and one
 * that is wholly so may still add a matcap's shine. */
static tb_status hide_if_copy(figure *whole, const group_list *groups, const group *own) {
    const figure_part *part = &whole->parts[own->part];
    float copied = 0;
    uint32_t source = 0;
    for (uint32_t i = 0; i < own->triangles.count; i++) {
        uint32_t triangle = own->triangles.items[i];
        uint32_t original = whole->triangles[triangle].original;
        if (&groups->items[groups->of_part[whole->triangles[original].part]] != own &&
            (part->hint == TB_HINT_EFFECT ||
             tb_dot(triangle_normal(whole, triangle), triangle_normal(whole, original)) > 0)) {
            copied += whole->triangles[triangle].area;
            source = whole->triangles[original].part;
        }
    }
    if (copied <= NEARLY_ALL * own->area || whole->parts[source].look == part->look) {
        return TB_OK;
    }
    float solid = own->area;
    if (part->material->alpha_mode != TB_OPAQUE) {
        TB_TRY(tb_figure_read_colors(whole, own->triangles));
        solid = 0;
        for (uint32_t i = 0; i < own->triangles.count; i++) {
            uint32_t triangle = own->triangles.items[i];
            solid += tb_figure_mean_color(whole, triangle).w * whole->triangles[triangle].area;
        }
    }
    if (solid > NEARLY_ALL * own->area) {
        const char *why =
            tb_arena_format(whole->arena, "it is a copy of '%.100s', and would cover it",
                            tb_figure_part_name(whole, source));
        if (!why) {
            return tb_out_of_memory(whole->log);
        }
        hide(whole, own, why);
    }
    return TB_OK;
}

static bool faces_inward(const figure *whole, const group *own) {
    tb_vec3 centre = {0, 0, 0};
    for (uint32_t i = 0; i < own->triangles.count; i++) {
        uint32_t triangle = own->triangles.items[i];
        centre = tb_add_scaled(centre, triangle_point(whole, triangle, 0),
                               whole->triangles[triangle].area / own->area);
    }
    float volume = 0;
    for (uint32_t i = 0; i < own->triangles.count; i++) {
        uint32_t triangle = own->triangles.items[i];
        volume += tb_dot(triangle_normal(whole, triangle),
                         tb_sub(triangle_point(whole, triangle, 0), centre));
    }
    return volume < 0;
}

/* An outline's hull shows its back, close in front of another material's front. A lining faces
 * inward too, but lies behind. */
static bool is_hull(const figure *whole, const group *own, const sight *fronts, sight *alone) {
    const float thinnest = 1e-4F;
    const float thickest = 0.03F;
    const int least_pixels = 24;
    tb_sight_draw(alone, whole, own->triangles, BOTH_SIDES);
    int covered = 0;
    int wrapped = 0;
    for (int pixel = 0; pixel < alone->width * alone->height; pixel++) {
        uint32_t triangle = alone->triangles[pixel];
        float gap = alone->depths[pixel] - fronts->depths[pixel];
        if (triangle != NO_INDEX && gap > -thickest) {
            covered++;
            wrapped +=
                triangle_normal(whole, triangle).z < 0 && gap > thinnest && gap < thickest &&
                part_of(whole, fronts->triangles[pixel])->look != part_of(whole, triangle)->look;
        }
    }
    return wrapped > least_pixels && 2 * wrapped > covered;
}

static tb_status hide_hulls(figure *whole, const group_list *groups) {
    const int most_tried = 64;
    const tb_box all = {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}};
    sight fronts = {0};
    int tried = 0;
    for (uint32_t i = 0; i < groups->count && tried < most_tried; i++) {
        const group *own = &groups->items[i];
        const figure_part *part = &whole->parts[own->part];
        if (is_hidden(whole, own->part) || part->hint == TB_HINT_HAIR ||
            !faces_inward(whole, own)) {
            continue;
        }
        sight alone;
        if (!tb_sight_create(&alone, tb_affine_identity(), all, BODY_SIDE, &whole->scratch) ||
            (tried == 0 && !tb_sight_create_like(&fronts, &alone, &whole->scratch))) {
            return tb_out_of_memory(whole->log);
        }
        for (uint32_t k = 0; tried == 0 && k < groups->count; k++) {
            tb_sight_draw(&fronts, whole, groups->items[k].triangles, FRONT_SIDES);
        }
        tried++;
        if (is_hull(whole, own, &fronts, &alone)) {
            hide(whole, own, "it is an outline's hull, turned inside out round other parts");
        }
    }
    return TB_OK;
}

tb_status tb_hide_shells(figure *whole) {
    const float invisible = 0.004F; /* less than one step of eight bits */
    group_list groups;
    TB_TRY(list_groups(whole, &groups));
    hide_chosen(whole);
    for (uint32_t i = 0; i < groups.count; i++) {
        const tb_material *material = whole->parts[groups.items[i].part].material;
        if (material->alpha_mode != TB_OPAQUE && material->base_color.w < invisible) {
            hide(whole, &groups.items[i], "it is wholly transparent");
        }
    }
    TB_TRY(tb_figure_find_copies(whole));
    for (uint32_t i = 0; i < groups.count; i++) {
        TB_TRY(tb_carry_on(whole->log));
        TB_TRY(hide_if_copy(whole, &groups, &groups.items[i]));
    }
    return hide_hulls(whole, &groups);
}

/* White or grey, solid, and with no texture named. */
static bool is_blank(const tb_material *material) {
    const float faintest_tint = 0.02F;
    const float black = 0.15F;
    tb_vec4 color = material->base_color;
    bool is_solid = material->alpha_mode == TB_OPAQUE || color.w > NEARLY_ALL;
    bool is_grey =
        fabsf(color.x - color.y) + fabsf(color.y - color.z) < faintest_tint && color.x > black;
    return material->textures[TB_BASE_MAP].picture < 0 && is_solid && is_grey;
}

/* How a group lies against the face. */
typedef struct fit {
    bool on_head;   /* wholly, and none of it is the face's skin */
    float sheet;    /* its area that lies tight on the skin and is no feature, in square widths */
    float standing; /* the furthest that it stands out before the skin, in widths */
} fit;

static fit fit_of(const portrait *face, const group *own) {
    const float tight = 0.08F;
    const figure *whole = face->whole;
    fit found = {true, 0, -INFINITY};
    for (uint32_t i = 0; found.on_head && i < own->triangles.count; i++) {
        uint32_t triangle = own->triangles.items[i];
        uint8_t feature = whole->features[triangle];
        tb_vec3 at = face_point(face, triangle_centre(whole, triangle));
        found.on_head = feature != TB_FEATURE_FACE && in_zone(SHEET_ZONE, at);
        float gap = at.z - face_depth(face, at.x, at.y);
        if (fabsf(gap) < tight && (feature == TB_FEATURE_OVERLAY || feature == UNDECIDED)) {
            found.sheet += whole->triangles[triangle].area / (face->width * face->width);
        }
        found.standing = isfinite(gap) ? tb_max(gap, found.standing) : found.standing;
    }
    return found;
}

/* A mask that is worn stands out from the face, and one that a shader uses lies in it. */
static const char *blank_reason(const portrait *face, const group *own, bool others_textured) {
    const float least_sheet = 0.1F;
    const float flush = 0.005F;
    const figure_part *part = &face->whole->parts[own->part];
    bool blank = is_blank(part->material);
    bool named = part->hint == TB_HINT_EFFECT;
    if (!blank && !named) {
        return NULL;
    }
    fit at = fit_of(face, own);
    if (named && blank && (others_textured || at.on_head)) {
        return "it is named as an effect, and has no texture";
    }
    if (named && at.on_head && at.standing < flush && part->material->alpha_mode == TB_OPAQUE) {
        return "it is named as an effect, and lies inside the head";
    }
    bool covers = at.on_head && at.sheet > least_sheet;
    return blank && covers && others_textured ? "it is a blank sheet over the face" : NULL;
}

tb_status tb_hide_blanks(const portrait *face) {
    figure *whole = face->whole;
    group_list groups;
    TB_TRY(list_groups(whole, &groups));
    float textured = 0;
    for (uint32_t i = 0; i < groups.count; i++) {
        const group *own = &groups.items[i];
        bool has_map = whole->parts[own->part].material->textures[TB_BASE_MAP].picture >= 0;
        textured += has_map ? (float)own->triangles.count : 0;
    }
    for (uint32_t i = 0; i < groups.count; i++) {
        const group *own = &groups.items[i];
        hide(whole, own,
             blank_reason(face, own, textured > NEARLY_ALL * (float)whole->triangle_count));
    }
    return TB_OK;
}
