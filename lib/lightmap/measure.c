/* Tracing a measure. The lattice is first cut to an even spacing. Then, round by round, a fan of
 * rays is sent from each new point, and edges are halved where their ends disagree. So rays go to
 * the borders of shadows, and few to the wide areas between them. */
#include "lightmap/bake.h"

#include "base/parallel.h"
#include "mesh/tangents.h"

/* Lengths are in the subject's size, so 0.001 is 1.6 mm on an adult. */
#define USUAL_DISTANCE 0.125F
#define LIFT 6e-5F  /* of a fan's origin, off its surface */
#define INSET 3e-5F /* and toward its triangle's middle, out of any crease */
#define SHADOW_BLUR 0.002F
#define SPECK_SIDE 0.008F /* of a square as large as the largest speck */

/* Eyes, brows and mouths are drawn on a face as if they were flat, so they neither cast a fixed
 * shadow nor take one. A card such as a blush stands for paint, and never casts. */
#define SHADED_FEATURES                                                                            \
    (1U << TB_FEATURE_FACE | 1U << TB_FEATURE_HAIR | 1U << TB_FEATURE_SKIN | 1U << TB_FEATURE_CLOTH)
#define SOLID_FEATURES (~(1U << TB_FEATURE_OVERLAY))

/* A face takes only the shadow of what hangs just before it, such as a fringe. Its nose and brow
 * would give it bags under the eyes. The reach is in the head's radius, at the usual distance. */
#define FRINGE_FEATURES (1U << TB_FEATURE_HAIR | 1U << TB_FEATURE_CLOTH)
#define FRINGE_REACH 0.6F

#define MOST_ROUNDS 12
#define POINTS_PER_RANGE 128

#define SPACING 0.008F    /* no edge stays longer, */
#define LEAST_TEXELS 1.5F /* unless it spans fewer texels than this */

/* Only the border of a fixed shadow needs many rays. A few tell whether it is near. */
#define SCOUT_RAYS 32
#define SCOUT_DOUBT 0.25F

static const struct recipe {
    int rays;
    float finest; /* a shorter edge is not halved */
    float step;   /* a difference between an edge's ends that may hide detail */
} recipes[] = {
    [TB_MEASURE_SHADOW] = {256, 0.004F, 0.02F},
    [TB_MEASURE_OCCLUSION] = {256, 0.0005F, 0.08F},
    [TB_MEASURE_THICKNESS] = {64, 0.004F, 0.1F},
};

tb_bake_options tb_bake_defaults(void) {
    return (tb_bake_options){.shadow = 0.4F, .progress = {0, 1}};
}

float tb_bake_distance(const tb_subject *subject, const tb_bake_options *options) {
    return options->distance > 0 ? options->distance : USUAL_DISTANCE * subject->size;
}

typedef struct tracing {
    const tb_subject *subject;
    const tb_bake_options *options;
    tb_measure measure;
    tb_lattice *lattice;
    tb_obstacles obstacles;
    tb_obstacles fringe; /* in their place, for the fixed shadow on a face */
    tb_fan_pattern scouts;
    tb_fan_pattern pattern;
    uint32_t traced; /* the points that have their value */
    tb_log *log;
    double done;  /* the measure's progress before this round */
    double share; /* and what this round adds */
} tracing;

/* Light from overhead counts most, so that shadows fall below what casts them. */
static float sky_weight(float y) {
    const float from_below = 0.01F;
    float height = 0.5F + 0.5F * y;
    float cube = height * height * height;
    return from_below + cube * cube;
}

/* The mean length of a fan's rays, as a share of their reach. One that ended at any hit counts as
 * 0. A smooth normal leans from its `face`, and the rays that this sends into the face are left
 * out. */
