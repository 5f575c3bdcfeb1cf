/* Painting a lattice onto a texture. Each texel keeps the greatest claim on it, which is the same
 * in any order of drawing. UVs past the edge repeat, as they do in a shader. */
#include "lightmap/bake.h"

#include "mesh/uv_raster.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A claim is its rank, then the value, then the subject's triangle. */
#define VALUE_SHIFT 32
#define NEARBY (UINT64_C(1) << 48)   /* a corner lies in the texel, but perhaps not its centre */
#define COVERING (UINT64_C(2) << 48) /* outranks that */

#define TRIANGLES_PER_RANGE 2048
#define TEXELS_BETWEEN_ASKING 262144 /* for a cancel */
#define EDGE_SLACK 1e-4F             /* of a triangle, so that neighbours leave no gap */

typedef struct painting {
    const tb_subject *subject;
    const tb_lattice *lattice;
    int sheet;
    tb_sheet size;
    _Atomic uint64_t *claims;
    uint8_t *covered;
    tb_image *values;
    uint32_t *owners;
} painting;

static int repeated(int texel, int count) {
    return texel >= 0 && texel < count ? texel : (texel % count + count) % count;
}

static void claim(const painting *self, int x, int y, uint64_t rank_and_owner, float value) {
    uint64_t wanted = rank_and_owner | (uint64_t)(int)(tb_saturate(value) * UINT16_MAX + 0.5F)
                                           << VALUE_SHIFT;
    _Atomic uint64_t *texel =
        &self->claims[(size_t)repeated(y, self->size.height) * self->size.width +
                      repeated(x, self->size.width)];
    uint64_t held = atomic_load_explicit(texel, memory_order_relaxed);
    while (held < wanted && !atomic_compare_exchange_weak(texel, &held, wanted)) {
    }
}

static float twice_area(tb_vec2 a, tb_vec2 b, tb_vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y);
}

/* Whether a surface of some size has all its UVs on a point or a line, to take one flat colour. */
static bool is_collapsed(const tb_subject_triangle *source) {
    const float least_stretch = 1e-4F; /* of area, from the subject to the texture */
    const tb_vec3 *corners = source->corners;
    float area =
        tb_length(tb_cross(tb_sub(corners[1], corners[0]), tb_sub(corners[2], corners[0])));
    return fabsf(twice_area(source->uvs[0], source->uvs[1], source->uvs[2])) < least_stretch * area;
}

/* Returns the number of texels that it looked at. */
static size_t draw(const painting *self, const tb_lattice_triangle *triangle) {
    bool collapsed = is_collapsed(&self->subject->triangles[triangle->source]);
    tb_vec2 at[3]; /* with texels' centres on whole numbers */
    float values[3];
    tb_vec3 low = {INFINITY, INFINITY, 0};
    tb_vec3 high = {-INFINITY, -INFINITY, 0};
    for (int k = 0; k < 3; k++) {
        at[k] = (tb_vec2){triangle->uvs[k].x * (float)self->size.width - 0.5F,
                          triangle->uvs[k].y * (float)self->size.height - 0.5F};
        values[k] = self->lattice->points[triangle->points[k]].value;
        low = tb_min3(low, (tb_vec3){at[k].x, at[k].y, 0});
        high = tb_max3(high, (tb_vec3){at[k].x, at[k].y, 0});
    }
    claim(self, (int)floorf((at[0].x + at[1].x + at[2].x) / 3 + 0.5F),
          (int)floorf((at[0].y + at[1].y + at[2].y) / 3 + 0.5F),
          (collapsed ? COVERING : NEARBY) | triangle->source,
          (values[0] + values[1] + values[2]) / 3);
    float scale = 1 / twice_area(at[0], at[1], at[2]);
    int left = (int)ceilf(low.x);
    int top = (int)ceilf(low.y);
    int right = tb_min_int((int)floorf(high.x), left + self->size.width - 1);
    int bottom = tb_min_int((int)floorf(high.y), top + self->size.height - 1);
    for (int y = top; y <= bottom; y++) {
        for (int x = left; x <= right; x++) {
            tb_vec2 centre = {(float)x, (float)y};
            float first = twice_area(centre, at[1], at[2]) * scale;
            float second = twice_area(centre, at[2], at[0]) * scale;
            float third = 1 - first - second;
            if (first >= -EDGE_SLACK && second >= -EDGE_SLACK && third >= -EDGE_SLACK) {
                claim(self, x, y, COVERING | triangle->source,
                      first * values[0] + second * values[1] + third * values[2]);
            }
        }
    }
    return (size_t)(right - left + 1) * (size_t)(bottom - top + 1);
}

static tb_status draw_triangles(void *context, tb_range range, tb_log *log) {
    const painting *self = context;
    size_t texels = 0;
    for (uint32_t i = range.first; i < range.end; i++) {
        const tb_lattice_triangle *triangle = &self->lattice->triangles[i];
        if (self->subject->triangles[triangle->source].sheet == self->sheet) {
            texels += draw(self, triangle);
        }
        if (texels > TEXELS_BETWEEN_ASKING) {
            texels = 0;
            TB_TRY(tb_carry_on(log));
        }
    }
    return TB_OK;
}

static tb_status settle_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const painting *self = context;
    uint16_t *values = self->values->pixels;
    size_t width = (size_t)self->size.width;
    for (size_t i = rows.first * width; i < rows.end * width; i++) {
        uint64_t held = atomic_load_explicit(&self->claims[i], memory_order_relaxed);
        self->covered[i] = held != 0;
        values[i] = held ? (uint16_t)(held >> VALUE_SHIFT) : UINT16_MAX;
        if (self->owners) {
            self->owners[i] = held ? (uint32_t)held : TB_NO_OWNER;
        }
    }
    return TB_OK;
}

static tb_status paint(painting *self, tb_log *log) {
    TB_TRY(tb_parallel_tasks(self->lattice->triangle_count, TRIANGLES_PER_RANGE, draw_triangles,
                             self, log));
    TB_TRY(tb_parallel_tasks((uint32_t)self->size.height,
                             tb_rows_per_range((size_t)self->size.width), settle_rows, self, log));
    return self->owners ? TB_OK : tb_pad_islands(self->values, self->covered, log);
}

tb_status tb_bake_paint(const tb_subject *subject, const tb_lattice *lattice, int sheet,
                        tb_sheet size, tb_image *values, uint32_t *owners, tb_log *log) {
    TB_TRY(tb_image_create(values, size.width, size.height, 1, TB_U16, log));
    size_t texels = (size_t)size.width * (size_t)size.height;
    painting self = {subject,
                     lattice,
                     sheet,
                     size,
                     tb_alloc_zeroed(texels, sizeof(uint64_t)),
                     tb_alloc(texels, 1),
                     values};
    self.owners = owners;
    tb_status status = self.claims && self.covered ? paint(&self, log) : tb_out_of_memory(log);
    free((void *)self.claims);
    free(self.covered);
    return status;
}
