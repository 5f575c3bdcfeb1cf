/* The last angle at which a rig lights a place.
 *
 * The terminator's keys cross the place's row in order, and a monotone cubic through those
 * crossings gives the angle between them, so the shadow's edge passes a key with no jolt. A shape
 * does the same with the distances to its outlines. A light can only raise the angle, and a shadow
 * only lower it. Past its outermost outline a shape fades out steeply but with no jump.
 *
 * Places are taken a tile at a time, and a tile skips each shape that is too far away to matter. */
#include "face/rig_parts.h"

#define TILE_SIDE 16
#define TILE_AREA (TILE_SIDE * TILE_SIDE)
#define FADING 0.14F /* past a patch's outermost ring, it has faded by 180 degrees within this */

#define FILLET 5.0F /* degrees over which a shape flows into what is under it, leaving no notch */

typedef struct tile {
    float x[TILE_AREA];
    float y[TILE_AREA];
    float angles[TILE_AREA];
    tb_vec2 low, high;
} tile;

/* `knot` is the stretch that the last place lay in, which is a good guess at this one's. */
TB_INLINE float terminator_angle(const tb_rig_field *field, float x, float y, int *knot) {
    float place =
        tb_clamp((y + TB_RIG_EXTENT) * (RIG_ROWS / (2 * TB_RIG_EXTENT)), 0, RIG_ROWS - 1e-3F);
    int row = (int)place;
    float up = place - (float)row;
    const rig_knot *below = field->knots + (size_t)row * field->knot_count;
    const rig_knot *above = below + field->knot_count;
    int k = *knot;
    while (k > 0 && x < tb_mix(below[k].x, above[k].x, up)) {
        k--;
    }
    while (k + 2 < field->knot_count && x >= tb_mix(below[k + 1].x, above[k + 1].x, up)) {
        k++;
    }
    *knot = k;
    float start = tb_mix(below[k].x, above[k].x, up);
    float width = tb_mix(below[k + 1].x, above[k + 1].x, up) - start;
    return rig_cubic(field->angles[k], field->angles[k + 1],
                     tb_mix(below[k].slope, above[k].slope, up) * width,
                     tb_mix(below[k + 1].slope, above[k + 1].slope, up) * width,
                     tb_saturate((x - start) / width));
}

float tb_rig_terminator_at(const tb_rig_field *field, float angle, float y) {
    const int halvings = 24;
    float low = -TB_RIG_EXTENT;
    float high = TB_RIG_EXTENT;
    int knot = 0;
    for (int i = 0; i < halvings; i++) {
        float middle = (low + high) / 2;
        *(terminator_angle(field, middle, y, &knot) < angle ? &low : &high) = middle;
    }
    return high;
}

TB_INLINE float squared_distance(tb_vec2 place, tb_vec2 from, tb_vec2 to) {
    tb_vec2 way = {to.x - from.x, to.y - from.y};
    float scale = 1 / tb_max(way.x * way.x + way.y * way.y, 1e-20F);
    float x = place.x - from.x;
    float y = place.y - from.y;
    float along = tb_saturate((x * way.x + y * way.y) * scale);
    x -= along * way.x;
    y -= along * way.y;
    return x * x + y * y;
}

/* A side that is farther than this from the tile's `middle` is the nearest to none of its places.
 */
TB_INLINE float squared_reach(const tile *places, tb_vec2 middle, rig_polyline ring) {
    const float rounding = 1e-4F;
    float nearest = INFINITY;
    for (const tb_vec2 *end = ring.points + 1; end < ring.points + ring.count; end++) {
        nearest = tb_min(squared_distance(middle, end[-1], *end), nearest);
    }
    float diagonal = sqrtf(squared_distance(places->low, places->high, places->high));
    float reach = sqrtf(nearest) + diagonal + rounding;
    return reach * reach;
}

