/* From how open each texel is and whose it is, to a lightmap's shadow and material ids. */
#include "lightmap/bake.h"

#include "base/bytes.h"
#include "base/kernel.h"
#include "mesh/long_loops.h"
#include "mesh/uv_raster.h"
#include "recognise/substance.h"

#define FOLLOWS_LIGHT 128 /* the shadow's code outside a fixed shadow */
#define EDGE_TEXELS 2.0F  /* the width of a hard edge, so that filtering shows no stairs */
#define STRETCH 256       /* texels that vote at a time, on the stack */
#define VOTE_REACH 2      /* texels each way, over which a colour's guess is outvoted */

typedef struct layering {
    const tb_subject *subject;
    const tb_bake_options *options;
    tb_image openness;
    uint32_t *owners;
    uint8_t *substances; /* 1 + a tb_substance, or 0 between the islands */
    tb_vec3 skin_tone;
    uint8_t codes[TB_SUBSTANCE_COUNT];
    tb_image both; /* the shadow and the id of each texel, so that they are padded at once */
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

static tb_substance substance_at(const layering *self, uint32_t owner, int x, int y) {
    const tb_subject_triangle *triangle = &self->subject->triangles[owner];
    if (!tb_may_be_worn(triangle->feature)) {
        return TB_SUBSTANCE_SKIN;
    }
    tb_vec2 place = {((float)x + 0.5F) / (float)self->both.width,
                     ((float)y + 0.5F) / (float)self->both.height};
    tb_vec3 color = tb_subject_color(self->subject, owner, weights_at(triangle->uvs, place));
    return tb_substance_of(triangle->feature, color, self->skin_tone);
}

/* The gentler of the slopes on a texel's two sides, since the other may be a step to another
 * island. Off the islands all is wholly open, and that is no slope at all. */
TB_INLINE float slope(float before, float own, float after) {
    float gentler = tb_min(fabsf(own - before), fabsf(after - own));
    return tb_max(before, after) < UINT16_MAX ? gentler : 0;
}

/* The shadow's codes of a row, as the first of each texel's two bytes. */
TB_KERNEL static void shade_row(const tb_image *openness, const tb_bake_options *options, int y,
                                uint8_t *restrict texels) {
    const float least_width = 1e-6F;
    const float per_code = 1.0F / UINT16_MAX;
    const float softness = tb_max(options->softness, least_width);
    const float level = options->shadow > 0 ? options->shadow : -INFINITY;
    const uint16_t *above = tb_image_row(openness, tb_max_int(y - 1, 0));
    const uint16_t *row = tb_image_row(openness, y);
    const uint16_t *below = tb_image_row(openness, tb_min_int(y + 1, openness->height - 1));
    for (int first = 0; first < openness->width; first += STRETCH) {
        int count = tb_min_int(STRETCH, openness->width - first);
        uint16_t wider[STRETCH + 2];
        wider[0] = row[tb_max_int(first - 1, 0)];
        memcpy(wider + 1, row + first, (size_t)count * sizeof *row);
        wider[count + 1] = row[tb_min_int(first + count, openness->width - 1)];
        for (ptrdiff_t i = 0; i < count; i++) {
            float own = wider[i + 1];
            float across = slope(wider[i], own, wider[i + 2]);
            float down = slope(above[first + i], own, below[first + i]);
            float width =
                tb_max(EDGE_TEXELS * per_code * sqrtf(across * across + down * down), softness);
            float lit = 0.5F + (own * per_code - level) / width;
            texels[2 * (first + i)] = (uint8_t)(int)(tb_saturate(lit) * FOLLOWS_LIGHT + 0.5F);
        }
    }
}

static tb_status fill_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const layering *self = context;
    int width = self->both.width;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        shade_row(&self->openness, self->options, y, tb_image_row(&self->both, y));
        const uint32_t *owners = self->owners + (size_t)y * width;
        uint8_t *substances = self->substances + (size_t)y * width;
        for (int x = 0; x < width; x++) {
            substances[x] = owners[x] == TB_NO_OWNER ? 0 : 1 + substance_at(self, owners[x], x, y);
        }
    }
    return TB_OK;
}

