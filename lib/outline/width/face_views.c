#include "outline/width/face_views.h"

#include "base/parallel.h"

#define SIDE 288           /* pixels */
#define FACE_PIXELS 224.0F /* across the face's longest side, which leaves room to turn it */
#define LINE_PIXELS 2.2F   /* a bold line, since a thinner one shows no ink that this does not */
#define RECESS 1.0F        /* in widths: how far a shader moves a line of even pixels back */
#define MARGIN 5           /* pixels inside the border, where ink is neither line nor stray */

/* Ink this far behind what it is seen against, as a share of the face's size, is the back of the
 * head seen through a hole, which no width removes. */
#define FAR_BEHIND 0.3F

/* Where a row or a column of pixels has the face. */
typedef struct extent {
    int first;
    int last;
} extent;

typedef struct tb_face_canvas {
    tb_depth_picture picture;
    tb_vec3 *surface; /* by vertex, in pixels */
    tb_vec3 *pushed;
    extent rows[SIDE];
    extent columns[SIDE];
} canvas;

/* A vertex is listed once for each side of a sheet that it is on. */
static uint32_t list_vertex(tb_face_views *face, uint32_t corner, uint32_t (*listed)[2]) {
    const tb_hull *hull = face->hull;
    uint32_t vertex = hull->mesh.corner_vertices[corner];
    tb_vec3 direction = tb_attribute_vec3(&hull->directions, corner);
    uint32_t *sides = listed[vertex]; /* the numbers that it has been given, plus 1 */
    int side = sides[0] != 0 && tb_dot(face->vertices[sides[0] - 1].direction, direction) < 0;
    if (sides[side] == 0) {
        tb_face_vertex *fresh = &face->vertices[face->vertex_count];
        fresh->vertex = vertex;
        fresh->point = hull->points[vertex];
        fresh->direction = direction;
        face->positions[0][face->vertex_count] = hull->mesh.positions[vertex];
        sides[side] = ++face->vertex_count;
    }
    return sides[side] - 1;
}

static void list_triangles(tb_face_views *face, uint32_t (*listed)[2]) {
    const tb_hull *hull = face->hull;
    tb_vec3 low = {INFINITY, INFINITY, INFINITY};
    tb_vec3 high = tb_scale(low, -1);
    for (uint32_t t = 0; t < hull->mesh.face_count; t++) {
        tb_feature feature = hull->features[t];
        if (!tb_is_on_face(feature)) {
            continue;
        }
        tb_face_piece *piece = &face->triangles[face->triangle_count++];
        piece->feature = feature;
        piece->hides = feature == TB_FEATURE_FACE || feature == TB_FEATURE_MOUTH ||
                       (feature == TB_FEATURE_EYES && hull->solid[t]);
        for (uint32_t k = 0; k < 3; k++) {
            piece->vertices[k] = list_vertex(face, 3 * t + k, listed);
            if (feature == TB_FEATURE_FACE) {
                low = tb_min3(low, tb_corner_position(&hull->mesh, 3 * t + k));
                high = tb_max3(high, tb_corner_position(&hull->mesh, 3 * t + k));
            }
        }
    }
    tb_vec3 size = tb_sub(high, low);
    face->centre = tb_mix3(low, high, 0.5F);
    face->size = tb_max(size.x, tb_max(size.y, size.z));
    face->triangle_count = face->size > 0 ? face->triangle_count : 0;
}

tb_status tb_face_views_open(tb_hull *hull, tb_face_views *face, tb_log *log) {
    size_t count = 0;
    for (uint32_t t = 0; !hull->anatomy->doubt && t < hull->mesh.face_count; t++) {
        count += tb_is_on_face(hull->features[t]);
    }
    *face = (tb_face_views){.hull = hull, .expression_count = 1};
    if (count == 0) {
        return TB_OK;
    }
    tb_arena *arena = &hull->arena;
    face->vertices = TB_NEW(arena, tb_face_vertex, 3 * count);
    face->triangles = TB_NEW(arena, tb_face_piece, count);
    face->positions[0] = TB_NEW(arena, tb_vec3, 3 * count);
    face->canvases = TB_NEW(arena, canvas, (size_t)tb_worker_count());
    uint32_t(*listed)[2] = tb_arena_alloc(arena, hull->mesh.vertex_count, sizeof *listed);
    if (!face->vertices || !face->triangles || !face->positions[0] || !face->canvases || !listed) {
        return tb_out_of_memory(log);
    }
    list_triangles(face, listed);
    return TB_OK;
}

static void project(const tb_face_views *face, const tb_face_view *view, canvas *drawn) {
    const tb_affine *head = &face->hull->anatomy->head.frame;
    tb_vec3 toward = tb_transform_vector(head, tb_direction(view->yaw, view->pitch));
    tb_vec3 right = tb_normalize(tb_cross(head->y, toward));
    tb_vec3 up = tb_cross(toward, right);
    const tb_affine turn = {
        {right.x, up.x, toward.x}, {right.y, up.y, toward.y}, {right.z, up.z, toward.z}};
    const tb_vec3 middle = {SIDE / 2.0F, SIDE / 2.0F, 0};
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        const tb_face_vertex *vertex = &face->vertices[i];
        tb_vec3 offset = tb_sub(face->positions[view->expression][i], face->centre);
        drawn->surface[i] =
            tb_add_scaled(middle, tb_transform_vector(&turn, offset), FACE_PIXELS / face->size);
        tb_vec3 step = tb_transform_vector(&turn, vertex->direction);
        if (view->in_pixels) {
            tb_vec3 across = tb_normalize((tb_vec3){step.x, step.y, 0});
            step = (tb_vec3){across.x, across.y, -fabsf(step.z) - RECESS};
        }
        drawn->pushed[i] =
            tb_add_scaled(drawn->surface[i], step, LINE_PIXELS * face->hull->widths[vertex->point]);
    }
}

