/* A normal is one axis of a corner's tangent space. When it turns, the file's tangent must turn
 * with it, and an outline direction that is stored in that space must be stored anew. */
#include "base/parallel.h"
#include "normals/mesh_edits.h"
#include "recognise/outline_guess.h"

#include <string.h>

#define SAME_TANGENT 0.996F /* the cosine of five degrees */
#define MOST_CORNERS 0.9    /* the share that makes a mesh's tangents MikkTSpace's */

/* A copy with a value of its own for each corner, in the edits' arena. */
static tb_status by_corner(const tb_reshading *self, tb_attribute from, tb_attribute *copy,
                           tb_log *log) {
    uint32_t count = self->before->corner_count;
    float *values = TB_NEW_UNSET(self->arena, float, (size_t)from.width *count);
    if (!values) {
        return tb_out_of_memory(log);
    }
    *copy = (tb_attribute){values, count, from.width, NULL, from.tag};
    for (uint32_t corner = 0; corner < count; corner++) {
        memcpy(tb_attribute_at(copy, corner), tb_attribute_at(&from, corner),
               from.width * sizeof *values);
    }
    return TB_OK;
}

static bool are_computed(const tb_reshading *self, const tb_attribute *own,
                         const tb_frames *computed) {
    size_t turned = 0;
    size_t same = 0;
    for (uint32_t corner = 0; corner < self->before->corner_count; corner++) {
        if (self->turned[corner]) {
            turned++;
            same +=
                tb_dot(tb_normalize(tb_attribute_vec3(own, corner)),
                       tb_attribute_vec3(&computed->tangents, corner)) > SAME_TANGENT &&
                tb_attribute_at(own, corner)[3] * tb_attribute_at(&computed->tangents, corner)[3] >
                    0;
        }
    }
    return (double)same >= MOST_CORNERS * (double)turned;
}

/* The part of a tangent that is square to the normal, which is how MikkTSpace takes it too. */
static tb_vec4 squared_to(tb_vec4 tangent, tb_vec3 normal) {
    tb_vec3 along = tb_normalize(tb_xyz(tangent));
    float cosine = tb_dot(along, normal);
    along = fabsf(cosine) < TB_ALONG_NORMAL && tb_has_direction(along)
                ? tb_normalize(tb_add_scaled(along, normal, -cosine))
                : tb_xyz(tb_any_tangent(normal));
    return (tb_vec4){along.x, along.y, along.z, tangent.w < 0 ? -1.0F : 1.0F};
}

/* Tangents that were MikkTSpace's are its again, so that engines which compute them agree with
 * those which read them. Others keep their own heading. */
static tb_status turn_tangents(tb_reshading *self, tb_attribute *tangents, tb_log *log) {
    tb_frames frames = {0};
    TB_TRY(tb_mesh_frames(self->scene, self->before, true, &self->scratch, &frames, log));
    bool computed = are_computed(self, tangents, &frames);
    if (computed) {
        TB_TRY(tb_mesh_frames(self->scene, &self->after, true, &self->scratch, &frames, log));
    }
    tb_vec4 *values = (tb_vec4 *)tangents->values;
    for (uint32_t corner = 0; corner < self->before->corner_count; corner++) {
        if (self->turned[corner] && computed) {
            memcpy(&values[corner], tb_attribute_at(&frames.tangents, corner), sizeof *values);
        } else if (self->turned[corner]) {
            values[corner] = squared_to(
                values[corner], tb_attribute_vec3(&self->after.attributes[TB_NORMAL], corner));
        }
    }
    return TB_OK;
}

/* Tangents that hold outline directions stay. An FBX has them written again all the same, since its
 * binormals depend on the normals. */
