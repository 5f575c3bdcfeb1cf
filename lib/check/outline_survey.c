/* Reads one mesh's directions as a shader would, and holds them against each other and against the
 * smoothed ones. Where they are far off, it tries the usual mistakes for one that explains it. */
#include "base/parallel.h"
#include "check/outline_meshes.h"
#include "conventions/shading_normals.h"
#include "image/color.h"
#include "mesh/long_loops.h"
#include "mesh/surface.h"
#include "mesh/weld.h"

#define STRAIGHT_IN (-0.9F) /* the cosine between a reversed normal and the way out */
#define SAME_SIDE 0.9999F   /* of the smoothed directions of two corners on one sheet */
/* A mistake explains the directions if undoing it leaves less of their error. */
#define EXPLAINED 0.25
#define BLOCK 4096 /* readings that are worth a second thread */

/* What the corners that share all of their values read. */
typedef struct reading {
    tb_vec3 direction; /* zero where no line is drawn */
    uint32_t corner;   /* one of them */
    bool judged;
    bool covered;
    bool not_unit;
    bool no_normal; /* and the line needs one */
    bool no_width;
} reading;

typedef struct survey {
    outline_mesh *judged;
    const tb_mesh *mesh;
    bool by_vertex; /* as in glTF; otherwise each corner has a reading */
    uint32_t count;
    reading *readings;
    bool *two_faced; /* by vertex: its one value has to serve both sides of a sheet */
} survey;

static reading *reading_at(const survey *self, uint32_t corner) {
    return &self->readings[self->by_vertex ? self->mesh->corner_vertices[corner] : corner];
}

static bool is_by_vertex(const tb_outline_reader *reader) {
    const tb_mesh *mesh = reader->mesh;
    const tb_attribute *read[] = {&reader->frames.normals, &reader->frames.tangents,
                                  &mesh->attributes[TB_COLOR],
                                  &mesh->attributes[tb_outline_slot(reader->encoding.store)]};
    bool by_vertex = true;
    for (size_t i = 0; i < TB_COUNT(read); i++) {
        by_vertex = by_vertex && (!read[i]->values || read[i]->indices == mesh->corner_vertices);
    }
    return by_vertex;
}

static void list_readings(const survey *self) {
    const tb_mesh *mesh = self->mesh;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        uint32_t end = self->judged->judged[i] ? tb_run_end(mesh, run) : 0;
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner++) {
            reading *item = reading_at(self, corner);
            item->corner = corner;
            item->judged = true;
            item->covered |= self->judged->covered[i];
        }
    }
}

static bool on_one_side(const tb_attribute *ideal, uint32_t a, uint32_t b) {
    return !(tb_dot(tb_attribute_vec3(ideal, a), tb_attribute_vec3(ideal, b)) < SAME_SIDE);
}

static bool find_two_faced(survey *self, const tb_attribute *store, tb_arena *arena) {
    const tb_mesh *mesh = self->mesh;
    const tb_attribute *ideal = &self->judged->ideal;
    if (store->indices != mesh->corner_vertices || ideal->indices == mesh->corner_vertices) {
        return true;
    }
    /* By vertex: the corner that it was last met at, plus 1. */
    uint32_t *met = TB_NEW(arena, uint32_t, mesh->vertex_count);
    self->two_faced = met ? TB_NEW(arena, bool, mesh->vertex_count) : NULL;
    for (uint32_t corner = 0; self->two_faced && corner < mesh->corner_count; corner++) {
        uint32_t vertex = mesh->corner_vertices[corner];
        self->two_faced[vertex] |= met[vertex] && !on_one_side(ideal, corner, met[vertex] - 1);
        met[vertex] = corner + 1;
    }
    return self->two_faced != NULL;
}

static void add_fault(faults *found, uint32_t corner, float badness) {
    if (found->count++ == 0 || badness > found->worst) {
        found->worst = badness;
        found->corner = corner;
    }
}

static void read_one(const tb_outline_reader *reader, reading *item) {
    tb_outline_corner read = tb_outline_read(reader, item->covered, item->corner);
    item->not_unit = item->covered && read.width > 0 && !tb_is_about_unit(read.vector);
    tb_vec3 normal = tb_attribute_vec3(&reader->frames.normals, item->corner);
    item->no_width = !(read.width > 0);
    item->no_normal =
        !item->no_width && (read.in_frame || !item->covered) && !(tb_dot(normal, normal) > 0);
    if (read.in_frame) {
        tb_affine frame = tb_frame_at(&reader->frames, item->corner);
        read.vector = tb_transform_vector(&frame, read.vector);
    }
    bool drawn = !item->no_width && !item->no_normal;
    item->direction = drawn ? tb_normalize(read.vector) : (tb_vec3){0, 0, 0};
}

