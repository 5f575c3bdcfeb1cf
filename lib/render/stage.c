/* Makes a stage: poses the scene, loads the maps, builds each part's vertices, and bounds them. */
#include "render/stage.h"

#include <stdlib.h>

#define LEAST_RADIUS 1e-6F
#define GREATEST_RADIUS 1e12F /* metres; beyond it, squares of pixel places overflow */

static tb_status check_size(const tb_scene *scene, const tb_parts *parts, tb_log *log) {
    uint64_t total = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const tb_mesh *mesh = &scene->meshes[scene->nodes[parts->items[i].node].mesh];
        total += tb_part_triangle_count(mesh, &parts->items[i]);
    }
    if (total > TB_MAX_TRIANGLES) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "with its instances the scene has %.0f triangles, over the limit of %d; "
                       "export less of it",
                       (double)total, TB_MAX_TRIANGLES);
    }
    return TB_OK;
}

static int face_map_set(const stage_part *part) {
    return part->maps[TB_FACE_MAP] ? part->maps[TB_FACE_MAP]->reading.face.uv_set : 0;
}

/* A vertex carries two UV sets: the base map's, and the first other that a map asks for. */
static void choose_uv_sets(stage_part *part) {
    tb_texture *maps = part->style.maps;
    if (part->maps[TB_CURVATURE_MAP]) {
        maps[TB_CURVATURE_MAP].uv_set =
            (int)part->maps[TB_CURVATURE_MAP]->reading.curvature.slot - TB_UV0;
    }
    if (face_map_set(part) > 0) {
        maps[TB_FACE_MAP].uv_set = face_map_set(part);
    }
    part->uv_sets[0] = part->uv_sets[1] = maps[TB_BASE_MAP].uv_set;
    for (int role = TB_MAP_COUNT - 1; role >= 0; role--) {
        bool other = maps[role].picture >= 0 && maps[role].uv_set != part->uv_sets[0];
        part->uv_sets[1] = other ? maps[role].uv_set : part->uv_sets[1];
        maps[role].uv_set = other;
    }
}

/* An alpha that hides nothing needs no test and no blending. */
static void drop_idle_alpha(stage_part *part) {
    tb_style *style = &part->style;
    const stage_map *base = part->maps[TB_BASE_MAP];
    float least = style->base_color.w * (base ? base->sampled.least_alpha : 1);
    bool alpha_from_elsewhere = style->decal || (style->vertex_tint && part->painted[3]);
    if (!alpha_from_elsewhere &&
        least >= (style->alpha_mode == TB_CUTOUT ? style->alpha_cutoff : 1)) {
        style->alpha_mode = TB_OPAQUE;
    }
}

/* A model in which no skin was found may be all skin. And the games that give hair an atlas of its
 * own keep the hair's band where the skin's would be. */
static void choose_default_bands(tb_stage *stage) {
    stage_part *end = stage->parts + stage->part_count;
    const stage_part *cloth = NULL;
    const stage_part *skin = NULL;
    for (const stage_part *part = stage->parts; part < end; part++) {
        bool is_skin = part->style.kind == TB_SKIN || part->style.kind == TB_FACE;
        skin = is_skin && !skin ? part : skin;
        cloth = part->style.kind == TB_OTHER && !cloth ? part : cloth;
    }
    for (stage_part *part = stage->parts; skin && part < end; part++) {
        int ramp = part->style.maps[TB_RAMP].picture;
        bool is_shared = ramp == skin->style.maps[TB_RAMP].picture ||
                         (cloth && ramp == cloth->style.maps[TB_RAMP].picture);
        part->takes_cloth_band =
            part->style.kind == TB_OTHER || (part->style.kind == TB_HAIR && is_shared);
    }
}

static tb_status find_bounds(tb_stage *stage, tb_log *log) {
    tb_vec3 low = grey(INFINITY);
    tb_vec3 high = grey(-INFINITY);
    for (size_t i = 0; i < stage->part_count; i++) {
        for (uint32_t k = 0; k < stage->parts[i].vertex_count; k++) {
            low = tb_min3(stage->parts[i].positions[k], low);
            high = tb_max3(stage->parts[i].positions[k], high);
        }
    }
    if (tb_stage_triangle_count(stage) == 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "there are no faces to draw; export a visible mesh of polygons");
    }
    stage->centre = tb_mix3(low, high, 0.5F);
    stage->radius = tb_max(tb_length(tb_sub(high, low)) / 2, LEAST_RADIUS);
    if (!(stage->radius + tb_length(stage->centre) < GREATEST_RADIUS)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "its transforms move vertices too far to draw; apply or repair them");
    }
    return TB_OK;
}

