/* Runs the stages, and turns what they find from the figure's units into the world's. */
#include "recognise/anatomy.h"

#include "recognise/stages.h"

#include <string.h>

#define LIP_HEIGHT 0.015F /* in face widths */

static const char *const reason_words[REASON_COUNT] = {
    [NOTHING_ELSE_FITS] = "nothing marks it as face, hair or skin",
    [ASSIGNED] = "the options say so",
    [BY_NAME] = "its name says so",
    [IS_THE_FACE] = "it is the outer surface of the face",
    [PLACE_ON_FACE] = "its place on the face says so",
    [JOINED_TO_FACE] = "it is joined to the face's skin",
    [COLOR_OF_FACE] = "it has the face's colour",
    [NOT_COLOR_OF_FACE] = "it is neither the hair nor of the face's colour",
    [COVERS_HEAD] = "it covers the scalp",
    [LIKE_HAIR] = "it is on the head, and has the hair's colour",
};

static const char *const clue_words[CLUE_COUNT] = {
    [CLUE_PROPORTION] = "nothing shows it, so it is where faces usually have it",
    [CLUE_HOLE] = "the skin has an opening there",
    [CLUE_BONE] = "an eye bone moves what lies there",
    [CLUE_PIECE] = "a piece of its own lies on the skin there",
    [CLUE_PAINT] = "it is painted there",
    [CLUE_BLINK] = "a blink moves the skin there",
    [CLUE_PROFILE] = "the profile stands out most there",
    [CLUE_OUTLINE] = "the profile falls away below it",
    [CLUE_LIPS] = "the skin parts or folds inward there",
    [CLUE_USER] = "`landmark` places it",
};

static void take_assignments(figure *self) {
    for (size_t i = self->options->assignment_count; i-- > 0;) {
        const tb_assignment *assignment = &self->options->assignments[i];
        for (uint32_t triangle = 0; triangle < self->triangle_count; triangle++) {
            if (tb_figure_selects(self, &assignment->where, triangle)) {
                decide(self, triangle, assignment->feature, ASSIGNED);
            }
        }
    }
}

/* The node that moves the most of the face's front, or the head bone that it hangs from. */
static tb_status find_head_node(const portrait *face, int *node) {
    figure *whole = face->whole;
    int *votes = TB_NEW(&whole->scratch, int, whole->scene->node_count);
    if (!votes) {
        return tb_out_of_memory(whole->log);
    }
    *node = -1;
    for (int pixel = 0; pixel < pixel_count(face); pixel++) {
        uint32_t triangle = face->front.triangles[pixel];
        if (triangle != NO_INDEX) {
            int bone = whole->bones[whole->triangles[triangle].points[0]];
            bone = whole->heads[bone] >= 0 ? whole->heads[bone] : bone;
            votes[bone]++;
            *node = *node < 0 || votes[bone] > votes[*node] ? bone : *node;
        }
    }
    *node = *node >= 0 ? *node : whole->bones[whole->triangles[face->skin.items[0]].points[0]];
    return TB_OK;
}

static tb_vec3 world_point(const portrait *face, tb_vec3 place) {
    tb_vec3 point = tb_transform_point(&face->frame, tb_scale(place, face->width));
    return tb_add_scaled(face->whole->centre, point, face->whole->size);
}

static const char *head_evidence(const portrait *face, int node) {
    const figure *whole = face->whole;
    const tb_node *head = &whole->scene->nodes[node];
    const char *how = "moves most of the face";
    if (head->mesh >= 0) {
        how = "shows the face, and no bone moves it";
    } else if (node == whole->scene->head) {
        how = "is the file's head bone, and moves the face";
    }
    float yaw = tb_degrees(atan2f(face->frame.z.x, face->frame.z.z));
    const char *facing =
        fabsf(yaw) > 45 ? "; it does not look along +Z, which `forward` can mend" : "";
    return tb_arena_format(whole->arena, "'%.100s' %s%s", head->name, how, facing);
}

