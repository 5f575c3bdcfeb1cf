/* Heights are bent smoothly, so that the eyes, the nose, the mouth and the chin stand where the rig
 * has them. Each level is then stretched until the face's outline is that of a usual anime face, so
 * a curve that hugs the jaw does so on a round face and on a pointed one.
 *
 * On the front, depth does not count, so lashes, eye sockets and the inside of the mouth have the
 * place of the skin before them. Near the outline, where a front view sees the skin edge on, x also
 * grows with depth, and so carries on over the ears and round the head and the neck. */
#include "face/rig_frame.h"

#include "face/mesh_surface.h"
#include "face/rig_parts.h"
#include "mesh/selection.h"
#include "mesh/surface.h"

/* In the head's frame, where the front of the face is at about z = 1. */
#define EARS (-0.1F)       /* the face's outline is that of the skin in front of this */
#define SIDES_START 0.6F   /* x grows with the depth behind this */
#define WIDEST 0.2F        /* the head begins to narrow at about this */
#define BACK_START (-0.6F) /* from here to the next, it comes to do so on the midline too */
#define BACK_END (-1.4F)
#define WRAPPING 0.4F /* by how much */

#define STRETCH_BLUR 0.3F
#define MOST_STRETCH 1.6F
#define NECK 0.45F /* half of its width */
#define BROW 1.0F  /* the y above which the outline is the hair's business */

/* Half of the usual face's width. */
static float usual_outline(float y) {
    const float pointedness = 2.2F;
    return 1 - powf(tb_saturate(y / TB_RIG_CHIN), pointedness);
}

static float row_height(int row) {
    return tb_mix(-TB_RIG_EXTENT, TB_RIG_EXTENT, (float)row / TB_RIG_FRAME_ROWS);
}

static float row_at(float height) {
    return tb_clamp((height + TB_RIG_EXTENT) * (TB_RIG_FRAME_ROWS / (2 * TB_RIG_EXTENT)), 0,
                    TB_RIG_FRAME_ROWS - 1e-3F);
}

static tb_rig_row level_at(const tb_rig_frame *frame, float height) {
    float place = row_at(height);
    const tb_rig_row *row = &frame->rows[(int)place];
    float up = place - (float)(int)place;
    return (tb_rig_row){tb_mix(row[0].y, row[1].y, up), tb_mix(row[0].scale, row[1].scale, up),
                        tb_mix(row[0].edge, row[1].edge, up)};
}

#define LEVELS 4 /* the eyes, the nose, the mouth and the chin */

static void find_levels(const tb_landmarks *landmarks, const tb_affine *from_world,
                        float heights[LEVELS]) {
    const float least_gap = 0.05F;
    const tb_vec3 *points = landmarks->points;
    const tb_vec3 downward[LEVELS] = {tb_mix3(points[TB_LEFT_EYE], points[TB_RIGHT_EYE], 0.5F),
                                      points[TB_NOSE], points[TB_MOUTH], points[TB_CHIN]};
    for (int k = 0; k < LEVELS; k++) {
        float height = tb_transform_point(from_world, downward[k]).y;
        heights[k] = k > 0 ? tb_min(height, heights[k - 1] - least_gap) : height;
    }
}

/* A monotone cubic through the levels. The forehead and the neck go on at the face's mean scale,
 * within limits, since a chibi's small face sits under a large forehead. */
static void bend_heights(const tb_landmarks *landmarks, tb_rig_frame *frame) {
    const float most_scale = 1.35F;
    const float steepest = 3; /* of a cubic's ends, over its mean slope, for it to stay monotone */
    const float ys[LEVELS] = {0, TB_RIG_NOSE, TB_RIG_MOUTH, TB_RIG_CHIN};
    float heights[LEVELS];
    find_levels(landmarks, &frame->from_world, heights);
    float outer =
        tb_clamp(TB_RIG_CHIN / (heights[LEVELS - 1] - heights[0]), 1 / most_scale, most_scale);
    float means[LEVELS - 1];
    float slopes[LEVELS] = {[0] = outer, [LEVELS - 1] = outer};
    for (int k = 0; k + 1 < LEVELS; k++) {
        means[k] = (ys[k + 1] - ys[k]) / (heights[k + 1] - heights[k]);
        slopes[k] = k > 0 ? rig_joined_slope(means[k - 1], means[k]) : outer;
    }
    for (int row = 0; row <= TB_RIG_FRAME_ROWS; row++) {
        float height = row_height(row);
        float within = tb_clamp(height, heights[LEVELS - 1], heights[0]);
        int k = (within < heights[1]) + (within < heights[2]);
        float drop = heights[k + 1] - heights[k];
        float y = rig_cubic(ys[k], ys[k + 1], tb_min(slopes[k], steepest * means[k]) * drop,
                            tb_min(slopes[k + 1], steepest * means[k]) * drop,
                            (within - heights[k]) / drop);
        frame->rows[row].y = tb_clamp(y + outer * (height - within), -TB_RIG_EXTENT, TB_RIG_EXTENT);
    }
}

