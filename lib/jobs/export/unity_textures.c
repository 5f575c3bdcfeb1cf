/* The textures of a Unity export, and their import settings. */
#include "base/parallel.h"
#include "formats/engine/import_file.h"
#include "jobs/export/unity.h"

typedef struct face_recoding {
    const tb_image *from;
    tb_face_convention convention;
    bool sides_swapped;
    tb_face_target_id target;
    tb_image *to;
} face_recoding;

/* lilToon shows only the angles from 60 to 120 degrees, so a map is fitted between them, as
 * `face refine` fits it. Our shader gets the very angles. */
static float recoded_value(const face_recoding *how, float value) {
    const tb_face_target *own = tb_face_target_get(how->convention.target);
    if (how->convention.target == how->target) {
        return value;
    }
    double angle = how->target == TB_FACE_LILTOON ? tb_face_decode(own, (double)value)
                                                  : own->angle((double)tb_saturate(value));
    return (float)tb_face_encode(tb_face_target_get(how->target), angle);
}

static tb_status recode_rows(void *context, tb_range rows, tb_log *log) {
    (void)log;
    const face_recoding *how = context;
    const tb_image *to = how->to;
    const float aside = how->sides_swapped ? -TB_FACE_BACK / 2 : TB_FACE_BACK / 2;
    for (int y = (int)rows.first; y < (int)rows.end; y++) {
        for (int x = 0; x < to->width; x++) {
            float u = ((float)x + 0.5F) / (float)to->width;
            float v = ((float)y + 0.5F) / (float)to->height;
            const float texel[] = {
                recoded_value(how, tb_face_sample(how->from, how->convention, u, v, aside)),
                recoded_value(how, tb_face_sample(how->from, how->convention, u, v, -aside)), 0, 1};
            uint16_t *codes = (uint16_t *)tb_image_row(to, y) + (size_t)x * to->channels;
            tb_samples_store(codes, TB_U16, texel, (size_t)to->channels);
        }
    }
    return TB_OK;
}

/* A map with a channel for each side, so that nothing of its own convention is left to tell. */
static tb_status make_face_map(const unity_export *self, const stage_part *part, tb_image *map) {
    tb_log *log = &self->from->work->log;
    face_recoding how = {&part->maps[TB_FACE_MAP]->sampled.image, tb_part_face_convention(part),
                         part->sides_swapped,
                         self->shader == UNITY_LILTOON ? TB_FACE_LILTOON : TB_FACE_TWO_SIDED, map};
    TB_TRY(tb_image_create(map, how.from->width, how.from->height,
                           tb_face_target_get(how.target)->channels, TB_U16, log));
    TB_TRY(tb_image_fill_rows(map, recode_rows, &how, log));
    tb_face_tag_write((tb_face_convention){how.target, 0.5F}, &map->tag);
    return how.target == TB_FACE_TWO_SIDED ? tb_face_pack(map, log) : TB_OK;
}

/* What a tag would call a texture in this role, or NULL for plain colour or data. */
static const char *kind_of(int role) {
    static const char *const kinds[TB_MAP_COUNT] = {
        [TB_LIGHTMAP] = "lightmap", [TB_FACE_MAP] = "face",     [TB_CURVATURE_MAP] = "curvature",
        [TB_LINES_MAP] = "lines",   [TB_RAMP] = "ramp",         [TB_SPECULAR_RAMP] = "ramp",
        [TB_STRAND_RAMP] = "ramp",  [TB_FRESNEL_RAMP] = "ramp", [TB_TOON_MAP] = "ramp",
        [TB_SKIN_LUT] = "lut",      [TB_PAINT_LUT] = "lut"};
    return kinds[role];
}

/* A baked texture keeps its tag, so that `check` and `import-settings` still know it. Leaves
 * `image` empty for any other, whose PNG stays as the look has it. */
static tb_status find_tagged(const unity_export *self, const look_material *material, int role,
                             tb_image *image) {
    const stage_map *map = material->part->maps[role];
    tb_log *log = &self->from->work->log;
    if (role == TB_FACE_MAP) {
        return make_face_map(self, material->part, image);
    }
    bool is_lut = role == TB_SKIN_LUT || role == TB_PAINT_LUT;
    if (!is_lut && !(kind_of(role) && map->sampled.image.tag.text[0])) {
        return TB_OK;
    }
    TB_TRY(tb_image_decode(self->look.textures[material->textures[role]].png, image, log));
    image->tag = map->sampled.image.tag;
    if (is_lut) {
        tb_lut_axes axes = map->reading.lut;
        axes.encoding = TB_LUT_SRGB;
        axes.flip_v = false;
        tb_lut_axes_write(&axes, image);
    }
    return TB_OK;
}