static float trace_fan(const tracing *self, const tb_obstacles *obstacles,
                       const tb_fan_pattern *pattern, tb_vec3 face, tb_fan *fan) {
    tb_fan_trace(obstacles, pattern, fan);
    bool by_sky = self->measure == TB_MEASURE_SHADOW;
    float sum = 0;
    float all = 0;
    for (int i = 0; i < pattern->count; i++) {
        float weight = by_sky ? sky_weight(fan->y[i]) : 1;
        weight = tb_dot(face, (tb_vec3){fan->x[i], fan->y[i], fan->z[i]}) < 0 ? 0 : weight;
        sum += weight * tb_max(fan->lengths[i], 0);
        all += weight;
    }
    return tb_saturate(sum / (all * fan->reach));
}

static float trace_shadow(const tracing *self, tb_feature feature, tb_vec3 face, tb_fan *fan) {
    const tb_obstacles *obstacles = &self->obstacles;
    if (feature == TB_FEATURE_FACE) {
        const tb_subject *subject = self->subject;
        obstacles = &self->fringe;
        fan->reach *=
            FRINGE_REACH * subject->source.anatomy->head.radius / (USUAL_DISTANCE * subject->size);
    }
    float rough = trace_fan(self, obstacles, &self->scouts, face, fan);
    bool is_sure = fabsf(rough - self->options->shadow) > self->options->softness / 2 + SCOUT_DOUBT;
    return is_sure ? rough : trace_fan(self, obstacles, &self->pattern, face, fan);
}

static float measure_at(const tracing *self, const tb_lattice_point *point) {
    const tb_subject_triangle *source = &self->subject->triangles[point->source];
    const tb_vec3 *corners = source->corners;
    tb_vec3 middle = tb_scale(tb_add(corners[0], tb_add(corners[1], corners[2])), 1.0F / 3);
    tb_vec3 inset =
        tb_add_scaled(point->position, tb_normalize(tb_sub(middle, point->position)), INSET);
    tb_fan fan;
    fan.nearest = self->measure == TB_MEASURE_THICKNESS;
    fan.reach = tb_bake_distance(self->subject, self->options) / self->subject->size;
    tb_vec3 axis = tb_scale(tb_normalize(point->normal), fan.nearest ? -1 : 1);
    tb_vec3 across = tb_xyz(tb_any_tangent(axis));
    fan.frame = (tb_affine){across, tb_cross(axis, across), axis, tb_add_scaled(inset, axis, LIFT)};
    tb_vec3 face = tb_cross(tb_sub(corners[1], corners[0]), tb_sub(corners[2], corners[0]));
    face = tb_scale(face, copysignf(1, tb_dot(face, axis)));
    return self->measure == TB_MEASURE_SHADOW
               ? trace_shadow(self, source->feature, face, &fan)
               : trace_fan(self, &self->obstacles, &self->pattern, face, &fan);
}

static tb_status trace_points(void *context, tb_range range, tb_log *log) {
    const tracing *self = context;
    tb_lattice_point *points = self->lattice->points + self->traced;
    for (uint32_t i = range.first; i < range.end; i++) {
        points[i].value = measure_at(self, &points[i]);
        TB_TRY(tb_carry_on(log));
    }
    return TB_OK;
}

static float edge_length(const tracing *self, const tb_lattice_triangle *triangle, int from,
                         int to) {
    const tb_lattice_point *points = self->lattice->points;
    return tb_length(
        tb_sub(points[triangle->points[from]].position, points[triangle->points[to]].position));
}

static bool spans_texels(const tracing *self, const tb_lattice_triangle *triangle, int from,
                         int to) {
    tb_sheet sheet = self->options->sheets[self->subject->triangles[triangle->source].sheet];
    float across = (triangle->uvs[from].x - triangle->uvs[to].x) * (float)sheet.width;
    float down = (triangle->uvs[from].y - triangle->uvs[to].y) * (float)sheet.height;
    return across * across + down * down > LEAST_TEXELS * LEAST_TEXELS;
}

static bool is_long(const void *context, const tb_lattice_triangle *triangle, int from, int to) {
    const tracing *self = context;
    return edge_length(self, triangle, from, to) > SPACING &&
           spans_texels(self, triangle, from, to);
}