static tb_status list_parts(const tb_scene *rest, const tb_parts *parts, const tb_pose *pose,
                            tb_scene *scene, tb_stage *stage, tb_log *log) {
    TB_TRY(check_size(rest, parts, log));
    TB_TRY(tb_pose_scene(rest, pose, &stage->arena, scene, log));
    stage->parts = TB_NEW(&stage->arena, stage_part, parts->count);
    if (!stage->parts) {
        return tb_out_of_memory(log);
    }
    stage->part_count = parts->count;
    for (size_t i = 0; i < parts->count; i++) {
        stage->parts[i].style = parts->items[i].style;
    }
    return TB_OK;
}

static tb_status build_parts(const tb_scene *rest, const tb_scene *scene, const tb_parts *parts,
                             tb_stage *stage, tb_log *log) {
    for (size_t i = 0; i < parts->count; i++) {
        choose_uv_sets(&stage->parts[i]);
        const tb_mesh *mesh = &scene->meshes[scene->nodes[parts->items[i].node].mesh];
        int set = face_map_set(&stage->parts[i]);
        if (set > 0 && !tb_run_has(mesh, &mesh->runs[parts->items[i].run], TB_UV0 + set)) {
            return tb_fail(log, TB_BAD_INPUT,
                           "the face map lies on UV set %d, which its face lacks; use the copy "
                           "that face project wrote",
                           set);
        }
    }
    for (size_t first = 0, end = 0; first < parts->count; first = end) {
        end = node_end(parts, first);
        TB_TRY(tb_stage_build_node(scene, parts->items + first, end - first, stage->parts + first,
                                   &stage->arena, log));
    }
    tb_stage_place_heads(rest, scene, parts, stage->parts);
    choose_default_bands(stage);
    for (size_t i = 0; i < parts->count; i++) {
        drop_idle_alpha(&stage->parts[i]);
    }
    return find_bounds(stage, log);
}

static tb_status build(const tb_scene *rest, const tb_parts *parts, const tb_stage_options *options,
                       tb_map_sharer *share, tb_stage *stage, tb_log *log) {
    const char *name = options->name ? options->name : "the model";
    tb_scene scene;
    TB_TRY(tb_blame(log, list_parts(rest, parts, &options->pose, &scene, stage, log), name));
    TB_TRY(tb_stage_load_maps(stage, options, share, log));
    return tb_blame(log, build_parts(rest, &scene, parts, stage, log), name);
}

tb_status tb_stage_create(const tb_scene *scene, const tb_parts *parts,
                          const tb_stage_options *options, tb_stage **stage, tb_log *log) {
    return tb_stage_create_sharing(scene, parts, options, NULL, stage, log);
}

tb_status tb_stage_create_sharing(const tb_scene *scene, const tb_parts *parts,
                                  const tb_stage_options *options, tb_map_sharer *share,
                                  tb_stage **stage, tb_log *log) {
    *stage = calloc(1, sizeof **stage);
    tb_status status =
        *stage ? build(scene, parts, options, share, *stage, log) : tb_out_of_memory(log);
    if (status != TB_OK) {
        tb_stage_free(*stage);
        *stage = NULL;
    }
    return status;
}

void tb_stage_free(tb_stage *stage) {
    if (!stage) {
        return;
    }
    for (size_t i = 0; i < stage->map_count; i++) {
        if (!stage->maps[i].shared) {
            tb_texture_free(&stage->maps[i].sampled);
        }
    }
    tb_arena_free(&stage->arena);
    free(stage);
}

size_t tb_stage_triangle_count(const tb_stage *stage) {
    size_t count = 0;
    for (size_t i = 0; i < stage->part_count; i++) {
        count += stage->parts[i].triangle_count;
    }
    return count;
}

size_t tb_stage_size(const tb_stage *stage) {
    const size_t vertex_size =
        sizeof(tb_vec3) + sizeof(surface_vertex) + sizeof(paint_vertex) + sizeof(hull_vertex);
    size_t size = 3 * sizeof(uint32_t) * tb_stage_triangle_count(stage);
    for (size_t i = 0; i < stage->part_count; i++) {
        size += sizeof(stage_part) + stage->parts[i].vertex_count * vertex_size;
    }
    for (size_t i = 0; i < stage->map_count; i++) {
        size += stage->maps[i].shared ? 0 : tb_stage_map_size(&stage->maps[i]);
    }
    return size;
}
