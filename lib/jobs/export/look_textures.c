/* Turns the stage's maps into PNGs that every importer keeps as they are: 8 bits, no colour chunk,
 * tables decoded and stored as sRGB, and a face map's 16 bits in two channels. */
#include "base/parallel.h"
#include "formats/image/image_file.h"
#include "image/color.h"
#include "jobs/export/look.h"
#include "jobs/export/names.h"
#include "jobs/preview/channel_file.h"

#include <stdlib.h>
#include <string.h>

/* What turns a row of linear RGBA into the values of a row of codes. */
typedef struct recoding {
    bool to_srgb;
    bool packs;
    int sides[2]; /* a face map's channel for each */
} recoding;

static void recode_texel(const recoding *how, tb_vec4 texel, float *out) {
    const float own[4] = {texel.x, texel.y, texel.z, texel.w};
    for (int k = 0; k < 4; k++) {
        out[k] = how->to_srgb && k < 3 ? tb_linear_to_srgb(tb_saturate(own[k])) : own[k];
    }
    for (int side = 0; how->packs && side < 2; side++) {
        unsigned code = (unsigned)lrintf(tb_saturate(own[how->sides[side]]) * UINT16_MAX);
        out[side] = (float)(code >> 8) / UINT8_MAX;
        out[side + 2] = (float)(code & UINT8_MAX) / UINT8_MAX;
    }
}

static tb_status recode(const tb_image *image, const recoding *how, tb_image *codes, tb_log *log) {
    TB_TRY(tb_image_create(codes, image->width, image->height, 4, TB_U8, log));
    float *row = tb_alloc((size_t)image->width, 4 * sizeof *row);
    tb_status status = row ? TB_OK : tb_out_of_memory(log);
    for (int y = 0; status == TB_OK && y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            recode_texel(how, tb_image_texel(image, x, y), row + (size_t)4 * x);
        }
        tb_image_store_row(codes, y, row);
        status = tb_carry_on(log);
    }
    free(row);
    return status;
}

/* Leaves `codes` empty where the map's own will do. Godot does not decode a grey PNG as sRGB. */
static tb_status find_codes(const stage_map *map, tb_image *codes, tb_log *log) {
    const tb_image *image = &map->sampled.image;
    bool is_color = tb_map_is_color(map->role);
    bool is_linear = image->depth != TB_U8 || image->transfer == TB_LINEAR;
    recoding how = {is_color && is_linear, map->role == TB_FACE_MAP};
    for (int side = 0; how.packs && side < 2; side++) {
        how.sides[side] = tb_face_channel_of(map->reading.face, side == 1);
    }
    bool is_grey_color = is_color && image->channels < 3;
    bool will_do = image->depth == TB_U8 && !how.to_srgb && !how.packs && !is_grey_color;
    return will_do ? TB_OK : recode(image, &how, codes, log);
}

typedef struct encoding {
    const look *self;
    const int *by_map;
} encoding;

/* Leaves `png` empty unless the picture is a PNG that will do as it is. */
static tb_status copy_png(const preview *shown, uint32_t picture, tb_buffer *png, tb_log *log) {
    const tb_scene *scene = &shown->subject.model.scene;
    bool is_own = picture < scene->picture_count;
    tb_span bytes = is_own ? scene->pictures[picture].bytes : (tb_span){0};
    const char *path =
        is_own ? scene->pictures[picture].path : shown->files.items[picture - scene->picture_count];
    tb_arena scratch = {0};
    tb_status status = TB_OK;
    if (bytes.size == 0 && path && (is_own || preview_map_path_size(path) == strlen(path))) {
        status = job_read(shown->work, path, &scratch, &bytes, log);
    }
    if (status == TB_OK && tb_png_copy_bare(bytes, png) && png->failed) {
        status = tb_out_of_memory(log);
    }
    tb_arena_free(&scratch);
    return status;
}

static tb_status encode_map(void *context, tb_range range, tb_log *log) {
    const encoding *task = context;
    if (task->by_map[range.first] < 0) {
        return TB_OK;
    }
    const stage_map *map = &task->self->from->shown.stage->maps[range.first];
    tb_image codes = {0};
    tb_buffer png = {0};
    tb_status status = find_codes(map, &codes, log);
    if (status == TB_OK && !codes.pixels) {
        status = copy_png(&task->self->from->shown, (uint32_t)map->picture, &png, log);
    }
    tb_image plain = codes.pixels ? codes : map->sampled.image;
    plain.tag = (tb_tag){0};
    plain.transfer = TB_UNTAGGED;
    status = status == TB_OK && png.size == 0 ? tb_image_encode(&plain, TB_PNG, &png, log) : status;
    tb_image_free(&codes);
    task->self->textures[task->by_map[range.first]].png = tb_buffer_span(&png);
    bool kept = !png.data || tb_arena_adopt(&task->self->from->work->arena, png.data);
    return kept ? status : tb_out_of_memory(log);
}

/* A picture's own name without its folder or extension, or else its sampler's. */
static const char *wanted_name(const look *self, const stage_map *map, const look_map *use) {
    const preview *shown = &self->from->shown;
    const tb_scene *scene = &shown->subject.model.scene;
    uint32_t picture = (uint32_t)map->picture;
    const char *name = picture < scene->picture_count
                           ? scene->pictures[picture].name
                           : shown->files.items[picture - scene->picture_count];
    name = tb_path_name(name);
    size_t size = strcspn(name, ".");
    return size > 0 ? tb_arena_text(&self->from->work->arena, name, size) : use->name;
}

static bool list_map(look *self, const stage_map *map, const look_map *use, json_t *names,
                     int *by_map) {
    int *index = &by_map[map - self->from->shown.stage->maps];
    if (*index < 0) {
        *index = (int)self->texture_count++;
        self->textures[*index] =
            (look_texture){export_unique_name(&self->from->work->arena, names,
                                              wanted_name(self, map, use), FILE_NAME),
                           use->role};
    }
    self->textures[*index].has_mipmaps |= use->has_mipmaps;
    return self->textures[*index].name != NULL;
}

tb_status look_encode_textures(look *self, int *by_map) {
    const tb_stage *stage = self->from->shown.stage;
    job *work = self->from->work;
    self->textures = TB_NEW(&work->arena, look_texture, stage->map_count);
    for (size_t i = 0; i < stage->map_count; i++) {
        by_map[i] = -1;
    }
    json_t *names = json_object();
    bool whole = self->textures && names;
    for (const stage_part *part = stage->parts; part < stage->parts + stage->part_count; part++) {
        for (const look_map *use = look_maps; whole && use->name; use++) {
            const stage_map *map = part->triangle_count > 0 ? part->maps[use->role] : NULL;
            whole = !map || list_map(self, map, use, names, by_map);
        }
    }
    json_decref(names);
    TB_TRY(whole ? TB_OK : tb_out_of_memory(&work->log));
    return tb_parallel_tasks((uint32_t)stage->map_count, 1, encode_map, &(encoding){self, by_map},
                             &work->log);
}