static bool hides_detail(const void *context, const tb_lattice_triangle *triangle, int from,
                         int to) {
    const tracing *self = context;
    const struct recipe *recipe = &recipes[self->measure];
    float first = self->lattice->points[triangle->points[from]].value;
    float second = self->lattice->points[triangle->points[to]].value;
    float margin = self->options->softness / 2 + recipe->step;
    bool matters = self->measure == TB_MEASURE_SHADOW
                       ? tb_min(first, second) < self->options->shadow + margin &&
                             tb_max(first, second) > self->options->shadow - margin
                       : fabsf(first - second) > recipe->step;
    return matters && edge_length(self, triangle, from, to) > recipe->finest &&
           spans_texels(self, triangle, from, to);
}

/* tb_progress calls this under its lock, so it must not be called again from here. */
static void report(void *context, double fraction) {
    const tracing *self = context;
    const float *span = self->options->progress;
    double done = self->done + self->share * fraction;
    if (self->log && self->log->progress) {
        self->log->progress(self->log->progress_context, span[0] + (span[1] - span[0]) * done);
    }
}

/* The rounds to come are not known, so each stands for half of what is left. */
static tb_status trace_round(tracing *self) {
    tb_log round = {.progress = report, .progress_context = self};
    self->share = (1 - self->done) / 2;
    tb_status status = tb_parallel_with_progress(self->lattice->point_count - self->traced,
                                                 POINTS_PER_RANGE, trace_points, self, &round);
    tb_log_merge(self->log, &round);
    self->done += self->share;
    self->traced = self->lattice->point_count;
    return status;
}

static tb_status clean_shadow(const tracing *self, tb_log *log) {
    tb_lattice *lattice = self->lattice;
    TB_TRY(tb_lattice_smooth(lattice, SHADOW_BLUR, log));
    for (uint32_t i = 0; i < lattice->point_count; i++) {
        tb_lattice_point *point = &lattice->points[i];
        tb_feature feature = self->subject->triangles[point->source].feature;
        point->value = SHADED_FEATURES >> feature & 1 ? point->value : 1;
    }
    return tb_lattice_remove_specks(lattice, self->options->shadow, SPECK_SIDE * SPECK_SIDE, log);
}

static tb_status trace(tracing *self, tb_arena *arena, tb_log *log) {
    tb_lattice *lattice = self->lattice;
    bool is_shadow = self->measure == TB_MEASURE_SHADOW;
    TB_TRY(tb_subject_obstacles(self->subject, is_shadow ? SHADED_FEATURES : SOLID_FEATURES, arena,
                                &self->obstacles, log));
    if (is_shadow) {
        TB_TRY(tb_subject_obstacles(self->subject, FRINGE_FEATURES, arena, &self->fringe, log));
    }
    TB_TRY(tb_lattice_start(self->subject, lattice, log));
    for (uint32_t before = 0; before < lattice->point_count;) {
        before = lattice->point_count;
        TB_TRY(tb_lattice_split(lattice, is_long, self, log));
    }
    for (int round = 1; self->traced < lattice->point_count; round++) {
        TB_TRY(trace_round(self));
        if (round < MOST_ROUNDS) {
            TB_TRY(tb_lattice_split(lattice, hides_detail, self, log));
        }
    }
    return is_shadow ? clean_shadow(self, log) : TB_OK;
}

tb_status tb_bake_measure(const tb_subject *subject, const tb_bake_options *options,
                          tb_measure measure, tb_lattice *lattice, tb_log *log) {
    *lattice = (tb_lattice){0};
    tracing self = {subject, options, measure, lattice, .log = log};
    tb_fan_pattern_make(SCOUT_RAYS, &self.scouts);
    tb_fan_pattern_make(recipes[measure].rays, &self.pattern);
    tb_arena arena = {0};
    tb_status status = trace(&self, &arena, log);
    tb_arena_free(&arena);
    return status;
}
