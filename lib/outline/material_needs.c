#include "outline/material_needs.h"

static uint8_t needs_of(const tb_scene *scene, int index) {
    if (index < 0) {
        return TB_SHOWS_COLORS;
    }
    const tb_material *material = &scene->materials[index];
    bool see_through = material->alpha_mode != TB_OPAQUE;
    return (material->textures[TB_NORMAL_MAP].picture >= 0 ? TB_NEEDS_FRAME : 0) |
           (material->toon ? 0 : TB_SHOWS_COLORS) |
           (!material->toon && see_through ? TB_SHOWS_ALPHA : 0);
}

uint8_t **tb_material_needs(const tb_scene *scene, tb_arena *arena) {
    uint8_t **needs = TB_NEW(arena, uint8_t *, scene->mesh_count);
    for (uint32_t i = 0; needs && i < scene->mesh_count; i++) {
        needs[i] = TB_NEW(arena, uint8_t, scene->meshes[i].run_count);
        if (!needs[i]) {
            return NULL;
        }
    }
    for (uint32_t i = 0; needs && i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        for (uint32_t k = 0; node->mesh >= 0 && k < scene->meshes[node->mesh].run_count; k++) {
            const tb_mesh_run *run = &scene->meshes[node->mesh].runs[k];
            needs[node->mesh][k] |= needs_of(scene, tb_run_material(node, run));
        }
    }
    return needs;
}
