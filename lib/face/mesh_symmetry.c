/* Finds a face's symmetry plane by trying the few that it can be. */
#include "face/mesh_surface.h"

#define SAMPLES 256
#define LEAST_SIDEWAYS 0.75F /* a head may be turned or tilted by about 40 degrees */
#define EXACT 1e-6F
#define CLEARLY_BETTER 0.7F

static const tb_vec3 thirds = {1.0F / 3, 1.0F / 3, 1.0F / 3};

typedef struct moments {
    float area;
    tb_vec3 centroid;
    tb_affine covariance;
} moments;

static void add_outer_product(double sums[3][3], tb_vec3 point, double weight) {
    const double parts[3] = {point.x, point.y, point.z};
    for (int i = 0; i < 9; i++) {
        sums[i / 3][i % 3] += parts[i / 3] * parts[i % 3] * weight;
    }
}

/* A triangle's second moment is exactly (Σ corner² + 9·centre²)/12 of its area. */
static moments measure(const tb_triangle_tree *tree, uint32_t count) {
    double area = 0;
    double first[3] = {0};
    double second[3][3] = {0};
    for (uint32_t i = 0; i < count; i++) {
        double weight = tb_length(tb_tree_normal(tree, i));
        tb_vec3 centre = tb_tree_point(tree, i, thirds);
        area += weight;
        first[0] += centre.x * weight;
        first[1] += centre.y * weight;
        first[2] += centre.z * weight;
        add_outer_product(second, centre, weight * 9 / 12);
        for (int k = 0; k < 3; k++) {
            add_outer_product(second, tree->corners[3 * (size_t)i + k], weight / 12);
        }
    }
    tb_vec3 centroid = {(float)(first[0] / area), (float)(first[1] / area),
                        (float)(first[2] / area)};
    add_outer_product(second, centroid, -area);
    tb_vec3 rows[3];
    for (int i = 0; i < 3; i++) {
        rows[i] = (tb_vec3){(float)(second[i][0] / area), (float)(second[i][1] / area),
                            (float)(second[i][2] / area)};
    }
    return (moments){(float)area, centroid, {rows[0], rows[1], rows[2]}};
}

/* A symmetry plane's normal is a principal axis. Rayleigh's iteration finds one from a guess. */
static tb_vec3 principal_axis(const tb_affine *covariance, tb_vec3 axis) {
    const int rounds = 6;
    for (int round = 0; round < rounds; round++) {
        float variance = tb_dot(axis, tb_transform_vector(covariance, axis));
        tb_affine shifted = *covariance;
        shifted.x.x -= variance;
        shifted.y.y -= variance;
        shifted.z.z -= variance;
        tb_affine inverse = tb_affine_for_normals(shifted);
        axis = tb_normalize(tb_transform_vector(&inverse, axis));
    }
    return tb_scale(axis, axis.x < 0 ? -1 : 1);
}

/* Triangles' centres, spread evenly over the area. */
static int pick_samples(const tb_triangle_tree *tree, uint32_t count, float area,
                        tb_vec3 samples[SAMPLES]) {
    int picked = 0;
    double passed = 0;
    for (uint32_t i = 0; i < count; i++) {
        passed += tb_length(tb_tree_normal(tree, i));
        while (picked < SAMPLES && passed > (picked + 0.5) * area / SAMPLES) {
            samples[picked++] = tb_tree_point(tree, i, thirds);
        }
    }
    return picked;
}

static float mean_gap(const tb_triangle_tree *tree, const face_plane *plane, const tb_vec3 *samples,
                      int count) {
    float sum = 0;
    tb_tree_hit hit = {0};
    for (int i = 0; i < count; i++) {
        float height = tb_dot(tb_sub(samples[i], plane->point), plane->normal);
        hit = tb_tree_nearest(tree, tb_add_scaled(samples[i], plane->normal, -2 * height),
                              hit.triangle, EXACT);
        sum += hit.distance;
    }
    return sum / (float)tb_max_int(count, 1);
}

face_plane tb_face_find_plane(const tb_triangle_tree *tree, uint32_t count, tb_vec3 world_origin) {
    const tb_vec3 sideways = {1, 0, 0};
    moments shape = measure(tree, count);
    tb_vec3 samples[SAMPLES];
    int sample_count = pick_samples(tree, count, shape.area, samples);
    const float guess = 0.5F;
    face_plane planes[] = {
        {{world_origin.x, 0, 0}, sideways},
        {{0, 0, 0}, sideways},
        {{shape.centroid.x, 0, 0}, sideways},
        {shape.centroid, principal_axis(&shape.covariance, sideways)},
        {shape.centroid, principal_axis(&shape.covariance, tb_normalize((tb_vec3){1, 0, guess}))},
        {shape.centroid, principal_axis(&shape.covariance, tb_normalize((tb_vec3){1, 0, -guess}))},
    };
    face_plane best = {.normal = sideways, .gap = INFINITY};
    for (size_t i = 0; i < TB_COUNT(planes) && best.gap > EXACT; i++) {
        if (planes[i].normal.x > LEAST_SIDEWAYS && fabsf(planes[i].point.x) < 0.5F) {
            planes[i].gap = mean_gap(tree, &planes[i], samples, sample_count);
            best = planes[i].gap < best.gap * CLEARLY_BETTER ? planes[i] : best;
        }
    }
    return best;
}