/* The distance of each place from a ring, which is positive inside it. */
TB_INLINE void measure(const tile *restrict places, rig_polyline ring, float radius,
                       float *restrict depths) {
    int inside[TILE_AREA] = {0};
    for (int i = 0; i < TILE_AREA; i++) {
        depths[i] = INFINITY;
    }
    tb_vec2 middle = {(places->low.x + places->high.x) / 2, (places->low.y + places->high.y) / 2};
    float reach = squared_reach(places, middle, ring);
    for (const tb_vec2 *end = ring.points + 1; end < ring.points + ring.count; end++) {
        tb_vec2 from = end[-1];
        tb_vec2 to = *end;
        tb_vec2 way = {to.x - from.x, to.y - from.y};
        if (tb_max(from.y, to.y) >= places->low.y && tb_min(from.y, to.y) <= places->high.y) {
            for (int i = 0; i < TILE_AREA; i++) {
                float x = places->x[i] - from.x;
                float y = places->y[i] - from.y;
                bool level = (places->y[i] < from.y) != (places->y[i] < to.y);
                inside[i] ^= level & ((x * way.y < y * way.x) == (way.y > 0));
            }
        }
        if (squared_distance(middle, from, to) <= reach) {
            for (int i = 0; i < TILE_AREA; i++) {
                tb_vec2 place = {places->x[i], places->y[i]};
                depths[i] = tb_min(squared_distance(place, from, to), depths[i]);
            }
        }
    }
    int closed = radius == 0;
    for (int i = 0; i < TILE_AREA; i++) {
        float distance = sqrtf(depths[i]);
        depths[i] = inside[i] & closed ? distance : radius - distance;
    }
}

TB_INLINE float fade(float distance) {
    return TB_FACE_BACK / (FADING * FADING) * distance * distance;
}

/* The patch's angle at each place, times its sign. It goes inward a band at a time, and each place
 * keeps the value of the last band that it has reached. */
TB_INLINE void find_levels(const tile *restrict places, const rig_patch *patch,
                           float *restrict levels) {
    float depths[TB_RIG_MOST_KEYS][TILE_AREA];
    float slopes[TB_RIG_MOST_KEYS][TILE_AREA]; /* of the band inside each ring */
    const float *angles = patch->angles;
    int last = patch->ring_count - 1;
    measure(places, patch->rings[0], patch->radius, depths[0]);
    for (int k = 0; k < last; k++) {
        measure(places, patch->rings[k + 1], 0, depths[k + 1]);
        float span = angles[k + 1] - angles[k];
        for (int i = 0; i < TILE_AREA; i++) {
            float width = tb_max(depths[k][i] - depths[k + 1][i], span / RIG_STEEPEST);
            depths[k + 1][i] = depths[k][i] - width;
            slopes[k][i] = span / width;
        }
    }
    for (int i = 0; i < TILE_AREA; i++) {
        slopes[last][i] = last > 0 ? slopes[last - 1][i] : patch->lone_slope;
        levels[i] = angles[0] + slopes[0][i] * depths[0][i] - fade(depths[0][i]);
    }
    for (int k = 0; k < last; k++) {
        const float *outer = slopes[tb_max_int(k - 1, 0)];
        for (int i = 0; i < TILE_AREA; i++) {
            float width = depths[k][i] - depths[k + 1][i];
            float level = rig_cubic(
                angles[k], angles[k + 1], rig_joined_slope(outer[i], slopes[k][i]) * width,
                rig_joined_slope(slopes[k][i], slopes[k + 1][i]) * width, depths[k][i] / width);
            levels[i] = depths[k][i] >= 0 ? level : levels[i];
        }
    }
    for (int i = 0; i < TILE_AREA; i++) {
        float level = angles[last] + slopes[last][i] * depths[last][i];
        levels[i] = depths[last][i] >= 0 ? level : levels[i];
    }
}

