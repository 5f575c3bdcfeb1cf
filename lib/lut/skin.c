/* Penner, "Pre-Integrated Skin Shading", GPU Pro 2.
 *
 * All rows share one quadrature over γ, the angle between the shaded point and the point that the
 * light enters at. Only the unlit half is integrated, at φ = asin(−N·L) past the terminator: the
 * lit half follows from D(c) − D(−c) = c × the profile's mean of cos γ. */
#include "base/approximate.h"
#include "base/parallel.h"
#include "conventions/tag.h"
#include "image/color.h"
#include "lut/profile.h"
#include "lut/table.h"

/* Two Gauss points in each panel give 1e-6, if panels are narrow beside both γ and a radian. */
#define PANEL_GROWTH 0.15
#define WIDEST_PANEL 0.05
#define SLIVER 0.025 /* of such a panel: in a wide LUT's thinner ones, the midpoint is as good */
#define NARROWEST_LOBE 1e-6 /* radians: a narrower one moves D by less than this */
#define FIRST_PANEL (NARROWEST_LOBE * PANEL_GROWTH)
#define GRADED_PANELS 192 /* more than those rules make between 0 and π */

static const struct {
    const char *name;
    double extent;
    int dimension;        /* of the surface */
    int weight_dimension; /* each Gaussian is over (2πv) to half this power */
} surfaces[] = {
    [TB_SURFACE_RING] = {"ring", TB_PI, 1, 1},
    [TB_SURFACE_SPHERE] = {"sphere", TB_PI, 2, 2},
    [TB_SURFACE_HALF_RING] = {"half-ring", TB_PI / 2, 1, 1},
    [TB_SURFACE_RING_2D] = {"ring-2d", TB_PI, 1, 2},
    [TB_SURFACE_HALF_RING_2D] = {"half-ring-2d", TB_PI / 2, 1, 2},
    {0},
};

const char *tb_skin_surface_name(int surface) {
    return surfaces[surface].name;
}

tb_skin_lut_options tb_skin_lut_defaults(void) {
    return (tb_skin_lut_options){.format = tb_lut_format_defaults(TB_LUT_SKIN),
                                 .profile = tb_profile_defaults(),
                                 .ramp_curve = TB_CURVE_STRAIGHT};
}

/* A point of the quadrature: its measure, alone and times cos γ and sin γ. As one vector, all
 * three running integrals take one instruction. */
typedef double node __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double))));
enum { MEASURE, COSINE, SINE };

/* A column of the unlit half, from the terminator outward. */
typedef struct column {
    double sine; /* of φ */
    double cosine;
    int near; /* the ring's first nodes past φ and past π − φ */
    int far;
} column;

typedef struct integral {
    const tb_skin_lut_options *options;
    tb_lobes lobes;
    bool sphere;
    int column_count;
    column *columns;
    double angle; /* how far the nodes have got */
    int node_count;
    node *nodes;
    float *squared_chords; /* by node, on a unit circle */
    float *kernel;         /* the sphere's, by node and column */
    int *kernel_widths;    /* by node: the columns that it lights */
    float *ramp;           /* a row in linear light, or NULL */
} integral;

static void add_node(integral *self, double angle, double width) {
    double measure = self->sphere ? width * sin(angle) : width;
    double chord = 2 * sin(angle / 2);
    self->squared_chords[self->node_count] = (float)(chord * chord);
    self->nodes[self->node_count++] = (node){measure, measure * cos(angle), measure * sin(angle)};
}

/* Adds panels up to `angle`, and returns the number of the next node. */
static int advance(integral *self, double angle) {
    double end = fmin(angle, surfaces[self->options->surface].extent);
    while (self->angle < end) {
        double widest = fmin(fmax(self->angle * PANEL_GROWTH, FIRST_PANEL), WIDEST_PANEL);
        double next = fmin(self->angle + widest, end);
        double half = (next - self->angle) / 2;
        if (!self->sphere && 2 * half < widest * SLIVER) {
            add_node(self, self->angle + half, 2 * half);
        } else {
            add_node(self, self->angle + half - half / sqrt(3), half);
            add_node(self, self->angle + half + half / sqrt(3), half);
        }
        self->angle = next;
    }
    return self->node_count;
}