typedef struct reading_list {
    const tb_outline_reader *reader;
    reading *readings;
} reading_list;

static void read_range(const void *context, uint32_t first, uint32_t end) {
    const reading_list *self = context;
    for (reading *item = self->readings + first; item < self->readings + end; item++) {
        if (item->judged) {
            read_one(self->reader, item);
        }
    }
}

/* How far the baked directions are from smoothed ones in all. */
static double error_from(const survey *self, const tb_attribute *smoothed) {
    double error = 0;
    for (const reading *item = self->readings; item < self->readings + self->count; item++) {
        if (item->covered) {
            tb_vec3 ideal = tb_attribute_vec3(smoothed, item->corner);
            error += tb_dot(item->direction, tb_sub(item->direction, ideal));
        }
    }
    return error;
}

/* Returns their error. */
static double read_directions(const survey *self, const tb_outline_reader *reader) {
    tb_parallel_ranges(self->count, BLOCK, read_range, &(reading_list){reader, self->readings});
    return error_from(self, &self->judged->ideal);
}

/* A position has up to two sides, where sheets stand back to back. */
typedef struct position {
    uint32_t firsts[2]; /* the first corner that was met on each, plus 1; or 0 */
    bool torn;
} position;

/* `facing` is a face's normal, as tb_face_normal gives it. */
static bool has_area(tb_vec3 facing) {
    return tb_dot(facing, facing) > 0;
}

static void compare_at(const survey *self, position *at, tb_vec3 facing, uint32_t corner) {
    const tb_attribute *ideal = &self->judged->ideal;
    faults *torn = &self->judged->found[FAULT_TORN];
    torn->of += at->firsts[0] == 0;
    int side = at->firsts[0] != 0 && !on_one_side(ideal, corner, at->firsts[0] - 1);
    if (at->firsts[side] == 0) {
        /* A face with no area draws nothing, and has no frame to read by. */
        at->firsts[side] = has_area(facing) ? corner + 1 : 0;
        return;
    }
    float cosine = tb_dot(reading_at(self, corner)->direction,
                          reading_at(self, at->firsts[side] - 1)->direction);
    if (cosine < APART && has_area(facing)) {
        torn->count -= at->torn;
        at->torn = true;
        add_fault(torn, corner, tb_degrees(acosf(tb_max(cosine, -1))));
    }
}

static void judge_baked(const survey *self, tb_vec3 facing, uint32_t corner) {
    faults *found = self->judged->found;
    tb_vec3 direction = reading_at(self, corner)->direction;
    float cosine = tb_dot(direction, tb_attribute_vec3(&self->judged->ideal, corner));
    found[FAULT_ASTRAY].of++;
    if (reading_at(self, corner)->not_unit) {
        add_fault(&found[FAULT_NOT_UNIT], corner, 1 - cosine);
    }
    bool is_shading =
        self->judged->reader.encoding.store == TB_STORE_NORMAL && tb_has_toon_normals(self->mesh);
    if (is_shading || (self->two_faced && self->two_faced[self->mesh->corner_vertices[corner]])) {
        return;
    }
    if (cosine < APART && tb_dot(direction, direction) > 0) {
        add_fault(&found[FAULT_ASTRAY], corner, 1 - cosine);
    }
    if (cosine < 0 && tb_dot(direction, facing) < 0) {
        add_fault(&found[FAULT_INWARD], corner, 1 - cosine);
    }
}

/* Whether a line is drawn at all. */
static void judge_presence(const survey *self, tb_vec3 facing, uint32_t corner) {
    faults *found = self->judged->found;
    const reading *item = reading_at(self, corner);
    found[FAULT_NO_WIDTH].of++;
    if (item->no_width) {
        add_fault(&found[FAULT_NO_WIDTH], corner, 0);
    }
    if (item->no_normal && has_area(facing)) {
        add_fault(&found[FAULT_NO_NORMAL], corner, 0);
    }
    float cosine = tb_dot(item->direction, tb_attribute_vec3(&self->judged->ideal, corner));
    bool two_faced = self->two_faced && self->two_faced[self->mesh->corner_vertices[corner]];
    if (!item->covered && cosine < STRAIGHT_IN && !two_faced &&
        tb_dot(item->direction, facing) < 0 && !tb_has_toon_normals(self->mesh)) {
        add_fault(&found[FAULT_REVERSED], corner, 1 - cosine);
    }
}

