/* From how open each texel is and whose it is, to a lightmap's shadow and material ids. */
#include "lightmap/bake.h"

#include "mesh/long_loops.h"
#include "mesh/uv_raster.h"
#include "recognise/substance.h"

#define FOLLOWS_LIGHT 128 /* the shadow's code outside a fixed shadow */
#define EDGE_TEXELS 2.0F  /* the width of a hard edge, so that filtering shows no stairs */
#define VOTE_REACH 2      /* texels each way, over which a colour's guess is outvoted */

typedef struct layering {
    const tb_subject *subject;
    const tb_bake_options *options;
    tb_image openness;
    uint32_t *owners;
    uint8_t *substances; /* 1 + a tb_substance, or 0 between the islands */
    tb_vec3 skin_tone;
    uint8_t codes[TB_SUBSTANCE_COUNT];
    tb_image *shadow;
    tb_image *ids;
} layering;

/* The mean colour of the face by area, or else of the skin. Black if there is neither. */
static tb_vec3 find_skin_tone(const tb_subject *subject) {
    const tb_vec3 middle = {1.0F / 3, 1.0F / 3, 1.0F / 3};
    tb_vec3 sums[TB_FEATURE_COUNT] = {{0}};
    float areas[TB_FEATURE_COUNT] = {0};
    for (uint32_t i = 0; i < subject->count && tb_loop_goes_on(i); i++) {
        tb_feature feature = subject->triangles[i].feature;
        const tb_vec3 *corners = subject->triangles[i].corners;
        if (feature == TB_FEATURE_FACE || feature == TB_FEATURE_SKIN) {
            float area =
                tb_length(tb_cross(tb_sub(corners[1], corners[0]), tb_sub(corners[2], corners[0])));
            sums[feature] =
                tb_add_scaled(sums[feature], tb_subject_color(subject, i, middle), area);
            areas[feature] += area;
        }
    }
    tb_feature best = areas[TB_FEATURE_FACE] > 0 ? TB_FEATURE_FACE : TB_FEATURE_SKIN;
    return tb_scale(sums[best], areas[best] > 0 ? 1 / areas[best] : 0);
}

/* The weights of a triangle's corners at a place on the texture, in the nearest tile. */
static tb_vec3 weights_at(const tb_vec2 uvs[3], tb_vec2 place) {
    tb_vec2 first = {uvs[1].x - uvs[0].x, uvs[1].y - uvs[0].y};
    tb_vec2 second = {uvs[2].x - uvs[0].x, uvs[2].y - uvs[0].y};
    float area = first.x * second.y - first.y * second.x;
    if (area == 0) {
        return (tb_vec3){1, 0, 0};
    }
    tb_vec2 way = {place.x - uvs[0].x, place.y - uvs[0].y};
    way.x -= floorf(way.x - (first.x + second.x) / 3 + 0.5F);
    way.y -= floorf(way.y - (first.y + second.y) / 3 + 0.5F);
    float v = (way.x * second.y - way.y * second.x) / area;
    float w = (first.x * way.y - first.y * way.x) / area;
    return (tb_vec3){1 - v - w, v, w};
}

static uint8_t substance_at(const layering *self, int x, int y) {
    uint32_t owner = self->owners[(size_t)y * self->ids->width + x];
    if (owner == TB_NO_OWNER) {
        return 0;
    }
    const tb_subject_triangle *triangle = &self->subject->triangles[owner];
    tb_vec2 place = {((float)x + 0.5F) / (float)self->ids->width,
                     ((float)y + 0.5F) / (float)self->ids->height};
    tb_vec3 color = tb_subject_color(self->subject, owner, weights_at(triangle->uvs, place));
    return (uint8_t)(1 + tb_substance_of(triangle->feature, color, self->skin_tone));
}

static float openness_at(const tb_image *image, int x, int y) {
    const uint16_t *row = tb_image_row(image, tb_clamp_int(y, 0, image->height - 1));
    return (float)row[tb_clamp_int(x, 0, image->width - 1)] * (1.0F / UINT16_MAX);
}

/* The gentler of the slopes on a texel's two sides, since the other may be a step to another
 * island. */
static float slope(float before, float own, float after) {
    return tb_min(fabsf(own - before), fabsf(after - own));
}

static uint8_t shadow_at(const layering *self, int x, int y) {
    const float least_width = 1e-6F;
    const tb_image *image = &self->openness;
    float own = openness_at(image, x, y);
    float across = slope(openness_at(image, x - 1, y), own, openness_at(image, x + 1, y));
    float down = slope(openness_at(image, x, y - 1), own, openness_at(image, x, y + 1));
    float width = tb_max(EDGE_TEXELS * sqrtf(across * across + down * down),
                         tb_max(self->options->softness, least_width));
    float lit = self->options->shadow > 0 ? 0.5F + (own - self->options->shadow) / width : 1;
    return (uint8_t)(tb_saturate(lit) * FOLLOWS_LIGHT + 0.5F);
}