/* On the ring, a panel ends wherever a column's light begins or ends. On the sphere the light
 * begins smoothly enough to need no such care. */
static void place_nodes(integral *self) {
    int width = self->options->format.size[0];
    for (int i = 0; i < self->column_count; i++) {
        double sine = (2.0 * i + 1 - width % 2) / width;
        int near = self->sphere ? 0 : advance(self, asin(sine));
        self->columns[i] = (column){sine, sqrt(1 - sine * sine), near, 0};
    }
    for (int i = self->column_count - 1; i >= 0 && !self->sphere; i--) {
        self->columns[i].far = advance(self, TB_PI - asin(self->columns[i].sine));
    }
    advance(self, TB_PI);
}

/* The mean over azimuth ψ of max(0, level + swing·cos ψ). */
static double mean_light(double level, double swing) {
    if (fabs(level) >= swing) {
        return fmax(level, 0);
    }
    return (level * acos(-level / swing) + sqrt(swing * swing - level * level)) / TB_PI;
}

static tb_status fill_kernel(void *context, tb_range nodes, tb_log *log) {
    (void)log;
    integral *self = context;
    for (int j = (int)nodes.first; j < (int)nodes.end; j++) {
        node at = self->nodes[j];
        for (int i = 0; i < self->column_count; i++) {
            const column *here = &self->columns[i];
            double light = mean_light(-here->sine * at[COSINE], here->cosine * at[SINE]);
            self->kernel[j * self->column_count + i] = (float)light;
            self->kernel_widths[j] = light > 0 ? i + 1 : self->kernel_widths[j];
        }
    }
    return TB_OK;
}