static tb_status follow_tangents(tb_reshading *self, tb_log *log) {
    const tb_mesh *mesh = self->before;
    const tb_attribute *own = &mesh->attributes[TB_TANGENT];
    tb_outline_encoding outline = {0};
    tb_outline_find(mesh, &outline);
    bool hold_directions = tb_channels_of(own, TB_OUTLINE_BAKE).count > 0 ||
                           (own->values && !outline.gltfast && tb_tangents_hold_directions(mesh));
    if (!own->values || (hold_directions && self->scene->tangents_used)) {
        return TB_OK;
    }
    bool *runs = tb_reshading_runs(self, TB_TANGENT);
    for (uint32_t i = 0; runs && i < mesh->run_count; i++) {
        runs[i] = runs[i] && tb_run_has(mesh, &mesh->runs[i], TB_TANGENT);
    }
    tb_edit edit = {.slot = TB_TANGENT, .runs = runs};
    TB_TRY(by_corner(self, *own, &edit.attribute, log));
    if (!hold_directions) {
        TB_TRY(outline.gltfast ? tb_gltfast_tangents(&edit.attribute, self->arena, log) : TB_OK);
        TB_TRY(turn_tangents(self, &edit.attribute, log));
        TB_TRY(outline.gltfast ? tb_gltfast_tangents(&edit.attribute, self->arena, log) : TB_OK);
    }
    return tb_reshading_add(self, edit, log);
}

typedef struct carrier {
    const tb_reshading *reshading;
    tb_outline_reader reader;
    tb_frames frames; /* the new ones */
    tb_attribute *stored;
    uint32_t first_corner;
} carrier;

static tb_status carry_range(void *context, tb_range range, tb_log *log) {
    (void)log;
    const carrier *self = context;
    const tb_outline_reader *reader = &self->reader;
    for (uint32_t i = range.first; i < range.end; i++) {
        uint32_t corner = self->first_corner + i;
        if (!self->reshading->turned[corner]) {
            continue;
        }
        tb_affine into = tb_affine_inverse(tb_frame_at(&self->frames, corner));
        tb_vec3 vector =
            tb_normalize(tb_transform_vector(&into, tb_outline_direction(reader, true, corner)));
        float values[4];
        tb_outline_encode(&reader->encoding, tb_has_direction(vector) ? vector : (tb_vec3){0, 0, 1},
                          values);
        bool is_color = reader->encoding.store == TB_STORE_COLOR;
        for (int k = 0; k < reader->channels.count; k++) {
            tb_attribute_at(self->stored, corner)[reader->channels.places[k]] =
                is_color ? tb_color_channel(values[k]) : values[k];
        }
    }
    return TB_OK;
}

/* Each direction is read in the old frame and written in the new, so that it points where it did,
 * however it was made or touched up. */
static tb_status carry_outline(tb_reshading *self, const tb_outline_encoding *encoding, bool tagged,
                               tb_log *log) {
    const tb_mesh *mesh = self->before;
    tb_slot slot = tb_outline_slot(encoding->store);
    bool *runs = tb_reshading_runs(self, slot);
    tb_edit edit = {.slot = slot, .runs = runs};
    carrier work = {self, .stored = &edit.attribute};
    TB_TRY(runs ? by_corner(self, mesh->attributes[slot], &edit.attribute, log)
                : tb_out_of_memory(log));
    TB_TRY(tb_outline_open(self->scene, mesh, encoding, NULL, &self->scratch, &work.reader, log));
    TB_TRY(
        tb_outline_frames(self->scene, &self->after, encoding, &self->scratch, &work.frames, log));
    work.reader.tagged = tagged;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        runs[i] = runs[i] && tb_run_has(mesh, run, slot);
        if (self->turned_runs[i] && tb_outline_covers(&work.reader, run)) {
            work.first_corner = tb_run_start(mesh, run);
            TB_TRY(tb_parallel_tasks(tb_run_end(mesh, run) - work.first_corner,
                                     TB_ITEMS_PER_RANGE / 4, carry_range, &work, log));
            self->counts.outlines = 1;
        }
    }
    return tb_reshading_add(self, edit, log);
}

tb_status tb_follow_normals(tb_reshading *self, tb_log *log) {
    const tb_mesh *mesh = self->before;
    if (!self->edits[TB_NORMAL].attribute.values) {
        return TB_OK;
    }
    TB_TRY(follow_tangents(self, log));
    for (tb_outline_store store = TB_STORE_COLOR; store < TB_STORE_TANGENT; store++) {
        const tb_tag *tag = &mesh->attributes[tb_outline_slot(store)].tag;
        tb_outline_encoding encoding;
        bool tagged = tb_outline_from_tag(tag, store, &encoding);
        bool guessed = !tagged && store == TB_STORE_COLOR &&
                       tb_recognise_outline(mesh, &encoding) && encoding.store == store;
        if ((tagged || guessed) && encoding.space == TB_TANGENT_SPACE) {
            TB_TRY(carry_outline(self, &encoding, tagged, log));
        }
    }
    return TB_OK;
}