static tb_status report_face(const portrait *face, int node) {
    tb_anatomy *anatomy = face->whole->anatomy;
    tb_landmarks *marks = &anatomy->landmarks;
    float unit = face->width * face->whole->size;
    float cheeks = face->whole->options->face_width > 0 ? face->width : tb_portrait_cheeks(face);
    marks->width = cheeks * face->whole->size;
    for (int i = 0; i < TB_LANDMARK_COUNT; i++) {
        tb_vec2 at = face->places[i];
        float depth = i == TB_CHIN ? 0 : face_depth(face, at.x, at.y);
        if (i == TB_MOUTH) { /* on the lips, and not in the slit between them */
            depth = tb_max(face_depth(face, at.x, at.y + LIP_HEIGHT),
                           face_depth(face, at.x, at.y - LIP_HEIGHT));
        }
        marks->points[i] = world_point(face, (tb_vec3){at.x, at.y, isfinite(depth) ? depth : 0});
        marks->evidence[i] = clue_words[face->clues[i]];
    }
    float level = (face->places[TB_LEFT_EYE].y + face->places[TB_RIGHT_EYE].y) / 2;
    float front = face_depth(face, 0, level);
    anatomy->head = (tb_head){face->frame, marks->width / 2, node};
    float behind = (isfinite(front) ? front : 0) - anatomy->head.radius / unit;
    anatomy->head.frame.origin = world_point(face, (tb_vec3){0, level, behind});
    anatomy->head_evidence = head_evidence(face, node);
    return anatomy->head_evidence ? TB_OK : tb_out_of_memory(face->whole->log);
}

static bool has_uvs(const figure *self, uint32_t triangle) {
    uint32_t part = self->triangles[triangle].part;
    const tb_mesh *mesh = self->parts[part].mesh;
    return tb_run_has(mesh, &mesh->runs[self->anatomy->parts[part].run], TB_UV0);
}

/* Whether a copy faces the way that its original does, with the same material and UVs. */
static bool is_exact_copy(const figure *self, uint32_t copy, uint32_t original) {
    const float same_uv = 1e-3F;
    const figure_part *parts[] = {part_of(self, copy), part_of(self, original)};
    bool is_back = tb_dot(triangle_normal(self, copy), triangle_normal(self, original)) < 0;
    if (is_back || parts[0]->look != parts[1]->look || !has_uvs(self, copy) ||
        !has_uvs(self, original)) {
        return false;
    }
    bool same = true;
    for (int k = 0; k < 3; k++) {
        tb_vec2 own =
            tb_corner_uv(self->scene, parts[0]->mesh, 0, self->triangles[copy].corners[k]);
        for (int j = 0; j < 3; j++) {
            tb_vec2 other =
                tb_corner_uv(self->scene, parts[1]->mesh, 0, self->triangles[original].corners[j]);
            same &= triangle_place(self, copy, k) != triangle_place(self, original, j) ||
                    fabsf(own.x - other.x) + fabsf(own.y - other.y) < same_uv;
        }
    }
    return same;
}

/* A second layer of the face's skin is not the skin, or it would share its texels. But a face that
 * is made of pieces may have the polygons along their join twice. */
static void decide_copies(figure *self) {
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        uint32_t original = self->triangles[i].original;
        if (original != i && self->features[original] == TB_FEATURE_FACE) {
            bool is_skin =
                !is_hidden(self, self->triangles[i].part) && is_exact_copy(self, i, original);
            decide(self, i, is_skin ? TB_FEATURE_FACE : TB_FEATURE_OVERLAY,
                   is_skin ? IS_THE_FACE : PLACE_ON_FACE);
        }
    }
}

/* A staff or a wing may rise above the head, so the top is that of the face and the hair. A
 * character stands on y = 0, and what hangs a little below that is a weapon parked under the floor.
 */
static float measure_height(const figure *self, const portrait *face) {
    const float parked_share = 0.25F;
    float top = -INFINITY;
    float bottom = INFINITY;
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        bool is_head = self->features[i] == TB_FEATURE_FACE || self->features[i] == TB_FEATURE_HAIR;
        for (int k = 0; k < 3 && !is_hidden(self, self->triangles[i].part); k++) {
            tb_vec3 at = triangle_point(self, i, k);
            top = is_head || !face ? tb_max(at.y, top) : top;
            bottom = tb_min(at.y, bottom);
        }
    }
    float floor_level = figure_point(self, (tb_vec3){0, 0, 0}).y;
    bool has_legs = face && face->frame.origin.y - floor_level > 3 * face->width;
    if (has_legs && floor_level < tb_mix(bottom, top, parked_share)) {
        bottom = tb_max(floor_level, bottom);
    }
    return top > bottom ? (top - bottom) * self->size : 0;
}

