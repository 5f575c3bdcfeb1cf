/* Which textures a stage needs, and how each is read. */
#include "render/stage.h"

#include "base/parallel.h"
#include "conventions/line_texture.h"
#include "conventions/tag.h"
#include "recognise/ramp_shape.h"

typedef struct map_traits {
    texture_use use;
    bool own_reading; /* its tag is read in a way of its own, so other roles cannot share it */
    bool shapes;      /* it moves an edge, a normal or a shadow */
} map_traits;

static const map_traits traits[TB_MAP_COUNT] = {
    [TB_SHADE_SHIFT_MAP] = {DATA_TEXTURE, false, true},
    [TB_NORMAL_MAP] = {DATA_TEXTURE, false, true},
    [TB_OUTLINE_WIDTH_MAP] = {DATA_FIELD, false, true},
    [TB_TOON_MAP] = {COLOR_TABLE},
    [TB_LIGHTMAP] = {DATA_TEXTURE, true, true},
    [TB_FACE_MAP] = {DATA_FIELD, true, true},
    [TB_FACE_MASK] = {DATA_TEXTURE, false, true},
    [TB_SOFTNESS_MAP] = {DATA_TEXTURE},
    [TB_CURVATURE_MAP] = {DATA_TEXTURE, true, true},
    [TB_SHEEN_MASK] = {DATA_TEXTURE},
    [TB_BLOOM_MASK] = {DATA_TEXTURE},
    [TB_LINES_MAP] = {DATA_FIELD, true},
    [TB_HULL_MAP] = {DATA_FIELD, false, true},
    [TB_METAL_MATCAP] = {DATA_FIELD},
    [TB_RAMP] = {COLOR_TABLE, true, true},
    [TB_SPECULAR_RAMP] = {COLOR_TABLE},
    [TB_STRAND_RAMP] = {COLOR_TABLE},
    [TB_FRESNEL_RAMP] = {COLOR_TABLE},
    [TB_SKIN_LUT] = {COLOR_TABLE, true, true},
    [TB_PAINT_LUT] = {COLOR_TABLE, true},
    [TB_SKIN_MASK] = {DATA_TEXTURE, false, true},
    [TB_DETAIL_MAP] = {COLOR_TEXTURE},
};

static bool is_needed(const tb_style *style, int role, const tb_stage_options *options) {
    if (style->hidden || style->maps[role].picture < 0 || !options->load) {
        return false;
    }
    bool cuts = role == TB_BASE_MAP && style->alpha_mode != TB_OPAQUE;
    return !options->shapes_only || traits[role].shapes || cuts;
}

static stage_map *find_or_add(tb_stage *stage, int picture, int role) {
    for (size_t i = 0; i < stage->map_count; i++) {
        stage_map *map = &stage->maps[i];
        bool alike = traits[map->role].use == traits[role].use && !traits[role].own_reading &&
                     !traits[map->role].own_reading;
        if (map->picture == picture && (alike || map->role == role)) {
            return map;
        }
    }
    stage->maps[stage->map_count] = (stage_map){.picture = picture, .role = role};
    return &stage->maps[stage->map_count++];
}

static tb_status read_lut(tb_image *image, tb_lut_kind kind, tb_lut_axes *axes, tb_log *log) {
    TB_TRY(tb_lut_axes_read(image, kind, axes, log));
    if (axes->kind != kind) {
        return tb_fail(log, TB_BAD_INPUT, "this is a %s LUT; make a %s one with `toonbake lut %s`",
                       tb_lut_kind_name(axes->kind), tb_lut_kind_name(kind),
                       tb_lut_kind_name(kind));
    }
    tb_image table = {0};
    TB_TRY(tb_lut_decode(image, axes, &table, log));
    tb_image_free(image);
    *image = table;
    return TB_OK;
}

static tb_status read_ramp(tb_image *image, map_reading *reading, tb_log *log) {
    TB_TRY(tb_ramp_turn_across(image, &reading->ramp_course, log));
    char kind[TB_TAG_SIZE];
    reading->ramp_is_tagged = tb_ramp_shape_of(image, &reading->ramp) == TB_RAMP_TAGGED;
    if (tb_tag_get(&image->tag, "kind", kind) && !tb_tag_is(&image->tag, "kind", "ramp")) {
        return tb_fail(log, TB_BAD_INPUT,
                       "this is a %s texture, not a ramp; make one with `toonbake ramp build`",
                       kind);
    }
    return TB_OK;
}

