/* Cuts a scene into parts by its anatomy, and gives each the style that it has before any look. */
#ifndef TOONBAKE_RENDER_PARTS_H
#define TOONBAKE_RENDER_PARTS_H

#include "recognise/anatomy.h"
#include "render/style.h"

/* A part's `label` is its tb_feature. The parts point into the anatomy. */
tb_status tb_anatomy_parts(const tb_scene *scene, const tb_anatomy *anatomy, tb_arena *arena,
                           tb_parts *parts, tb_log *log);

/* The style that suits a part's material, were the part this feature. */
tb_style tb_part_style(const tb_scene *scene, const tb_anatomy *anatomy, const tb_part *part,
                       tb_feature feature);

/* The scene's material that a part has, or -1. */
static inline int tb_part_material(const tb_scene *scene, const tb_part *part) {
    const tb_node *node = &scene->nodes[part->node];
    return tb_run_material(node, &scene->meshes[node->mesh].runs[part->run]);
}

/* What a default length of one metre is on this model: they are chosen for a height of 1.6 m. */
float tb_default_metre(const tb_anatomy *anatomy);

#endif
