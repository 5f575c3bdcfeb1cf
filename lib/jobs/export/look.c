/* Gathers the preview's parts into materials. Parts share one where they come from the same
 * material of the model and are drawn alike. */
#include "jobs/export/look.h"

#include "jobs/export/names.h"
#include "render/parts.h"

#include <string.h>

static bool has_outline(const tb_style *style) {
    return style->lines.outline != TB_NO_OUTLINE && style->lines.width > 0;
}

static bool same_values(const look_values *a, const look_values *b) {
    for (size_t i = 0; i < a->count * 4; i++) {
        if (a->items[i / 4].numbers[i % 4] != b->items[i / 4].numbers[i % 4]) {
            return false;
        }
    }
    return true;
}

static bool is_drawn_alike(const look_material *a, const look_material *b) {
    const tb_style *first = &a->part->style;
    const tb_style *second = &b->part->style;
    return first->kind == second->kind && first->alpha_mode == second->alpha_mode &&
           first->double_sided == second->double_sided && first->draw_order == second->draw_order &&
           has_outline(first) == has_outline(second) &&
           memcmp(a->textures, b->textures, sizeof a->textures) == 0 &&
           same_values(&a->values, &b->values);
}

static int source_of(const look *self, size_t part) {
    const preview *shown = &self->from->shown;
    return tb_part_material(&shown->subject.model.scene, &shown->parts.items[part]);
}

static size_t first_part(const look *self, const look_material *material) {
    return (size_t)(material->part - self->rest);
}

static void add_part(look *self, size_t part, const int *textures_by_map) {
    look_material *made = &self->materials[self->material_count];
    made->part = &self->rest[part];
    for (int role = 0; role < TB_MAP_COUNT; role++) {
        const stage_map *map = made->part->maps[role];
        made->textures[role] = map ? textures_by_map[map - self->from->shown.stage->maps] : -1;
    }
    if (tb_part_shade_is_base(made->part)) {
        made->textures[TB_SHADE_MAP] = -1;
    }
    look_find_values(self, made);
    const look_material *same = self->materials;
    while (source_of(self, first_part(self, same)) != source_of(self, part) ||
           !is_drawn_alike(same, made)) {
        same++;
    }
    self->part_materials[part] = (int)(same - self->materials);
    self->material_count += same == made;
}

/* A material that was split by role has the role after its name. */
static const char *wanted_name(const look *self, const look_material *material) {
    size_t part = first_part(self, material);
    size_t siblings = 0;
    for (size_t i = 0; i < self->material_count; i++) {
        siblings += source_of(self, first_part(self, &self->materials[i])) == source_of(self, part);
    }
    const char *name = export_part_name(self->from, part);
    return siblings == 1 ? name
                         : tb_arena_format(&self->from->work->arena, "%s-%s", name,
                                           tb_feature_name((int)self->from->shown.features[part]));
}

static bool name_materials(look *self, json_t *taken) {
    tb_arena *arena = &self->from->work->arena;
    bool whole = true;
    for (size_t i = 0; whole && i < self->material_count; i++) {
        look_material *material = &self->materials[i];
        material->name = export_unique_name(arena, taken, wanted_name(self, material), FILE_NAME);
        whole = material->name != NULL;
        if (whole && has_outline(&material->part->style)) {
            const char *wanted = tb_arena_format(arena, "%s-outline", material->name);
            material->outline_name = export_unique_name(arena, taken, wanted, FILE_NAME);
            whole = material->outline_name != NULL;
        }
    }
    return whole;
}

static float farthest_hair_shadow(const tb_stage *stage) {
    float farthest = 0;
    bool has_hair = false;
    for (const stage_part *part = stage->parts; part < stage->parts + stage->part_count; part++) {
        if (part->triangle_count > 0 && part->style.kind == TB_HAIR) {
            has_hair = true;
        } else if (part->triangle_count > 0) {
            farthest = tb_max(part->style.shadow.hair_offset, farthest);
        }
    }
    return has_hair ? farthest : 0;
}

static tb_status list_materials(look *self, const int *textures_by_map) {
    job *work = self->from->work;
    size_t count = self->from->shown.parts.count;
    self->materials = TB_NEW(&work->arena, look_material, count);
    self->part_materials = TB_NEW(&work->arena, int, count);
    if (!self->materials || !self->part_materials) {
        return tb_out_of_memory(&work->log);
    }
    for (size_t i = 0; i < count; i++) {
        TB_TRY(tb_carry_on(&work->log));
        self->part_materials[i] = -1;
        if (self->rest[i].triangle_count > 0) {
            add_part(self, i, textures_by_map);
        }
    }
    json_t *taken = json_object();
    bool named = name_materials(self, taken);
    json_decref(taken);
    return named ? TB_OK : tb_out_of_memory(&work->log);
}

tb_status look_open(exporter *from, look *self) {
    const tb_stage *stage = from->shown.stage;
    *self = (look){from, .hair_shadow = farthest_hair_shadow(stage)};
    export_leave_out_used(from, (const char *const[]){"bloom", "bloom-mask", NULL});
    if (from->shown.render.edges != TB_NO_EDGES) {
        export_leave_out(from, "edges", EXPORT_WHOLE_SCENE);
    }
    int *textures_by_map = TB_NEW(&from->work->arena, int, stage->map_count);
    TB_TRY(textures_by_map ? look_build_rest(self) : tb_out_of_memory(&from->work->log));
    TB_TRY(look_encode_textures(self, textures_by_map));
    TB_TRY(list_materials(self, textures_by_map));
    return look_build_model(self);
}