/* A polygon is the face's if any of its triangles is, and otherwise what its first one is. */
static void report_part(figure *self, uint32_t index) {
    tb_anatomy_part *part = &self->anatomy->parts[index];
    uint8_t *by_face = self->anatomy->features[self->scene->nodes[part->node].mesh];
    float by_reason[TB_FEATURE_COUNT][REASON_COUNT] = {{0}};
    for (uint32_t i = self->parts[index].first; i < self->parts[index].end; i++) {
        const figure_triangle *triangle = &self->triangles[i];
        uint8_t feature = self->features[i];
        bool is_first = i == self->parts[index].first || triangle[-1].face != triangle->face;
        bool is_kept = by_face[triangle->face] == TB_FEATURE_FACE; /* by another node, too */
        if (!is_kept && (is_first || feature == TB_FEATURE_FACE)) {
            by_face[triangle->face] = feature;
        }
        part->areas[feature] += triangle->area * self->size * self->size;
        by_reason[feature][self->reasons[i]] += triangle->area;
    }
    int main = TB_FEATURE_CLOTH;
    for (int feature = 0; feature < TB_FEATURE_COUNT; feature++) {
        main = part->areas[feature] > part->areas[main] ? feature : main;
    }
    int why = NOTHING_ELSE_FITS;
    for (int i = 0; i < REASON_COUNT; i++) {
        why = by_reason[main][i] > by_reason[main][why] ? i : why;
    }
    part->evidence = reason_words[why];
}

static tb_status report_parts(figure *self) {
    const tb_scene *scene = self->scene;
    uint8_t **features = self->anatomy->features =
        TB_NEW(self->arena, uint8_t *, scene->mesh_count);
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        if (!features ||
            !(features[i] = TB_NEW(self->arena, uint8_t, scene->meshes[i].face_count))) {
            return tb_out_of_memory(self->log);
        }
        memset(features[i], TB_FEATURE_CLOTH, scene->meshes[i].face_count);
    }
    for (uint32_t i = 0; i < self->anatomy->part_count; i++) {
        report_part(self, i);
    }
    return features ? TB_OK : tb_out_of_memory(self->log);
}

static tb_status study_head(figure *self, portrait *face) {
    TB_TRY(tb_trim_face(face));
    if (face->skin.count == 0) {
        self->anatomy->doubt =
            "no skin is left of the face; check `landmark`, or name it with `assign`";
        return TB_OK;
    }
    decide_copies(self);
    TB_TRY(tb_find_features(face));
    TB_TRY(tb_hide_blanks(face));
    int node = -1;
    TB_TRY(find_head_node(face, &node));
    TB_TRY(report_face(face, node));
    bool is_bone = self->scene->nodes[node].mesh < 0;
    return tb_find_hair(face, is_bone ? node : -1);
}

static bool overlays_hide_skin(const portrait *face) {
    const float least_share = 0.05F;
    int skin = 0;
    int hidden = 0;
    for (int pixel = 0; pixel < pixel_count(face); pixel++) {
        uint32_t over = face->near.triangles[pixel];
        if (face->front.triangles[pixel] != NO_INDEX) {
            skin++;
            hidden += over != NO_INDEX && face->whole->features[over] == TB_FEATURE_OVERLAY &&
                      !is_hidden(face->whole, face->whole->triangles[over].part);
        }
    }
    return (float)hidden > least_share * (float)skin;
}

/* Textures are read for their alpha only where that can change the answer. */
static tb_status judge_overlays(portrait *face) {
    if (overlays_hide_skin(face)) {
        TB_TRY(tb_portrait_cut_out(face));
        face->whole->anatomy->is_overlaid = overlays_hide_skin(face);
    }
    return TB_OK;
}

static tb_status study(figure *self) {
    TB_TRY(tb_figure_gather(self));
    take_assignments(self);
    TB_TRY(tb_hide_shells(self));
    TB_TRY(tb_figure_join(self));
    TB_TRY(tb_figure_read_rig(self));
    portrait face;
    TB_TRY(tb_search_face(self, &face));
    TB_TRY(self->anatomy->doubt ? TB_OK : study_head(self, &face));
    const portrait *found = self->anatomy->doubt ? NULL : &face;
    TB_TRY(tb_find_skin(self, found));
    self->anatomy->height = measure_height(self, found);
    TB_TRY(found ? judge_overlays(&face) : TB_OK);
    return report_parts(self);
}

tb_status tb_anatomy_find(const tb_scene *scene, const tb_anatomy_options *options, tb_arena *arena,
                          tb_anatomy *anatomy, tb_log *log) {
    *anatomy = (tb_anatomy){.head = {tb_affine_identity(), .node = -1}};
    figure self = {scene, options, anatomy, arena, .log = log};
    tb_status status = study(&self);
    tb_arena_free(&self.scratch);
    return status;
}
