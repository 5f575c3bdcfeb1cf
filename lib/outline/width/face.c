/* The face's widths, by vote. A point loses its line if its hull shows more inside the face than
 * around it. That bares other parts of the hull, so the vote is taken a few times. */
#include "outline/width/face_views.h"

#define ROUNDS 3
#define STRAY_WEIGHT 2 /* a pixel of stray ink outweighs so many of line */
#define LEAST_VOTES (TB_VOTES_PER_PIXEL / 2)
#define SILHOUETTE_WIDTH 0.7F /* the least that smoothing leaves where the line runs */
#define MOST_VIEWS 64

/* A face is mostly seen from within 30 degrees of its front. */
static const float near_yaws[] = {0, -10, 10, -20, 20, -28, 28};
static const float near_pitches[] = {0, -14, 14};
static const float far_yaws[] = {-45, 45, -65, 65, -90, 90};
static const float expression_yaws[] = {0, -22, 22};

typedef struct view_list {
    tb_face_view items[MOST_VIEWS];
    uint32_t count;
} view_list;

/* The votes of all the vertices at a point. */
typedef struct tally {
    uint32_t line;
    uint32_t stray;
    bool on_skin;
    bool on_jaw;     /* its line against the neck is the chin's, and is not stray */
    bool by_bare;    /* a neighbour has lost its line */
    bool on_feature; /* an eye, the mouth's inside or a card has it */
} tally;

static void add_views(view_list *list, const float *yaws, size_t count, tb_face_view like) {
    for (size_t i = 0; i < count; i++) {
        like.yaw = yaws[i];
        list->items[list->count++] = like;
    }
}

static view_list near_views(const tb_face_views *face) {
    view_list list = {0};
    for (size_t i = 0; i < TB_COUNT(near_pitches); i++) {
        add_views(&list, near_yaws, TB_COUNT(near_yaws),
                  (tb_face_view){.pitch = near_pitches[i], .counts_stray = true});
    }
    add_views(&list, near_yaws, TB_COUNT(near_yaws),
              (tb_face_view){.counts_stray = true, .in_pixels = true});
    for (int i = 1; i < face->expression_count; i++) {
        add_views(&list, expression_yaws, TB_COUNT(expression_yaws),
                  (tb_face_view){.expression = i, .counts_stray = true});
    }
    return list;
}

static tb_status take_vote(tb_face_views *face, const view_list *views, tally *tallies,
                           tb_log *log) {
    TB_TRY(tb_face_views_vote(face, views->items, views->count, log));
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        tallies[face->vertices[i].point].line = tallies[face->vertices[i].point].stray = 0;
    }
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        tallies[face->vertices[i].point].line += face->vertices[i].line;
        tallies[face->vertices[i].point].stray += face->vertices[i].stray;
    }
    return TB_OK;
}

/* Whether a place is well below the mouth and away from the lower lip. */
static bool is_on_jaw(const tb_hull *hull, tb_vec3 position) {
    const tb_anatomy *anatomy = hull->anatomy;
    tb_vec3 place =
        tb_head_point(&anatomy->head, tb_add_scaled(hull->centre, position, hull->height));
    tb_vec3 mouth = tb_head_point(&anatomy->head, anatomy->landmarks.points[TB_MOUTH]);
    tb_vec3 chin = tb_head_point(&anatomy->head, anatomy->landmarks.points[TB_CHIN]);
    float drop = mouth.y - chin.y;
    return place.y < mouth.y - drop / 4 && tb_length(tb_sub(place, mouth)) > drop * 2 / 3;
}

/* Eyes, teeth and cards are drawn in the texture, and need no line. Cards lose it at once, so that
 * their hulls do not hide the skin's in the vote. */
