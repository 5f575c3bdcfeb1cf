#include "render/parts.h"
#include "conventions/shading_normals.h"

#include <string.h>

#define USUAL_HEIGHT 1.6F

static const tb_vec3 skin_shadow = {0.86F, 0.6F, 0.58F};

float tb_default_metre(const tb_anatomy *anatomy) {
    return anatomy->height > 0 && anatomy->height < INFINITY ? anatomy->height / USUAL_HEIGHT : 1;
}

static tb_part_kind kind_of(tb_feature feature) {
    switch (feature) {
    case TB_FEATURE_FACE:
        return TB_FACE;
    case TB_FEATURE_HAIR:
        return TB_HAIR;
    case TB_FEATURE_SKIN:
        return TB_SKIN;
    case TB_FEATURE_CLOTH:
        return TB_OTHER;
    default:
        return TB_EYE;
    }
}

static void take_toon_values(const tb_material *material, tb_style *style) {
    style->shadow_color = material->shade_color;
    style->shadow_tints_base = false;
    style->skin.floor_is_shade = true;
    style->toon =
        (tb_toon_style){material->shade_shift, material->shade_shift_scale, material->toony};
    style->rim.toon_color = material->rim_color;
    style->rim.power = material->rim_power;
    style->rim.lift = material->rim_lift;
    if (material->outline_mode == TB_NO_WIDTH || !(material->outline_width > 0)) {
        style->lines.outline = TB_NO_OUTLINE;
        return;
    }
    style->lines.width = material->outline_width;
    style->lines.units = material->outline_mode == TB_WORLD_WIDTH ? TB_WORLD_UNITS : TB_SHARE_UNITS;
    style->lines.color = material->outline_color;
    style->lines.from_base = false;
}

/* With no toon values in the file, what a part is decides how it looks. */
static void choose_toon_values(const tb_material *material, tb_style *style) {
    bool on_face = style->kind == TB_FACE || style->kind == TB_EYE;
    if (on_face || style->kind == TB_SKIN) {
        style->shadow_color = skin_shadow;
        style->skin.floor_is_shade = true; /* a grey floor makes pale skin look green */
    }
    if (on_face) {
        style->face.sphere = 0.9F;
        style->toon.shift = 0.15F;
        style->lines.recess = 3; /* or the insides of lips and eyelids show through */
    }
    if (style->kind == TB_EYE || material->alpha_mode == TB_BLEND) {
        style->lines.outline = TB_NO_OUTLINE;
    }
    style->model = material->unlit ? TB_DIFFUSE_UNLIT : TB_DIFFUSE_TOON;
    if (material->textures[TB_SHADE_MAP].picture >= 0) {
        style->shadow_color = (tb_vec3){1, 1, 1};
        style->shadow_tints_base = false;
    }
    style->vertex_tint = material->textures[TB_BASE_MAP].picture < 0;
}

static tb_style style_for(const tb_material *material, tb_feature feature) {
    tb_part_kind kind = kind_of(feature);
    tb_style style = tb_style_defaults();
    memcpy(style.maps, material->textures, sizeof material->textures);
    style.maps[TB_MATCAP_MAP].wrap_u = style.maps[TB_MATCAP_MAP].wrap_v = TB_CLAMP;
    style.maps[TB_TOON_MAP].wrap_u = style.maps[TB_TOON_MAP].wrap_v = TB_CLAMP;
    style.kind = kind;
    style.double_sided = tb_shows_both_sides(material, feature);
    style.alpha_mode = material->alpha_mode;
    style.alpha_cutoff = material->alpha_cutoff;
    style.draw_order = material->draw_order;
    style.base_color = material->base_color;
    style.glow.color = material->emission;
    style.matcap_color = material->matcap_color;
    style.matcap_multiplies = material->matcap_multiplies;
    style.pbr.metallic = material->metallic;
    style.pbr.roughness = material->roughness;
    style.shadow.floor = kind == TB_FACE || kind == TB_EYE ? 1 : 0;
    (material->toon ? take_toon_values : choose_toon_values)(material, &style);
    return style;
}

tb_style tb_part_style(const tb_scene *scene, const tb_anatomy *anatomy, const tb_part *part,
                       tb_feature feature) {
    int index = tb_part_material(scene, part);
    tb_material plain = tb_material_defaults();
    tb_style style = style_for(index >= 0 ? &scene->materials[index] : &plain, feature);
    if (tb_has_toon_face(&scene->meshes[scene->nodes[part->node].mesh])) {
        style.face.sphere = 0; /* it only stands in for normals such as these */
    }
    float metre = tb_default_metre(anatomy);
    style.rim.depth_gap *= metre;
    style.eye.through_depth *= metre;
    style.lines.thin_from *= metre;
    style.lines.push *= metre;
    /* Curvature is physical, and only a character's true size can be told from its height. */
    style.skin.metre = anatomy->doubt ? 1 : metre;
    return style;
}

/* Bit 1 << feature for each that some face of the run is. */
static unsigned features_in(const tb_scene *scene, const tb_anatomy *anatomy,
                            const tb_anatomy_part *whole) {
    int mesh = scene->nodes[whole->node].mesh;
    const tb_mesh_run *run = &scene->meshes[mesh].runs[whole->run];
    unsigned features = 0;
    for (uint32_t face = 0; face < run->face_count; face++) {
        features |= 1U << anatomy->features[mesh][run->first_face + face];
    }
    return features;
}

static void add_parts(const tb_scene *scene, const tb_anatomy *anatomy,
                      const tb_anatomy_part *whole, tb_parts *parts) {
    unsigned features = features_in(scene, anatomy, whole);
    bool mixed = __builtin_popcount(features) > 1;
    for (int feature = 0; feature < TB_FEATURE_COUNT; feature++) {
        if (features >> feature & 1) {
            tb_part *part = &parts->items[parts->count++];
            *part = (tb_part){whole->node, whole->run, .label = (uint8_t)feature};
            part->labels = mixed ? anatomy->features[scene->nodes[whole->node].mesh] : NULL;
            part->style = tb_part_style(scene, anatomy, part, (tb_feature)feature);
            part->style.hidden = whole->hidden != NULL;
        }
    }
}

tb_status tb_anatomy_parts(const tb_scene *scene, const tb_anatomy *anatomy, tb_arena *arena,
                           tb_parts *parts, tb_log *log) {
    const size_t most_parts = TB_MAX_BYTES / sizeof(tb_part) / 4; /* a stage holds copies */
    size_t count = 0;
    for (size_t i = 0; i < anatomy->part_count; i++) {
        count += (size_t)__builtin_popcount(features_in(scene, anatomy, &anatomy->parts[i]));
    }
    if (count > most_parts) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "%zu separate parts are too many to draw; join those with one material",
                       count);
    }
    const tb_head *head = &anatomy->head;
    *parts = (tb_parts){TB_NEW(arena, tb_part, count),
                        .head = {!anatomy->doubt, head->frame, head->radius, head->node}};
    if (!parts->items) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < anatomy->part_count; i++) {
        add_parts(scene, anatomy, &anatomy->parts[i], parts);
    }
    return TB_OK;
}

tb_status tb_scene_parts(const tb_scene *scene, tb_arena *arena, tb_parts *parts, tb_log *log) {
    tb_anatomy anatomy;
    TB_TRY(tb_anatomy_find(scene, &(tb_anatomy_options){0}, arena, &anatomy, log));
    return tb_anatomy_parts(scene, &anatomy, arena, parts, log);
}