static void judge_run(const survey *self, uint32_t run, const uint32_t *leaders,
                      position *positions) {
    const tb_mesh *mesh = self->mesh;
    uint32_t end = mesh->runs[run].first_face + mesh->runs[run].face_count;
    for (uint32_t face = mesh->runs[run].first_face; face < end && tb_loop_goes_on(face); face++) {
        tb_vec3 facing = tb_face_normal(mesh, face);
        for (uint32_t corner = tb_face_start(mesh, face); corner < tb_face_start(mesh, face + 1);
             corner++) {
            judge_presence(self, facing, corner);
            if (self->judged->covered[run]) {
                judge_baked(self, facing, corner);
            }
            tb_vec3 direction = reading_at(self, corner)->direction;
            if (tb_dot(direction, direction) > 0) {
                compare_at(self, &positions[leaders[mesh->corner_vertices[corner]]], facing,
                           corner);
            }
        }
    }
}

/* The error that is left once `curve` is applied to the colours. */
static double error_after(const survey *self, void (*curve)(float *, size_t), float *scratch) {
    tb_mesh bent = *self->mesh;
    tb_attribute *colors = &bent.attributes[TB_COLOR];
    size_t count = (size_t)colors->count * (size_t)colors->width;
    for (size_t i = 0; i < count; i++) {
        scratch[i] = tb_saturate(colors->values[i]);
    }
    curve(scratch, count);
    colors->values = scratch;
    tb_outline_reader reader = self->judged->reader;
    reader.mesh = &bent;
    return read_directions(self, &reader);
}

/* Tries a flipped V and the sRGB curve. If one explains the error, it replaces its symptoms. */
static tb_status explain(const survey *self, double error, tb_arena *arena, tb_log *log) {
    faults *found = self->judged->found;
    tb_outline_reader flipped = self->judged->reader;
    flipped.encoding.y_down = !flipped.encoding.y_down;
    double least = read_directions(self, &flipped);
    fault_kind cause = FAULT_FLIPPED;
    if (flipped.encoding.store == TB_STORE_COLOR) {
        const tb_attribute *colors = &self->mesh->attributes[TB_COLOR];
        float *scratch = TB_NEW(arena, float, (size_t)colors->count *(size_t)colors->width);
        if (!scratch) {
            return tb_out_of_memory(log);
        }
        double bent = fmin(error_after(self, tb_srgb_to_linear_all, scratch),
                           error_after(self, tb_linear_to_srgb_all, scratch));
        /* Any curve moves noise about, but sRGB bends nearly every corner. */
        if (bent < least && 2 * found[FAULT_ASTRAY].count > found[FAULT_ASTRAY].of) {
            least = bent;
            cause = FAULT_SRGB;
        }
    }
    if (least < EXPLAINED * error) {
        found[cause] = found[FAULT_ASTRAY];
        found[FAULT_NOT_UNIT].count = found[FAULT_INWARD].count = found[FAULT_TORN].count = 0;
    }
    return TB_OK;
}

tb_status tb_outline_survey(outline_mesh *self, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = self->reader.mesh;
    survey work = {self, mesh, is_by_vertex(&self->reader)};
    work.count = work.by_vertex ? mesh->vertex_count : mesh->corner_count;
    work.readings = TB_NEW(arena, reading, work.count);
    position *positions = TB_NEW(arena, position, mesh->vertex_count);
    const tb_attribute *store = &mesh->attributes[tb_outline_slot(self->reader.encoding.store)];
    if (!work.readings || !positions) {
        return tb_out_of_memory(log);
    }
    tb_welding welding;
    TB_TRY(tb_weld_mesh(mesh, TB_WELD_SHARE, arena, &welding, log));
    list_readings(&work);
    double error = read_directions(&work, &self->reader);
    double joined_error = self->joined.values ? error_from(&work, &self->joined) : INFINITY;
    if (joined_error < error) {
        self->ideal = self->joined;
        error = joined_error;
    }
    if (!find_two_faced(&work, store, arena)) {
        return tb_out_of_memory(log);
    }
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        if (self->judged[run]) {
            judge_run(&work, run, welding.leaders, positions);
        }
    }
    TB_TRY(tb_carry_on(log));
    for (int kind = FAULT_SRGB; kind < FAULT_ASTRAY; kind++) {
        self->found[kind].of = self->found[kind <= FAULT_INWARD ? FAULT_ASTRAY : FAULT_NO_WIDTH].of;
    }
    return is_more_than_trace(&self->found[FAULT_ASTRAY]) ? explain(&work, error, arena, log)
                                                          : TB_OK;
}