/* The hull shows its back faces, so its corners are taken in reverse. */
static void hull_corners(const canvas *drawn, const tb_face_piece *piece, tb_vec3 corners[3]) {
    for (int k = 0; k < 3; k++) {
        corners[k] = drawn->pushed[piece->vertices[2 - k]];
    }
}

static void find_extents(canvas *drawn) {
    for (int i = 0; i < SIDE; i++) {
        drawn->rows[i] = drawn->columns[i] = (extent){SIDE, -1};
    }
    for (int y = 0; y < SIDE; y++) {
        const float *depths = drawn->picture.depths + (size_t)y * SIDE;
        for (int x = 0; x < SIDE; x++) {
            if (depths[x] > -INFINITY) {
                drawn->rows[y] = (extent){tb_min_int(drawn->rows[y].first, x), x};
                drawn->columns[x] = (extent){tb_min_int(drawn->columns[x].first, y), y};
            }
        }
    }
}

static void draw(const tb_face_views *face, canvas *drawn) {
    tb_depth_picture_clear(&drawn->picture);
    for (uint32_t t = 0; t < face->triangle_count; t++) {
        const uint32_t *vertices = face->triangles[t].vertices;
        const tb_vec3 corners[] = {drawn->surface[vertices[0]], drawn->surface[vertices[1]],
                                   drawn->surface[vertices[2]]};
        if (face->triangles[t].hides) {
            tb_depth_picture_draw(&drawn->picture, corners, TB_NO_TRIANGLE);
        }
    }
    find_extents(drawn);
    const float *widths = face->hull->widths;
    for (uint32_t t = 0; t < face->triangle_count; t++) {
        const tb_face_piece *piece = &face->triangles[t];
        float width = 0;
        for (int k = 0; k < 3; k++) {
            width += widths[face->vertices[piece->vertices[k]].point];
        }
        tb_vec3 corners[3];
        hull_corners(drawn, piece, corners);
        if (width > 0) {
            tb_depth_picture_draw(&drawn->picture, corners, t);
        }
    }
}

/* How many pixels lie between this one and the face's border. It is negative outside. */
static int depth_inside(const canvas *drawn, int x, int y) {
    return tb_min_int(tb_min_int(x - drawn->rows[y].first, drawn->rows[y].last - x),
                      tb_min_int(y - drawn->columns[x].first, drawn->columns[x].last - y));
}

static void vote_for_pixel(const tb_face_views *face, const tb_face_view *view, const canvas *drawn,
                           int x, int y) {
    size_t pixel = (size_t)y * SIDE + x;
    const tb_face_piece *piece = &face->triangles[drawn->picture.triangles[pixel]];
    int inside = depth_inside(drawn, x, y);
    bool is_line = inside < 0;
    bool is_stray = inside > MARGIN && view->counts_stray &&
                    drawn->picture.depths[pixel] > -FAR_BEHIND * FACE_PIXELS;
    if (!is_line && !is_stray) {
        return;
    }
    tb_vec3 corners[3];
    hull_corners(drawn, piece, corners);
    tb_vec3 weights = tb_depth_picture_weights(corners, x, y);
    const float shares[] = {weights.z, weights.y, weights.x};
    for (int k = 0; k < 3; k++) {
        tb_face_vertex *vertex = &face->vertices[piece->vertices[k]];
        unsigned votes = (unsigned)(tb_saturate(shares[k]) * TB_VOTES_PER_PIXEL + 0.5F);
        atomic_fetch_add_explicit(is_line ? &vertex->line : &vertex->stray, votes,
                                  memory_order_relaxed);
    }
}

typedef struct voting {
    const tb_face_views *face;
    const tb_face_view *views;
} voting;

static tb_status prepare(const tb_face_views *face, canvas *drawn, tb_log *log) {
    tb_arena *arena = &face->hull->arena;
    if (drawn->surface) {
        return TB_OK;
    }
    drawn->pushed = TB_NEW(arena, tb_vec3, face->vertex_count);
    drawn->surface = TB_NEW(arena, tb_vec3, face->vertex_count);
    return drawn->pushed && drawn->surface && tb_depth_picture_create(&drawn->picture, SIDE, arena)
               ? TB_OK
               : tb_out_of_memory(log);
}

static tb_status vote_in_view(void *context, tb_range range, tb_log *log) {
    const voting *self = context;
    const tb_face_view *view = &self->views[range.first];
    canvas *drawn = &self->face->canvases[range.worker];
    TB_TRY(prepare(self->face, drawn, log));
    project(self->face, view, drawn);
    draw(self->face, drawn);
    for (int y = 0; y < SIDE; y++) {
        const uint32_t *triangles = drawn->picture.triangles + (size_t)y * SIDE;
        for (int x = 0; x < SIDE; x++) {
            if (triangles[x] != TB_NO_TRIANGLE) {
                vote_for_pixel(self->face, view, drawn, x, y);
            }
        }
    }
    return TB_OK;
}

tb_status tb_face_views_vote(tb_face_views *face, const tb_face_view *views, uint32_t count,
                             tb_log *log) {
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        atomic_init(&face->vertices[i].line, 0);
        atomic_init(&face->vertices[i].stray, 0);
    }
    return tb_parallel_tasks(count, 1, vote_in_view, &(voting){face, views}, log);
}