/* Widens each row's reach to where an edge crosses it. */
static void reach_along(tb_vec3 from, tb_vec3 to, float *reaches) {
    int last = (int)row_at(tb_max(from.y, to.y));
    for (int row = (int)row_at(tb_min(from.y, to.y)) + 1; row <= last; row++) {
        tb_vec3 point =
            tb_mix3(from, to, tb_saturate((row_height(row) - from.y) / (to.y - from.y)));
        reaches[row] = point.z > EARS ? tb_max(reaches[row], fabsf(point.x)) : reaches[row];
    }
}

/* A row's stretch is a mean over its neighbours, in which the narrow ones at the chin and those
 * without skin count for little. */
static void stretch_rows(const tb_vec3 *corners, size_t count, tb_rig_frame *frame) {
    enum { BLUR_ROWS = 96 };
    const float unstretched = 0.05F; /* the weight of a stretch of 1, where nothing else counts */
    float reaches[TB_RIG_FRAME_ROWS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        reach_along(corners[i], corners[i % 3 == 2 ? i - 2 : i + 1], reaches);
    }
    float usual[TB_RIG_FRAME_ROWS + 1];
    for (int row = 0; row <= TB_RIG_FRAME_ROWS; row++) {
        float y = frame->rows[row].y;
        float outline = usual_outline(y);
        float weight = reaches[row] > 0 ? outline * tb_smoothstep(BROW, BROW / 2, y) : 0;
        usual[row] = weight * outline;
        /* Below the eyes, what is wider than the face is an ear. */
        float reach = y < 0 ? tb_min(reaches[row], 1) : reaches[row];
        reaches[row] = weight * tb_clamp(reach, outline / MOST_STRETCH, outline * MOST_STRETCH);
        frame->rows[row].edge = hypotf(outline * sqrtf(1 - NECK * NECK), NECK);
    }
    float bell[BLUR_ROWS + 1];
    for (int away = 0; away <= BLUR_ROWS; away++) {
        float sigmas = (row_height(away) - row_height(0)) / STRETCH_BLUR;
        bell[away] = expf(-sigmas * sigmas / 2);
    }
    for (int row = 0; row <= TB_RIG_FRAME_ROWS; row++) {
        float wanted = unstretched;
        float found = unstretched;
        int last = tb_min_int(row + BLUR_ROWS, TB_RIG_FRAME_ROWS);
        for (int other = tb_max_int(row - BLUR_ROWS, 0); other <= last; other++) {
            float weight = bell[other > row ? other - row : row - other];
            wanted += weight * usual[other];
            found += weight * reaches[other];
        }
        frame->rows[row].scale = wanted / found;
    }
}

static tb_status gather_mesh(const tb_scene *scene, const tb_selection *skin, uint32_t index,
                             const tb_affine *from_world, tb_arena *arena, tb_buffer *corners,
                             tb_log *log) {
    const tb_mesh *mesh = &scene->meshes[index];
    tb_posed_mesh posed;
    tb_triangles triangles;
    TB_TRY(tb_face_pose(scene, index, arena, &posed, log));
    TB_TRY(tb_mesh_triangulate(mesh, arena, &triangles, log));
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        uint32_t end = mesh->runs[run].first_face + mesh->runs[run].face_count;
        for (uint32_t face = mesh->runs[run].first_face; face < end; face++) {
            bool chosen = tb_face_selected(skin, index, run, face);
            uint32_t past = chosen ? 3 * tb_face_triangle(mesh, face + 1) : 0;
            for (uint32_t k = 3 * tb_face_triangle(mesh, face); k < past; k++) {
                uint32_t corner = tb_triangle_corner(&triangles, k / 3, (int)(k % 3));
                tb_vec3 point =
                    tb_transform_point(from_world, posed.positions[mesh->corner_vertices[corner]]);
                tb_buffer_append(corners, &point, sizeof point);
            }
        }
    }
    return TB_OK;
}

