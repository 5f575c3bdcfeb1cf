/* Cloth takes the mean of the normals around it. They are gathered in a sparse grid, with weights
 * that are quadratic B-splines, so that the work does not grow with the radius. Each cell sums
 * them in six groups, by the axis that they lean to. A place reads only the groups that face its
 * own way, and so a lining does not cancel the cloth that it lies against. */
#include "base/hash.h"
#include "base/parallel.h"
#include "normals/body.h"

#define GROUPS 6
#define AROUND 27             /* the cells that a point reaches */
#define CELLS_PER_RADIUS 1.5F /* which makes the radius about twice the standard deviation */
#define KEY_BITS 21           /* for each axis; cells that are so far apart share their sums */
#define FARTHEST_CELL 1e9F
/* The cosines between which a group comes to count as facing the same way. */
#define OPPOSED (-0.5F)
#define ALIKE 0.0F

typedef struct cell {
    uint64_t key;
    tb_vec3 sums[GROUPS];
} cell;

typedef struct grid {
    const tb_body *body;
    float cells_per_metre;
    float strength;
    tb_buffer cells;
    uint32_t *table; /* a cell's number from 1, or 0 */
    int table_bits;
} grid;

typedef struct reach {
    uint64_t keys[AROUND];
    float weights[AROUND];
} reach;

static reach reach_of(const grid *self, uint32_t side) {
    tb_vec3 at = tb_scale(tb_side_position(self->body, side), self->cells_per_metre);
    const float along[3] = {at.x, at.y, at.z};
    uint64_t codes[3][3];
    float weights[3][3];
    for (int axis = 0; axis < 3; axis++) {
        float bounded = tb_clamp(along[axis], -FARTHEST_CELL, FARTHEST_CELL);
        float nearest = floorf(bounded + 0.5F);
        float off = bounded - nearest;
        weights[axis][0] = (0.5F - off) * (0.5F - off) / 2;
        weights[axis][2] = (0.5F + off) * (0.5F + off) / 2;
        weights[axis][1] = 1 - weights[axis][0] - weights[axis][2];
        for (int k = 0; k < 3; k++) {
            uint64_t number = (uint64_t)((int64_t)nearest + k) & ((1U << KEY_BITS) - 1);
            codes[axis][k] = number << KEY_BITS * axis;
        }
    }
    reach around;
    for (int k = 0; k < AROUND; k++) {
        around.keys[k] = codes[0][k % 3] | codes[1][k / 3 % 3] | codes[2][k / 9];
        around.weights[k] = weights[0][k % 3] * weights[1][k / 3 % 3] * weights[2][k / 9];
    }
    return around;
}

static cell *cell_numbered(const grid *self, uint32_t number) {
    return (cell *)self->cells.data + number - 1;
}

/* The key's entry in the table, or the empty one that it would take. */
static uint32_t *entry_of(const grid *self, uint64_t key) {
    size_t mask = ((size_t)1 << self->table_bits) - 1;
    size_t at = tb_hash_add(0, key) >> (64 - self->table_bits);
    while (self->table[at] && cell_numbered(self, self->table[at])->key != key) {
        at = (at + 1) & mask;
    }
    return &self->table[at];
}

/* Keeps the table at most half full, with room for one more point's cells. */
static bool make_room(grid *self, tb_arena *arena) {
    const int least_bits = 12;
    size_t count = self->cells.size / sizeof(cell);
    if (2 * (count + AROUND) > (size_t)1 << self->table_bits) {
        self->table_bits = tb_max_int(self->table_bits + 1, least_bits);
        self->table = TB_NEW(arena, uint32_t, (size_t)1 << self->table_bits);
        for (uint32_t number = 1; self->table && number <= count; number++) {
            *entry_of(self, cell_numbered(self, number)->key) = number;
        }
    }
    return self->table && tb_buffer_reserve(&self->cells, AROUND * sizeof(cell));
}

static void add_side(grid *self, uint32_t side, float area) {
    tb_vec3 normal = self->body->smooth[side];
    const float leans[3] = {normal.x, normal.y, normal.z};
    reach around = reach_of(self, side);
    for (int k = 0; k < AROUND; k++) {
        uint32_t *entry = entry_of(self, around.keys[k]);
        if (*entry == 0) {
            tb_buffer_append(&self->cells, &(cell){around.keys[k]}, sizeof(cell));
            *entry = (uint32_t)(self->cells.size / sizeof(cell));
        }
        for (int axis = 0; axis < 3; axis++) {
            tb_vec3 *sum = &cell_numbered(self, *entry)->sums[2 * axis + (leans[axis] < 0)];
            *sum =
                tb_add_scaled(*sum, normal, area * around.weights[k] * leans[axis] * leans[axis]);
        }
    }
}

static tb_status fill(grid *self, tb_arena *arena, tb_log *log) {
    const tb_body *body = self->body;
    float *areas = TB_NEW(arena, float, body->side_count);
    if (!areas) {
        return tb_out_of_memory(log);
    }
    for (uint32_t t = 0; t < body->whole.face_count; t++) {
        bool is_cloth = body->triangle_parts[t] == TB_NORMALS_CLOTH;
        float area = is_cloth ? tb_length(tb_face_normal(&body->whole, t)) : 0;
        for (uint32_t corner = 3 * t; corner < 3 * t + 3; corner++) {
            areas[body->corner_sides[corner]] += area;
        }
    }
    for (uint32_t side = 0; side < body->side_count; side++) {
        TB_TRY(side % TB_ITEMS_PER_RANGE ? TB_OK : tb_carry_on(log));
        if (tb_side_part(body, side) == TB_NORMALS_CLOTH) {
            if (!make_room(self, arena)) {
                return tb_out_of_memory(log);
            }
            add_side(self, side, areas[side]);
        }
    }
    return TB_OK;
}

static tb_vec3 mean_at(const grid *self, uint32_t side) {
    tb_vec3 groups[GROUPS] = {0};
    reach around = reach_of(self, side);
    for (int k = 0; k < AROUND; k++) {
        const cell *near = cell_numbered(self, *entry_of(self, around.keys[k]));
        for (int group = 0; group < GROUPS; group++) {
            groups[group] = tb_add_scaled(groups[group], near->sums[group], around.weights[k]);
        }
    }
    tb_vec3 mean = {0, 0, 0};
    for (int group = 0; group < GROUPS; group++) {
        float cosine = tb_dot(tb_normalize(groups[group]), self->body->smooth[side]);
        mean = tb_add_scaled(mean, groups[group], tb_smoothstep(OPPOSED, ALIKE, cosine));
    }
    return mean;
}

static tb_status shade_range(void *context, tb_range sides, tb_log *log) {
    (void)log;
    const grid *self = context;
    for (uint32_t side = sides.first; side < sides.end; side++) {
        if (tb_side_part(self->body, side) == TB_NORMALS_CLOTH) {
            tb_body_turn(self->body, side, mean_at(self, side), self->strength);
        }
    }
    return TB_OK;
}

tb_status tb_shade_cloth(const tb_body *body, float radius, float strength, tb_arena *arena,
                         tb_log *log) {
    grid self = {body, CELLS_PER_RADIUS / radius, strength};
    tb_status status = fill(&self, arena, log);
    if (status == TB_OK) {
        status =
            tb_parallel_tasks(body->side_count, TB_ITEMS_PER_RANGE / 8, shade_range, &self, log);
    }
    tb_buffer_free(&self.cells);
    return status;
}