static int nodes_within(const integral *self, double chord) {
    int low = 0;
    for (int high = self->node_count; low < high;) {
        int middle = (low + high) / 2;
        if (self->squared_chords[middle] < chord * chord) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

TB_KERNEL static void add_gaussian(const float *restrict squared_chords, int count, float falloff,
                                   tb_vec3 peak, float *restrict red, float *restrict green,
                                   float *restrict blue) {
    for (int j = 0; j < count; j++) {
        float height = tb_exp2(squared_chords[j] * falloff);
        red[j] += peak.x * height;
        green[j] += peak.y * height;
        blue[j] += peak.z * height;
    }
}

/* Fills a plane of the profile's values for each channel. Returns how many nodes it reaches. */
static int sample_profile(const integral *self, double curvature, float *profile) {
    int count = self->node_count;
    int reached = 0;
    bool flat_weights = surfaces[self->options->surface].weight_dimension >
                        surfaces[self->options->surface].dimension;
    memset(profile, 0, 3 * (size_t)count * sizeof(float));
    for (int i = 0; i < self->lobes.count; i++) {
        const tb_lobe *lobe = &self->lobes.items[i];
        double spread = fmax(lobe->deviation * curvature, NARROWEST_LOBE);
        double scale =
            1 / (spread * (self->sphere ? spread : 1) * (flat_weights ? lobe->deviation : 1));
        tb_vec3 peak = {(float)(lobe->weights[0] * scale), (float)(lobe->weights[1] * scale),
                        (float)(lobe->weights[2] * scale)};
        int reach = nodes_within(self, TB_LOBE_REACH * spread);
        add_gaussian(self->squared_chords, reach, (float)(-0.5 / (spread * spread * TB_LN2)), peak,
                     profile, profile + count, profile + 2 * count);
        reached = tb_max_int(reached, reach);
    }
    return reached;
}

/* The integrals of the profile, alone and times cos γ and sin γ, from node `from` to the end. */
typedef struct running {
    int from;
    node sums[3];
} running;

TB_INLINE void run_back(const integral *self, const float *profile, int to, running *tail) {
    for (; tail->from > to; tail->from--) {
        for (int c = 0; c < 3; c++) {
            double value = profile[c * self->node_count + tail->from - 1];
            tail->sums[c] += self->nodes[tail->from - 1] * value;
        }
    }
}

/* The light is sin(γ − φ) from φ to π on one side, and −sin(γ + φ) from π − φ to π on the other.
 * Both split into sin γ and cos γ. It is halved, since the totals cover only one side. */
TB_INLINE void light_ring(const integral *self, const float *profile, running *tail, float *unlit) {
    int count = self->column_count;
    for (int step = 0; step < 2 * count; step++) {
        bool far = step < count;
        int i = far ? step : 2 * count - 1 - step;
        const column *here = &self->columns[i];
        run_back(self, profile, far ? here->far : here->near, tail);
        double cosine = far ? -here->cosine : here->cosine;
        for (int c = 0; c < 3; c++) {
            double light = cosine * tail->sums[c][SINE] - here->sine * tail->sums[c][COSINE];
            unlit[c * count + i] += (float)(light / 2);
        }
    }
}

/* A row of the matrix product, one panel of two nodes at a time. */
TB_INLINE void light_sphere(const integral *self, const float *profile, int reached,
                            float *restrict unlit) {
    int count = self->column_count;
    for (int j = 0; j < reached; j += 2) {
        const float *first = self->kernel + j * count;
        const float *second = first + count;
        int width = tb_max_int(self->kernel_widths[j], self->kernel_widths[j + 1]);
        for (int c = 0; c < 3; c++) {
            const float *values = profile + c * self->node_count + j;
            for (int i = 0; i < width; i++) {
                unlit[c * count + i] += values[0] * first[i] + values[1] * second[i];
            }
        }
    }
}

TB_INLINE void mirror_row(const integral *self, const running *whole, const float *unlit,
                          float *values) {
    int count = self->column_count;
    int first_lit = self->options->format.size[0] - count;
    for (int c = 0; c < 3; c++) {
        double scale = 1 / whole->sums[c][MEASURE];
        double slope = whole->sums[c][COSINE] * scale;
        for (int i = 0; i < count; i++) {
            double light = tb_max(unlit[c * count + i], 0) * scale;
            values[3 * (count - 1 - i) + c] = (float)light;
            values[3 * (first_lit + i) + c] = (float)(light + slope * self->columns[i].sine);
        }
    }
}

TB_KERNEL static void make_row(const void *context, int row, float *values, float *scratch) {
    const integral *self = context;
    const tb_lut_format *format = &self->options->format;
    float *profile = scratch;
    float *unlit = scratch + 3 * self->node_count;
    double curvature = tb_lut_row_value(&format->axes, row, format->size[1]);
    running tail = {.from = sample_profile(self, curvature, profile)};
    memset(unlit, 0, 3 * (size_t)self->column_count * sizeof(float));
    if (self->sphere) {
        light_sphere(self, profile, tail.from, unlit);
    } else {
        light_ring(self, profile, &tail, unlit);
    }
    run_back(self, profile, 0, &tail);
    mirror_row(self, &tail, unlit, values);
    for (int i = 0; self->ramp && i < 3 * format->size[0]; i++) {
        values[i] = self->ramp[i] * tb_mix(format->axes.floor, 1, values[i]);
    }
}

static tb_vec3 ramp_texel(const tb_skin_lut_options *options, int x) {
    const tb_image *ramp = options->ramp;
    tb_vec3 color = tb_xyz(tb_image_texel(ramp, tb_min_int(x, ramp->width - 1), options->ramp_row));
    return ramp->transfer == TB_LINEAR ? color : tb_srgb_to_linear3(color);
}

/* Taps the ramp as a GPU would: decoded first, then filtered. */
static tb_status sample_ramp(integral *self, tb_arena *arena, tb_log *log) {
    const tb_skin_lut_options *options = self->options;
    int width = options->format.size[0];
    if (options->ramp_row < 0 || options->ramp_row >= options->ramp->height) {
        return tb_fail(log, TB_BAD_USAGE, "the ramp has no row %d; use 0 to %d", options->ramp_row,
                       options->ramp->height - 1);
    }
    self->ramp = TB_NEW(arena, float, 3 * (size_t)width);
    for (int x = 0; self->ramp && x < width; x++) {
        float h = ((float)x + 0.5F) / (float)width;
        double place =
            fmax((double)tb_ramp_u(options->ramp_curve, h) * options->ramp->width - 0.5, 0);
        tb_vec3 color = tb_mix3(ramp_texel(options, (int)place),
                                ramp_texel(options, (int)place + 1), (float)(place - floor(place)));
        bool past_the_band = options->ramp_curve == TB_CURVE_SMOOTH && h >= 0.5F;
        color = past_the_band ? (tb_vec3){1, 1, 1} : color;
        memcpy(self->ramp + 3 * x, &color, sizeof color);
    }
    return self->ramp ? TB_OK : tb_out_of_memory(log);
}

static tb_status bake(const tb_skin_lut_options *options, tb_arena *arena, tb_image *lut,
                      tb_log *log) {
    integral self = {.options = options,
                     .sphere = surfaces[options->surface].dimension == 2,
                     .column_count = (options->format.size[0] + 1) / 2};
    TB_TRY(tb_profile_lobes(&options->profile, &self.lobes, log));
    if (options->ramp) {
        TB_TRY(sample_ramp(&self, arena, log));
    }
    size_t columns = (size_t)self.column_count;
    size_t most_nodes = 2 * (GRADED_PANELS + (self.sphere ? 0 : 2 * columns));
    self.columns = TB_NEW(arena, column, columns);
    self.nodes = TB_NEW(arena, node, most_nodes);
    self.squared_chords = TB_NEW(arena, float, most_nodes);
    self.kernel = TB_NEW(arena, float, self.sphere ? most_nodes *columns : 0);
    self.kernel_widths = TB_NEW(arena, int, most_nodes);
    if (!self.columns || !self.nodes || !self.squared_chords || !self.kernel ||
        !self.kernel_widths) {
        return tb_out_of_memory(log);
    }
    place_nodes(&self);
    if (self.sphere) {
        TB_TRY(tb_parallel_tasks((uint32_t)self.node_count, tb_rows_per_range(columns), fill_kernel,
                                 &self, log));
    }
    tb_lut_rows rows = {make_row, &self, 3, 3 * ((size_t)self.node_count + columns)};
    TB_TRY(tb_lut_fill(&options->format, &rows, lut, log));
    tb_profile_record(&options->profile, &lut->tag);
    tb_tag_set(&lut->tag, "surface", "%s", surfaces[options->surface].name);
    return TB_OK;
}

tb_status tb_skin_lut_bake(const tb_skin_lut_options *options, tb_image *lut, tb_log *log) {
    *lut = (tb_image){0};
    tb_skin_lut_options settled = *options;
    settled.format.axes.ramped = options->ramp != NULL;
    TB_TRY(tb_lut_format_check(&settled.format, TB_LUT_SKIN, log));
    if (options->profile.kind == TB_PROFILE_BURLEY &&
        surfaces[options->surface].weight_dimension > surfaces[options->surface].dimension) {
        return tb_fail(log, TB_BAD_USAGE,
                       "Burley's profile has no finite integral on %s; use ring or sphere",
                       surfaces[options->surface].name);
    }
    tb_arena arena = {0};
    tb_status status = bake(&settled, &arena, lut, log);
    tb_arena_free(&arena);
    return status;
}
