#include "jobs/init/lightmap_step.h"

#include "jobs/lightmap/texture_sets.h"
#include "lightmap/subject.h"
#include "mesh/selection.h"

static bool wants_lightmaps(const character *subject) {
    for (uint32_t i = 0; i < subject->model.scene.material_count; i++) {
        if (subject->bindings[i].maps[TB_USE_LIGHTMAP].picture >= 0) {
            return false;
        }
    }
    return subject->look.look != TB_LOOK_MTOON && subject->look.look != TB_LOOK_MMD;
}

/* Eyes take no fixed shadow. A material with no texture may have UVs that nobody laid out. */
static bool takes_lightmap(const draft *self, const texture_sets *sets, int material) {
    int set = sets->of_material[material + 1];
    unsigned roles = tb_material_roles(self->subject.anatomy, material);
    return set != TB_NO_SHEET && sets->items[set].picture >= 0 && roles & ~(1U << TB_ROLE_EYES);
}

static void show_lightmap(draft *self, int material, const char *folder, const texture_set *set) {
    tb_arena *arena = &self->work->arena;
    const char *label = tb_material_label(&self->subject.model.scene, material, arena);
    const char *path = texture_set_image(arena, folder, set);
    if (!label || !path) {
        self->out_of_memory = true;
        return;
    }
    draft_set_material(self, material, "lightmap", path);
    if (tb_material_roles(self->subject.anatomy, material) >> TB_ROLE_FACE & 1) {
        json_t *entry = json_object_get(json_object_get(self->preview, "materials"), label);
        self->out_of_memory |=
            json_object_set_new(entry, "face-fixed-shadow", json_integer(1)) != 0;
    }
}

/* Adds the labels of the materials that take a lightmap to `parts`, and finds their sets. Tells
 * whether the character has other sets too, which would be baked for nothing. */
static tb_status find_wanted_sets(draft *self, tb_strings *parts, texture_sets *sets,
                                  bool *has_others) {
    job *work = self->work;
    const tb_scene *scene = &self->subject.model.scene;
    tb_selection chosen = {0};
    TB_TRY(tb_scene_select(scene, NULL, 0, &work->arena, &chosen, &work->log));
    TB_TRY(texture_sets_find(work, &self->subject, &chosen, sets));
    *has_others = false;
    for (int i = 0; i < sets->count; i++) {
        *has_others |= sets->items[i].picture < 0;
    }
    for (int i = 0; i < (int)scene->material_count; i++) {
        if (takes_lightmap(self, sets, i) &&
            !tb_strings_add(parts, &work->arena, tb_material_label(scene, i, &work->arena))) {
            return tb_out_of_memory(&work->log);
        }
    }
    if (!*has_others || parts->count == 0) {
        return TB_OK;
    }
    TB_TRY(tb_scene_select(scene, parts->items, parts->count, &work->arena, &chosen, &work->log));
    return texture_sets_find(work, &self->subject, &chosen, sets);
}

/* The step is not tried first, since that would take as long as the build. */
tb_status draft_add_lightmaps(draft *self) {
    tb_strings parts = {0};
    texture_sets sets = {0};
    bool has_others = false;
    TB_TRY(wants_lightmaps(&self->subject) ? find_wanted_sets(self, &parts, &sets, &has_others)
                                           : TB_OK);
    if (parts.count == 0) {
        return TB_OK;
    }
    json_t *folder = draft_output(self, "lightmaps");
    if (!folder) {
        return tb_out_of_memory(&self->work->log);
    }
    for (int i = 0; i < (int)self->subject.model.scene.material_count; i++) {
        if (takes_lightmap(self, &sets, i)) {
            show_lightmap(self, i, json_string_value(folder), &sets.items[sets.of_material[i + 1]]);
        }
    }
    json_t *labels = has_others ? json_array() : NULL;
    for (size_t i = 0; has_others && i < parts.count; i++) {
        self->out_of_memory |= json_array_append_new(labels, job_json_text(parts.items[i])) != 0;
    }
    draft_add(self, json_pack("{ss ss ss so* ss so}", "name", "lightmaps", "command",
                              "lightmap bake", "input", self->subject.model.path, "part", labels,
                              "map", "lightmap", "output", folder));
    return TB_OK;
}