TB_INLINE bool may_change(const tile *places, const rig_patch *patch) {
    float across = tb_max(patch->low.x - places->high.x, places->low.x - patch->high.x);
    float up = tb_max(patch->low.y - places->high.y, places->low.y - patch->high.y);
    float gap = tb_max(across, up) - patch->radius;
    if (gap <= 0 || gap > FADING) {
        return gap <= 0;
    }
    float best = patch->angles[0] - fade(gap) + FILLET;
    int beaten = 0;
    for (int i = 0; i < TILE_AREA; i++) {
        beaten |= best > patch->sign * places->angles[i];
    }
    return beaten;
}

TB_KERNEL static void shade(const tb_rig_field *field, tile *places) {
    int knot = 0;
    tb_vec2 low = {INFINITY, INFINITY};
    tb_vec2 high = {-INFINITY, -INFINITY};
    for (int i = 0; i < TILE_AREA; i++) {
        float x = places->x[i];
        float y = places->y[i];
        places->angles[i] = terminator_angle(field, x, y, &knot);
        low = (tb_vec2){tb_min(x, low.x), tb_min(y, low.y)};
        high = (tb_vec2){tb_max(x, high.x), tb_max(y, high.y)};
    }
    places->low = low;
    places->high = high;
    for (size_t k = 0; k < field->patch_count; k++) {
        const rig_patch *patch = &field->patches[k];
        if (may_change(places, patch)) {
            float levels[TILE_AREA];
            find_levels(places, patch, levels);
            float sign = patch->sign;
            float rounding = patch->radius > 0 ? 0 : 1 / (4 * FILLET);
            for (int i = 0; i < TILE_AREA; i++) {
                float under = sign * places->angles[i];
                float near = tb_max(FILLET - fabsf(levels[i] - under), 0);
                places->angles[i] = sign * (tb_max(levels[i], under) + near * near * rounding);
            }
        }
    }
}

typedef struct drawing {
    const tb_rig_field *field;
    const tb_image *places;
    float side;
    tb_image *plane;
    int columns; /* of tiles */
} drawing;

/* A tile that hangs over the image's edge repeats its last row and column. */
static void draw_tile(const drawing *self, int left, int top) {
    /* Nothing is quite 0 or 1, so nothing pops as the light passes in front or behind. */
    const float margin = 0.01F;
    int width = tb_min_int(TILE_SIDE, self->plane->width - left);
    int height = tb_min_int(TILE_SIDE, self->plane->height - top);
    tile places;
    for (int y = 0; y < TILE_SIDE; y++) {
        const tb_vec2 *row = tb_image_at(self->places, left, top + tb_min_int(y, height - 1));
        for (int x = 0; x < TILE_SIDE; x++) {
            tb_vec2 place = row[tb_min_int(x, width - 1)];
            places.x[y * TILE_SIDE + x] = place.x * self->side;
            places.y[y * TILE_SIDE + x] = place.y;
        }
    }
    shade(self->field, &places);
    for (int y = 0; y < height; y++) {
        float *row = tb_image_at(self->plane, left, top + y);
        for (int x = 0; x < width; x++) {
            row[x] = tb_clamp(places.angles[y * TILE_SIDE + x] / TB_FACE_BACK, margin, 1 - margin);
        }
    }
}

static tb_status draw_tiles(void *context, tb_range tiles, tb_log *log) {
    (void)log;
    const drawing *self = context;
    for (int i = (int)tiles.first; i < (int)tiles.end; i++) {
        draw_tile(self, i % self->columns * TILE_SIDE, i / self->columns * TILE_SIDE);
    }
    return TB_OK;
}

tb_status tb_rig_field_draw(const tb_rig_field *field, const tb_image *places, float side,
                            tb_image *plane, tb_log *log) {
    const size_t patches_per_range = 256;
    int columns = (plane->width + TILE_SIDE - 1) / TILE_SIDE;
    int rows = (plane->height + TILE_SIDE - 1) / TILE_SIDE;
    uint32_t grain = (uint32_t)(patches_per_range / (field->patch_count + 4) + 1);
    return tb_parallel_with_progress((uint32_t)(columns * rows), grain, draw_tiles,
                                     &(drawing){field, places, side, plane, columns}, log);
}