static tb_status fill_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const layering *self = context;
    int width = self->shadow->width;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        uint8_t *shadow = tb_image_row(self->shadow, y);
        for (int x = 0; x < width; x++) {
            bool is_covered = self->owners[(size_t)y * width + x] != TB_NO_OWNER;
            shadow[x] = is_covered ? shadow_at(self, x, y) : FOLLOWS_LIGHT;
            self->substances[(size_t)y * width + x] = substance_at(self, x, y);
        }
    }
    return TB_OK;
}

/* The commonest substance around a texel, which removes drawn lines and grain from the ids. Each
 * has a byte of the word that counts them. */
static tb_substance vote(const layering *self, int x, int y) {
    static const uint32_t ballots[1 + TB_SUBSTANCE_COUNT] = {0, 1, 1U << 8, 1U << 16};
    int width = self->ids->width;
    int left = tb_max_int(x - VOTE_REACH, 0);
    int right = tb_min_int(x + VOTE_REACH, width - 1);
    int bottom = tb_min_int(y + VOTE_REACH, self->ids->height - 1);
    uint32_t votes = 0;
    for (int row = tb_max_int(y - VOTE_REACH, 0); row <= bottom; row++) {
        for (int column = left; column <= right; column++) {
            votes += ballots[self->substances[(size_t)row * width + column]];
        }
    }
    int best = self->substances[(size_t)y * width + x] - 1;
    for (int other = 0; other < TB_SUBSTANCE_COUNT; other++) {
        best = (uint8_t)(votes >> 8 * other) > (uint8_t)(votes >> 8 * best) ? other : best;
    }
    return (tb_substance)best;
}

static tb_status vote_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const layering *self = context;
    int width = self->ids->width;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        uint8_t *ids = tb_image_row(self->ids, y);
        const uint8_t *substances = self->substances + (size_t)y * width;
        for (int x = 0; x < width; x++) {
            ids[x] = self->codes[substances[x] ? vote(self, x, y) : TB_SUBSTANCE_SKIN];
        }
    }
    return TB_OK;
}

/* In every layout that has ids, the second is cloth's and the middle one is metal's. */
static void choose_codes(tb_ramp_layout materials, uint8_t codes[TB_SUBSTANCE_COUNT]) {
    const tb_ramp_layout_row *row = tb_ramp_layout_get(materials);
    const int ids[TB_SUBSTANCE_COUNT] = {[TB_SUBSTANCE_SKIN] = row->skin,
                                         [TB_SUBSTANCE_CLOTH] = 1,
                                         [TB_SUBSTANCE_METAL] = row->material_count / 2};
    for (int i = 0; i < TB_SUBSTANCE_COUNT; i++) {
        codes[i] = row->material_count > 0 ? (uint8_t)row->materials[ids[i]].code : UINT8_MAX;
    }
}

static tb_status make_layers(layering *self, const tb_lattice *lattice, int sheet, tb_arena *arena,
                             tb_log *log) {
    tb_sheet size = self->options->sheets[sheet];
    TB_TRY(tb_image_create(self->shadow, size.width, size.height, 1, TB_U8, log));
    TB_TRY(tb_image_create(self->ids, size.width, size.height, 1, TB_U8, log));
    size_t texels = (size_t)size.width * (size_t)size.height;
    self->owners = TB_NEW_UNSET(arena, uint32_t, texels);
    self->substances = TB_NEW_UNSET(arena, uint8_t, texels);
    if (!self->owners || !self->substances) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_bake_paint(self->subject, lattice, sheet, size, &self->openness, self->owners, log));
    uint32_t grain = tb_rows_per_range((size_t)size.width);
    TB_TRY(tb_parallel_tasks((uint32_t)size.height, grain, fill_rows, self, log));
    TB_TRY(tb_parallel_tasks((uint32_t)size.height, grain, vote_rows, self, log));
    TB_TRY(tb_pad_islands(self->shadow, self->substances, log));
    return tb_pad_islands(self->ids, self->substances, log);
}

tb_status tb_bake_layers(const tb_subject *subject, const tb_lattice *lattice,
                         const tb_bake_options *options, int sheet, tb_ramp_layout materials,
                         tb_image *shadow, tb_image *ids, tb_log *log) {
    layering self = {subject, options, .skin_tone = find_skin_tone(subject), .shadow = shadow,
                     .ids = ids};
    choose_codes(materials, self.codes);
    tb_arena arena = {0};
    tb_status status = make_layers(&self, lattice, sheet, &arena, log);
    tb_image_free(&self.openness);
    tb_arena_free(&arena);
    return status;
}