static tb_status read_convention(int role, tb_image *image, map_reading *reading, tb_log *log) {
    reading->has_alpha = tb_image_has_alpha(image);
    switch (role) {
    case TB_LIGHTMAP:
        return tb_lightmap_layout_read(image, &reading->lightmap, log);
    case TB_FACE_MAP:
        TB_TRY(tb_face_unpack(image, log));
        return tb_face_tag_read(&image->tag, &reading->face, log);
    case TB_RAMP:
        return read_ramp(image, reading, log);
    case TB_CURVATURE_MAP:
        tb_curvature_read_image(image, &reading->curvature);
        return TB_OK;
    case TB_LINES_MAP:
        reading->spread = tb_lines_spread(&image->tag);
        return TB_OK;
    case TB_SKIN_LUT:
        return read_lut(image, TB_LUT_SKIN, &reading->lut, log);
    case TB_PAINT_LUT:
        return read_lut(image, TB_LUT_PAINT, &reading->lut, log);
    default:
        return TB_OK;
    }
}

static bool is_read_as_it_is(int role) {
    return traits[role].use != COLOR_TABLE && !traits[role].own_reading;
}

tb_status tb_stage_map_load(stage_map *map, const tb_stage_options *options, tb_log *log) {
    const tb_image *lent = NULL;
    if (options->lend && is_read_as_it_is(map->role)) {
        options->lend(options->context, map->picture, map->role, &lent);
    }
    if (lent && lent->depth == TB_U8) {
        return tb_texture_borrow(&map->sampled, lent, traits[map->role].use, log);
    }
    tb_image image = {0};
    const char *name = "";
    tb_status status = options->load(options->context, map->picture, map->role, &image, &name, log);
    if (status == TB_OK && image.pixels) {
        status = tb_blame(log, read_convention(map->role, &image, &map->reading, log), name);
    }
    if (status == TB_OK && image.pixels) {
        status = tb_texture_create(&map->sampled, &image, traits[map->role].use, log);
    }
    tb_image_free(&image);
    return status;
}

size_t tb_stage_map_size(const stage_map *map) {
    const size_t mipmap_bytes_per_texel = 3; /* a third as many texels again, of 8 bytes each */
    const tb_image *image = &map->sampled.image;
    size_t row = map->sampled.lent ? 0 : tb_image_row_size(image);
    return (row + mipmap_bytes_per_texel * image->width) * image->height;
}

typedef struct loading {
    stage_map *maps;
    const tb_stage_options *options;
    tb_map_sharer *share;
} loading;

static tb_status load_maps(void *context, tb_range range, tb_log *log) {
    const loading *self = context;
    for (uint32_t i = range.first; i < range.end; i++) {
        stage_map *map = &self->maps[i];
        TB_TRY(self->share ? self->share(self->options->context, map, log) : TB_OK);
        TB_TRY(map->shared ? TB_OK : tb_stage_map_load(map, self->options, log));
    }
    return TB_OK;
}

tb_status tb_stage_load_maps(tb_stage *stage, const tb_stage_options *options, tb_map_sharer *share,
                             tb_log *log) {
    size_t uses = 0;
    for (size_t i = 0; i < stage->part_count * TB_MAP_COUNT; i++) {
        uses += is_needed(&stage->parts[i / TB_MAP_COUNT].style, (int)(i % TB_MAP_COUNT), options);
    }
    stage->maps = TB_NEW(&stage->arena, stage_map, uses);
    if (!stage->maps) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < stage->part_count; i++) {
        stage_part *part = &stage->parts[i];
        for (int role = 0; role < TB_MAP_COUNT; role++) {
            if (is_needed(&part->style, role, options)) {
                part->maps[role] = find_or_add(stage, part->style.maps[role].picture, role);
            }
        }
    }
    loading task = {stage->maps, options, share};
    TB_TRY(tb_parallel_tasks((uint32_t)stage->map_count, 1, load_maps, &task, log));
    for (size_t i = 0; i < stage->part_count * TB_MAP_COUNT; i++) {
        const stage_map **map = &stage->parts[i / TB_MAP_COUNT].maps[i % TB_MAP_COUNT];
        *map = *map && (*map)->sampled.image.pixels ? *map : NULL;
    }
    return TB_OK;
}

bool tb_map_is_color(int map) {
    return traits[map].use == COLOR_TEXTURE || traits[map].use == COLOR_TABLE;
}