static tb_import_needs needs_of(const char *path, int role, const tb_image *tagged,
                                const stage_map *map) {
    tb_image plain = {map->sampled.image.width, map->sampled.image.height, 4, TB_U8};
    if (role == TB_FACE_MAP) {
        tb_face_convention face = {0};
        (void)tb_face_tag_read(&tagged->tag, &face, NULL);
        return tb_import_needs_of_face(path, tagged, face, tb_face_is_packed(&tagged->tag));
    }
    if (kind_of(role)) {
        return tb_import_needs_of_image(path, kind_of(role), tagged->pixels ? tagged : &plain);
    }
    return (tb_import_needs){path,
                             .wanted = TB_NEED_SIZE | TB_NEED_ANY_SIDE |
                                       (tb_map_is_color(role) ? TB_NEED_SRGB : TB_NEED_LINEAR),
                             .side = tb_max_int(plain.width, plain.height)};
}

/* What a new .meta file has besides its needs. Unity numbers its wraps as we do. */
static tb_status set_sampling(const look_material *material, int role, tb_buffer *text,
                              tb_log *log) {
    static const char *const numbers[] = {"0", "1", "2"};
    const tb_texture *how = &material->part->style.maps[role];
    tb_settings_text tree;
    tb_buffer changed = {0};
    tb_status status = tb_settings_parse(TB_UNITY, tb_buffer_span(text), &tree, log);
    tb_setting *importer = status == TB_OK ? tb_setting_find(&tree.root, "TextureImporter") : NULL;
    if (importer) {
        tb_setting_set(&tree, importer, "textureSettings.wrapU", numbers[how->wrap_u]);
        tb_setting_set(&tree, importer, "textureSettings.wrapV", numbers[how->wrap_v]);
        tb_setting_set(&tree, importer, "textureSettings.filterMode", numbers[!how->nearest]);
        tb_setting_set(&tree, importer, "textureType", numbers[role == TB_NORMAL_MAP]);
        tb_settings_print(&tree, &changed);
    }
    changed.failed |= tree.failed;
    tb_arena_free(&tree.arena);
    tb_buffer_free(text);
    *text = changed;
    return status;
}

static tb_status add_settings(unity_export *self, const unity_meta *meta,
                              const look_material *material, int role, const tb_image *tagged) {
    tb_log *log = &self->from->work->log;
    tb_import_needs needs = needs_of(meta->asset, role, tagged, material->part->maps[role]);
    tb_buffer text = {0};
    tb_status status = tb_import_write(&needs, TB_UNITY, meta->old, meta->guid, &text, log);
    if (status == TB_OK && meta->old.size == 0 && !kind_of(role)) {
        status = set_sampling(material, role, &text, log);
    }
    status =
        status == TB_OK ? unity_add_meta(self, meta, &text) : tb_blame(log, status, meta->path);
    tb_buffer_free(&text);
    return status;
}

tb_status unity_add_texture(unity_export *self, const look_material *material, int role) {
    job *work = self->from->work;
    const look_texture *own = &self->look.textures[material->textures[role]];
    unity_meta meta;
    TB_TRY(
        unity_open_meta(self, tb_arena_format(&work->arena, "Textures/%s.png", own->name), &meta));
    self->textures[material->textures[role]] =
        (unity_texture){meta.guid, material->part->sides_swapped};
    tb_image tagged = {0};
    tb_buffer png = {0};
    tb_status status = find_tagged(self, material, role, &tagged);
    if (status == TB_OK && tagged.pixels) {
        status = tb_image_encode(&tagged, TB_PNG, &png, &work->log);
        status = status == TB_OK ? export_add_buffer(self->from, meta.asset, &png) : status;
    } else if (status == TB_OK) {
        status = export_add(self->from, meta.asset, own->png);
    }
    status = status == TB_OK ? add_settings(self, &meta, material, role, &tagged) : status;
    tb_buffer_free(&png);
    tb_image_free(&tagged);
    return status;
}