tb_status tb_rig_frame_create(const tb_scene *scene, const tb_anatomy *anatomy, tb_arena *arena,
                              tb_rig_frame *frame, tb_log *log) {
    const tb_affine *head = &anatomy->head.frame;
    float unit = anatomy->landmarks.width / 2;
    frame->to_world = (tb_affine){tb_scale(head->x, unit), tb_scale(head->y, unit),
                                  tb_scale(head->z, unit), head->origin};
    frame->from_world = tb_affine_inverse(frame->to_world);
    tb_selection skin;
    TB_TRY(tb_anatomy_select(scene, anatomy, 1U << TB_FEATURE_FACE, NULL, arena, &skin, log));
    tb_buffer gathered = {0};
    tb_status status = TB_OK;
    for (uint32_t mesh = 0; mesh < scene->mesh_count && status == TB_OK; mesh++) {
        if (skin.runs[mesh]) {
            status = gather_mesh(scene, &skin, mesh, &frame->from_world, arena, &gathered, log);
        }
    }
    size_t count = gathered.size / sizeof(tb_vec3);
    const tb_vec3 *corners = tb_arena_adopt(arena, gathered.data);
    TB_TRY(status);
    if (gathered.failed || (count > 0 && !corners)) {
        return tb_out_of_memory(log);
    }
    if (count == 0 || !tb_all_finite(&corners->x, 3 * count)) {
        return tb_fail(log, TB_BAD_INPUT, "nothing of the face's skin is drawn; check `hide`");
    }
    bend_heights(&anatomy->landmarks, frame);
    stretch_rows(corners, count, frame);
    return tb_tree_build(corners, (uint32_t)(count / 3), arena, &frame->skin, log);
}

tb_vec2 tb_rig_place(const tb_rig_frame *frame, tb_vec3 point) {
    const float front = 0.65F;   /* the share of the way to the edge in which depth is ignored */
    const float rounding = 0.4F; /* the depth over which it begins to count */
    const float nape = 0.2F;     /* the width over which the two sides meet at the back */
    tb_rig_row level = level_at(frame, point.y);
    float x = point.x * level.scale;
    /* Behind its widest point the head narrows again, which must not turn x back. */
    float behind = tb_smoothstep(WIDEST, BACK_START, point.z);
    float side = tb_smoothstep(front * (1 - behind), 1 - behind / 2, fabsf(x) / level.edge);
    side = tb_mix(side, 1, tb_smoothstep(BACK_START, BACK_END, point.z));
    if (side > 0) {
        float depth = tb_max(SIDES_START - point.z, 0);
        float wrap = side * (WRAPPING * depth * depth / (depth + rounding) +
                             behind * tb_max(level.edge - fabsf(x), 0));
        x += wrap * x / sqrtf(x * x + nape * nape);
    }
    return (tb_vec2){tb_clamp(x, -TB_RIG_EXTENT, TB_RIG_EXTENT), level.y};
}

static tb_vec3 seen_at(const tb_rig_frame *frame, float x, float height) {
    float start = frame->skin.nodes->high.z + 1;
    tb_tree_hit hit = tb_tree_cast(&frame->skin, (tb_vec3){x, height, start}, (tb_vec3){0, 0, -1});
    tb_rig_row level = level_at(frame, height);
    float across = x * level.scale / level.edge;
    float z = start - hit.distance;
    return (tb_vec3){x, height, z > BACK_START ? z : sqrtf(tb_max(1 - across * across, 0))};
}

tb_vec3 tb_rig_point_at(const tb_rig_frame *frame, tb_vec2 place) {
    const int halvings = 16;
    int row = 0;
    while (row + 1 < TB_RIG_FRAME_ROWS && frame->rows[row + 1].y < place.y) {
        row++;
    }
    float up = (place.y - frame->rows[row].y) / (frame->rows[row + 1].y - frame->rows[row].y);
    float height = tb_mix(row_height(row), row_height(row + 1), tb_saturate(up));
    float inner = 0;
    float outer = place.x / level_at(frame, height).scale;
    for (int i = 0; i < halvings; i++) {
        float middle = (inner + outer) / 2;
        float x = tb_rig_place(frame, seen_at(frame, middle, height)).x;
        *(fabsf(x) < fabsf(place.x) ? &inner : &outer) = middle;
    }
    return seen_at(frame, outer, height);
}