/* Each substance has a byte of a word that counts votes. */
TB_INLINE uint32_t ballot_of(uint8_t substance_plus_one) {
    return 1U << 8 * substance_plus_one >> 8;
}

/* Gives some texels of a row the code of the commonest substance around them, or of their own in a
 * tie. That removes drawn lines and grain from the ids. */
TB_KERNEL static void vote(const layering *self, int first, int count, int y) {
    const size_t width = (size_t)self->both.width;
    uint32_t columns[STRETCH + 2 * VOTE_REACH] = {0};
    int left = tb_max_int(first - VOTE_REACH, 0);
    int right = tb_min_int(first + count + VOTE_REACH, self->both.width);
    int bottom = tb_min_int(y + VOTE_REACH, self->both.height - 1);
    for (int row = tb_max_int(y - VOTE_REACH, 0); row <= bottom; row++) {
        const uint8_t *substances = self->substances + row * width;
        for (int x = left; x < right; x++) {
            columns[x - first + VOTE_REACH] += ballot_of(substances[x]);
        }
    }
    const uint8_t *restrict own = self->substances + y * width + first;
    uint8_t *restrict texels = tb_image_at(&self->both, first, y);
    const uint32_t codes = (uint32_t)tb_load_uint(self->codes, TB_SUBSTANCE_COUNT, false);
    for (ptrdiff_t i = 0; i < count; i++) {
        uint32_t votes = 0;
        for (int k = 0; k <= 2 * VOTE_REACH; k++) {
            votes += columns[i + k];
        }
        uint32_t best = (uint32_t)tb_max_int(own[i] - 1, 0);
        for (uint32_t other = 0; other < TB_SUBSTANCE_COUNT; other++) {
            bool wins = (votes >> 8 * other & UINT8_MAX) > (votes >> 8 * best & UINT8_MAX);
            best = wins ? other : best;
        }
        texels[2 * i + 1] = (uint8_t)(codes >> 8 * best);
    }
}

static tb_status vote_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const layering *self = context;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        for (int x = 0; x < self->both.width; x += STRETCH) {
            vote(self, x, tb_min_int(STRETCH, self->both.width - x), y);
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
    TB_TRY(tb_image_create(&self->both, size.width, size.height, 2, TB_U8, log));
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
    return tb_pad_islands(&self->both, self->substances, log);
}

TB_KERNEL static void split(const uint8_t *restrict both, size_t count, uint8_t *restrict shadow,
                            uint8_t *restrict ids) {
    for (size_t i = 0; i < count; i++) {
        shadow[i] = both[2 * i];
        ids[i] = both[2 * i + 1];
    }
}

static tb_status take_apart(const tb_image *both, tb_image *shadow, tb_image *ids, tb_log *log) {
    TB_TRY(tb_image_create(shadow, both->width, both->height, 1, TB_U8, log));
    TB_TRY(tb_image_create(ids, both->width, both->height, 1, TB_U8, log));
    for (int y = 0; y < both->height && !tb_cancelled(); y++) {
        split(tb_image_row(both, y), (size_t)both->width, tb_image_row(shadow, y),
              tb_image_row(ids, y));
    }
    return tb_carry_on(log);
}

tb_status tb_bake_layers(const tb_subject *subject, const tb_lattice *lattice,
                         const tb_bake_options *options, int sheet, tb_ramp_layout materials,
                         tb_image *shadow, tb_image *ids, tb_log *log) {
    layering self = {subject, options, .skin_tone = find_skin_tone(subject)};
    choose_codes(materials, self.codes);
    tb_arena arena = {0};
    tb_status status = make_layers(&self, lattice, sheet, &arena, log);
    tb_image_free(&self.openness);
    tb_arena_free(&arena);
    status = status == TB_OK ? take_apart(&self.both, shadow, ids, log) : status;
    tb_image_free(&self.both);
    return status;
}