static void mark_features(const tb_face_views *face, tally *tallies) {
    for (uint32_t corner = 0; corner < 3 * face->triangle_count; corner++) {
        const tb_face_piece *piece = &face->triangles[corner / 3];
        tally *votes = &tallies[face->vertices[piece->vertices[corner % 3]].point];
        votes->on_skin |= piece->hides;
        votes->on_feature |= piece->feature != TB_FEATURE_FACE;
    }
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        uint32_t point = face->vertices[i].point;
        tallies[point].on_jaw =
            !tallies[point].on_feature && is_on_jaw(face->hull, face->positions[0][i]);
        face->hull->widths[point] = tallies[point].on_skin ? face->hull->widths[point] : 0;
    }
}

static bool loses_line(const tally *votes) {
    if (votes->on_feature && votes->line < LEAST_VOTES) {
        return true;
    }
    return !votes->on_jaw && votes->stray >= LEAST_VOTES &&
           STRAY_WEIGHT * (uint64_t)votes->stray > votes->line;
}

static void raise_floors(const tb_face_views *face, const tally *tallies) {
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        uint32_t point = face->vertices[i].point;
        const tally *votes = &tallies[point];
        if (votes->on_jaw || (votes->line >= LEAST_VOTES && !votes->by_bare)) {
            face->hull->floors[point] = SILHOUETTE_WIDTH;
        }
    }
}

static void mark_neighbours_of_bare(const tb_face_views *face, tally *tallies) {
    for (uint32_t t = 0; t < face->triangle_count; t++) {
        const uint32_t *vertices = face->triangles[t].vertices;
        bool bare = false;
        for (int k = 0; k < 3; k++) {
            bare |= face->hull->widths[face->vertices[vertices[k]].point] == 0;
        }
        for (int k = 0; k < 3; k++) {
            tallies[face->vertices[vertices[k]].point].by_bare |= bare;
        }
    }
}

tb_status tb_fit_face_widths(tb_hull *hull, tb_log *log) {
    tb_face_views face;
    TB_TRY(tb_face_views_open(hull, &face, log));
    if (face.triangle_count == 0) {
        return TB_OK;
    }
    tally *tallies = TB_NEW(&hull->arena, tally, hull->mesh.vertex_count);
    TB_TRY(tallies ? tb_face_views_add_expressions(&face, log) : tb_out_of_memory(log));
    mark_features(&face, tallies);
    view_list views = near_views(&face);
    for (int round = 0; round < ROUNDS; round++) {
        TB_TRY(take_vote(&face, &views, tallies, log));
        for (uint32_t i = 0; i < face.vertex_count; i++) {
            uint32_t point = face.vertices[i].point;
            hull->widths[point] = loses_line(&tallies[point]) ? 0 : hull->widths[point];
        }
    }
    raise_floors(&face, tallies);
    /* The profile keeps its line too, but not in lone points, which would stand out as spikes. */
    mark_neighbours_of_bare(&face, tallies);
    views.count = 0;
    add_views(&views, far_yaws, TB_COUNT(far_yaws), (tb_face_view){0});
    TB_TRY(take_vote(&face, &views, tallies, log));
    raise_floors(&face, tallies);
    return TB_OK;
}

tb_status tb_measure_face_ink(tb_hull *hull, tb_stray_ink *ink, tb_log *log) {
    static const tb_face_view views[] = {{0, 0, 0, true}, {-20, 0, 0, true}, {20, 0, 0, true}};
    tb_face_views face;
    TB_TRY(tb_face_views_open(hull, &face, log));
    if (face.triangle_count == 0) {
        return TB_OK;
    }
    TB_TRY(tb_face_views_vote(&face, views, TB_COUNT(views), log));
    double line = 0;
    double stray = 0;
    uint32_t worst = 0;
    for (uint32_t i = 0; i < face.vertex_count; i++) {
        line += face.vertices[i].line;
        if (is_on_jaw(hull, face.positions[0][i])) {
            continue;
        }
        stray += face.vertices[i].stray;
        worst = face.vertices[i].stray > face.vertices[worst].stray ? i : worst;
    }
    *ink = (tb_stray_ink){line > 0 ? (float)(stray / line) : 0,
                          tb_add_scaled(hull->centre, face.positions[0][worst], hull->height)};
    return TB_OK;
}
