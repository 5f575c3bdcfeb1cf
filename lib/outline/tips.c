/* The faces around a closed tip cut a loop out of a unit sphere about it. Their angles add up to
 * the loop's length, and their normals, weighted by those, to twice the area inside it. Sheets that
 * stand back to back enclose none, however they are folded. */
#include "outline/tips.h"

#include "base/hash.h"
#include "outline/outline.h"

/* Of 4π × area / length², which is 1 for a round tip, and this for one a tenth as thick as wide. */
#define LEAST_ROUNDNESS 0.15F

/* Both sides of a point of 60°. The corner of a bent card, whose sides are cut into triangles
 * differently and so enclose a little, has more. */
#define LONGEST_LOOP (2 * (float)TB_PI / 3)

/* A shorter mean normal may be all rounding. */
#define SHORTEST_MEAN 1e-3F

typedef struct loop {
    tb_vec4 sum;
    uint64_t balance; /* hashes of the far ends of the edges that leave, less those that arrive */
} loop;

typedef struct tip_finder {
    const uint32_t *leaders;
    uint32_t *numbers; /* by leader: its loop, or 0, which is a spare one */
    loop *loops;
} tip_finder;

static void add_to_loop(void *context, tb_weighed_corner corner) {
    const tip_finder *self = context;
    loop *around = &self->loops[self->numbers[self->leaders[corner.vertex]]];
    tb_add_corner(&around->sum, corner);
    around->balance += tb_hash_scramble(self->leaders[corner.next_vertex]) -
                       tb_hash_scramble(self->leaders[corner.previous_vertex]);
}

/* Most sheets cancel exactly, and need no closer look. */
static bool may_be_tip(tb_vec4 sum) {
    return tb_has_cancelled(sum) && tb_length(tb_mean_normal(sum)) > SHORTEST_MEAN;
}

static bool is_tip(const loop *around) {
    float length = around->sum.w;
    float area = tb_length(tb_xyz(around->sum)) / 2;
    return around->balance == 0 && length < LONGEST_LOOP &&
           4 * (float)TB_PI * area > LEAST_ROUNDNESS * length * length;
}

static bool find_tips(tb_weigher by_angle, const uint32_t *leaders, uint32_t candidates,
                      tb_vec4 *sums, tb_arena *scratch) {
    uint32_t count = by_angle.mesh->vertex_count;
    tip_finder self = {leaders, TB_NEW(scratch, uint32_t, count),
                       TB_NEW(scratch, loop, candidates + 1)};
    bool *marked = TB_NEW_UNSET(scratch, bool, count);
    uint32_t *listed = TB_NEW_UNSET(scratch, uint32_t, by_angle.triangles.count);
    if (!self.numbers || !self.loops || !marked || !listed) {
        return false;
    }
    for (uint32_t i = 0, number = 0; i < count; i++) {
        self.numbers[i] = may_be_tip(sums[i]) ? ++number : 0;
        marked[i] = self.numbers[leaders[i]] > 0;
    }
    tb_each_corner(&by_angle, listed, tb_list_triangles(&by_angle, marked, listed), add_to_loop,
                   &self);
    for (uint32_t i = 0; i < count; i++) {
        const loop *around = &self.loops[self.numbers[i]];
        if (self.numbers[i] > 0 && is_tip(around)) {
            /* As at the bluntest corner that has the longest miter. */
            tb_vec3 along =
                tb_scale(tb_normalize(tb_xyz(around->sum)), around->sum.w / TB_LONGEST_MITER);
            sums[i] = (tb_vec4){along.x, along.y, along.z, around->sum.w};
        }
    }
    return true;
}

bool tb_keep_tips(const tb_weigher *weigher, const uint32_t *leaders, tb_vec4 *sums) {
    uint32_t candidates = 0;
    for (uint32_t i = 0; i < weigher->mesh->vertex_count; i++) {
        candidates += may_be_tip(sums[i]);
    }
    tb_weigher by_angle = *weigher;
    by_angle.by_area = false;
    tb_arena scratch = {0};
    bool done = candidates == 0 || find_tips(by_angle, leaders, candidates, sums, &scratch);
    tb_arena_free(&scratch);
    return done;
}
