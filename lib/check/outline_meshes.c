/* Which parts of a model have an outline to judge, and by which encoding. */
#include "check/outline_meshes.h"

#include "outline/directions.h"

static tb_status open_reader(outline_check *self, const tb_mesh *mesh, tb_outline_reader *reader,
                             tb_log *log) {
    const tb_outline_subject *subject = self->subject;
    const tb_outline_encoding *encoding = subject->stated;
    tb_outline_encoding found;
    if (!encoding && !tb_outline_find(mesh, &found)) {
        encoding = tb_recognise_outline(mesh, &found) ? &found : subject->assumed;
    }
    return tb_outline_open(subject->scene, mesh, encoding, NULL, &self->arena, reader, log);
}

/* On entry `judged` marks the runs that are drawn with an outline. */
static tb_status survey_mesh(outline_check *self, uint32_t number, tb_log *log) {
    const tb_mesh *mesh = &self->subject->scene->meshes[number];
    const bool *selected = self->subject->selection->runs[number];
    outline_mesh *item = &self->meshes[number];
    TB_TRY(open_reader(self, mesh, &item->reader, log));
    bool any = false;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        item->covered[i] = tb_outline_covers(&item->reader, &mesh->runs[i]);
        item->judged[i] = selected && selected[i] &&
                          (item->covered[i] || (item->judged[i] && !self->subject->bakes_only));
        any = any || item->judged[i];
    }
    if (!any || mesh->corner_count == 0) {
        return TB_OK;
    }
    tb_outline_options options = tb_outline_defaults();
    size_t two_sided = 0;
    TB_TRY(tb_smooth_mesh(mesh, &options, &self->arena, &item->ideal, &two_sided, log));
    tb_arena scratch = {0};
    tb_status status = tb_outline_survey(item, &scratch, log);
    tb_arena_free(&scratch);
    /* Tangents that only look like directions may serve a normal map, or nothing at all. */
    if (!item->reader.tagged && !self->subject->stated &&
        item->reader.encoding.store == TB_STORE_TANGENT) {
        item->found[FAULT_FLIPPED].count = item->found[FAULT_NOT_UNIT].count =
            item->found[FAULT_INWARD].count = 0;
    }
    return status;
}

/* A bake that was welded across meshes is held against directions that were too. */
static tb_status smooth_joined(outline_check *self, tb_log *log) {
    const tb_scene *scene = self->subject->scene;
    if (scene->mesh_count < 2) {
        return TB_OK;
    }
    tb_attribute *joined = TB_NEW(&self->arena, tb_attribute, scene->mesh_count);
    if (!joined) {
        return tb_out_of_memory(log);
    }
    tb_outline_options options = tb_outline_defaults();
    size_t two_sided = 0;
    TB_TRY(tb_smooth_across(scene, &options, &self->arena, joined, &two_sided, log));
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        self->meshes[i].joined = joined[i];
    }
    return TB_OK;
}

bool tb_part_is_mtoon(const tb_scene *scene, const tb_part *part) {
    const tb_node *node = &scene->nodes[part->node];
    int material = tb_run_material(node, &scene->meshes[node->mesh].runs[part->run]);
    return material >= 0 && scene->materials[material].toon;
}

/* In a VRM, only MToon draws an outline. */
static bool draws_outline(const tb_scene *scene, const tb_part *part) {
    return (!scene->vrm || tb_part_is_mtoon(scene, part)) &&
           part->style.lines.outline != TB_NO_OUTLINE;
}

static tb_status allocate_meshes(outline_check *self, tb_log *log) {
    const tb_scene *scene = self->subject->scene;
    self->meshes = TB_NEW(&self->arena, outline_mesh, scene->mesh_count);
    bool allocated = self->meshes != NULL;
    for (uint32_t i = 0; allocated && i < scene->mesh_count; i++) {
        self->meshes[i].judged = TB_NEW(&self->arena, bool, scene->meshes[i].run_count);
        self->meshes[i].covered = TB_NEW(&self->arena, bool, scene->meshes[i].run_count);
        allocated = self->meshes[i].judged && self->meshes[i].covered;
    }
    return allocated ? TB_OK : tb_out_of_memory(log);
}

/* Gives each mesh the first node that shows it, or else a hidden one. */
static void find_nodes(outline_check *self) {
    const tb_scene *scene = self->subject->scene;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        const tb_node **shown = node->mesh >= 0 ? &self->meshes[node->mesh].node : NULL;
        if (shown && (!*shown || (*shown)->hidden)) {
            *shown = node;
        }
    }
}

static void mark_outlined_runs(outline_check *self) {
    const tb_scene *scene = self->subject->scene;
    for (size_t i = 0; i < self->parts.count; i++) {
        const tb_part *part = &self->parts.items[i];
        self->meshes[scene->nodes[part->node].mesh].judged[part->run] |=
            draws_outline(scene, part) || self->subject->assumed;
    }
    for (size_t i = 0; i < self->anatomy.part_count; i++) {
        const tb_anatomy_part *part = &self->anatomy.parts[i];
        self->meshes[scene->nodes[part->node].mesh].judged[part->run] &= !part->hidden;
    }
}

tb_status tb_survey_outlines(outline_check *self, tb_log *log) {
    const tb_scene *scene = self->subject->scene;
    TB_TRY(tb_scene_parts(scene, &self->arena, &self->parts, log));
    TB_TRY(tb_anatomy_find(scene, &(tb_anatomy_options){.face_only = true}, &self->arena,
                           &self->anatomy, log));
    TB_TRY(allocate_meshes(self, log));
    find_nodes(self);
    mark_outlined_runs(self);
    TB_TRY(smooth_joined(self, log));
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        TB_TRY(survey_mesh(self, i, log));
    }
    return TB_OK;
}
