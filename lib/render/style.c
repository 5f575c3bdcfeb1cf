/* The style that a part has before anyone sets one. */
#include "render/style.h"

#include "base/text.h"
#include "conventions/lut_axes.h"

#include <string.h>

const char *tb_diffuse_name(int model) {
    static const char *const names[] = {"toon", "ramp",  "cel",  "face",  "skin",
                                        "pbr",  "bands", "tone", "unlit", NULL};
    return names[model];
}

const char *tb_outline_style_name(int style) {
    static const char *const names[] = {"none", "hull", "depth-bias", NULL};
    return names[style];
}

const char *tb_width_units_name(int units) {
    static const char *const names[] = {"pixels", "world", "share", NULL};
    return names[units];
}

const char *tb_paint_name(int paint) {
    static const char *const names[] = {"none", "r", "g", "b", "a", NULL};
    return names[paint];
}

const char *tb_part_kind_name(int kind) {
    static const char *const names[] = {"other", "hair", "face", "eye", "skin", NULL};
    return names[kind];
}

static const tb_vec3 white = {1, 1, 1};
static const tb_vec3 cool_shadow = {0.56F, 0.56F, 0.7F};
static const tb_vec3 skin_shadow = {0.86F, 0.6F, 0.58F};

static void clamp(tb_texture *map) {
    map->wrap_u = TB_CLAMP;
    map->wrap_v = TB_CLAMP;
}

tb_style tb_style_defaults(void) {
    tb_style style = {
        .alpha_cutoff = 0.5F,
        .base_color = {1, 1, 1, 1},
        .shadow_color = cool_shadow,
        .shadow_tints_base = true,
        .cool_color = {0.35F, 0.42F, 0.75F},
        .warm_color = {1, 0.95F, 0.8F},
        .matcap_color = white,
        .normal_strength = 1,
        .toon = {.shift_scale = 1, .toony = 0.97F},
        .ramp = {.layout = -1,
                 .axes = -1,
                 .band = -1,
                 .threshold = 1,
                 .mix = 1,
                 .dark = 1,
                 .bright = 1,
                 .vertex_shift = 0.5F,
                 .softness = 1},
        .cel = {{0.7F, 0.65F, 0.75F},
                .threshold = 0.5F,
                .second_threshold = 0.25F,
                .gloss = 10,
                .highlight = 1},
        .face = {.target = -1},
        .skin = {TB_LUT_FLOOR, .curvature_scale = 1, .sheen_color = {1, 0.8F, 0.7F}},
        .pbr = {.roughness = 1},
        .specular = {white, .width = 0.15F, .metal_gloss = 10, .metal_cut = 0.5F, .gloss = 40,
                     .hair_range = 0.15F, .hair_view_range = 0.6F, .hair_dark = 0.2F,
                     .strand_gloss = 200},
        .rim = {.power = 5,
                .from = 0.05F,
                .to = 0.3F,
                .lit_color = white,
                .dark_color = {0.3F, 0.4F, 0.7F},
                .depth_width = 4,
                .depth_gap = 0.03F,
                .fill_width = 12,
                .fill_color = {1, 0.3F, 0.2F}},
        .glow = {.strength = 1, .alpha_color = white},
        .shadow = {.fringe_color = {1, 0.45F, 0.35F}},
        .eye = {.highlight = 1, .reflection = 1, .through_depth = 0.05F},
        .lines = {TB_HULL, 1.0F / 600, TB_SHARE_UNITS, .least_pixels = 1, .target = -1,
                  .thin_from = 5, .push = 0.02F, .color = {0.08F, 0.06F, 0.07F}, .from_base = true,
                  .inner = 1, .inner_color = {0.02F, 0.015F, 0.02F}},
    };
    for (int role = 0; role < TB_MAP_COUNT; role++) {
        style.maps[role] = (tb_texture){.picture = -1, .transform = {{1, 0, 0}, {0, 1, 0}}};
        bool table = role >= TB_EYE_REFLECTION_MAP && role <= TB_PAINT_LUT;
        if (table || role == TB_METAL_MATCAP || role == TB_FACE_MAP) {
            clamp(&style.maps[role]);
        }
    }
    return style;
}

static bool mentions(const char *name, const char *word) {
    for (; *name; name++) {
        if (tb_starts_ignoring_case(name, word)) {
            return true;
        }
    }
    return false;
}

/* The first word that matches decides, so false friends come first. */
static tb_part_kind kind_of(const char *name) {
    static const struct {
        const char *word;
        tb_part_kind kind;
    } words[] = {
        {"chair", TB_OTHER}, {"surface", TB_OTHER}, {"cloth", TB_OTHER}, {"hair", TB_HAIR},
        {"髪", TB_HAIR},     {"发", TB_HAIR},       {"brown", TB_OTHER}, {"eye", TB_EYE},
        {"brow", TB_EYE},    {"lashes", TB_EYE},    {"iris", TB_EYE},    {"pupil", TB_EYE},
        {"目", TB_EYE},      {"瞳", TB_EYE},        {"眉", TB_EYE},      {"睫", TB_EYE},
        {"face", TB_FACE},   {"headb", TB_OTHER},   {"headp", TB_OTHER}, {"headg", TB_OTHER},
        {"head", TB_FACE},   {"顔", TB_FACE},       {"脸", TB_FACE},     {"skin", TB_SKIN},
        {"body", TB_SKIN},   {"肌", TB_SKIN},       {"体", TB_SKIN},
    };
    for (size_t i = 0; i < TB_COUNT(words); i++) {
        if (mentions(name, words[i].word)) {
            return words[i].kind;
        }
    }
    return TB_OTHER;
}

static tb_part_kind part_kind(const tb_mesh *mesh, const tb_node *node, const char *material) {
    tb_part_kind own = kind_of(material);
    tb_part_kind holder = kind_of(node->name);
    holder = holder == TB_OTHER ? kind_of(mesh->name) : holder;
    bool alone = own == TB_OTHER && node->material_count <= 1;
    return alone || (own == TB_SKIN && holder == TB_FACE) ? holder : own;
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
static void guess_toon_values(const tb_material *material, tb_style *style) {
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
    /* Hair is often sheets, whose backs would show nothing but their outline. */
    style->double_sided = style->double_sided || style->kind == TB_HAIR;
    style->model = material->unlit ? TB_DIFFUSE_UNLIT : TB_DIFFUSE_TOON;
    style->vertex_tint = material->textures[TB_BASE_MAP].picture < 0;
}

static tb_style style_for(const tb_material *material, tb_part_kind kind) {
    tb_style style = tb_style_defaults();
    memcpy(style.maps, material->textures, sizeof material->textures);
    clamp(&style.maps[TB_MATCAP_MAP]);
    clamp(&style.maps[TB_TOON_MAP]);
    style.kind = kind;
    style.double_sided = material->double_sided;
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
    (material->toon ? take_toon_values : guess_toon_values)(material, &style);
    return style;
}

static uint32_t visible_runs(const tb_scene *scene, const tb_node *node) {
    return node->mesh < 0 || node->hidden ? 0 : scene->meshes[node->mesh].run_count;
}

tb_status tb_scene_parts(const tb_scene *scene, tb_arena *arena, tb_parts *parts, tb_log *log) {
    size_t count = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        count += visible_runs(scene, &scene->nodes[i]);
    }
    if (count > TB_MAX_BYTES / sizeof(tb_part) / 4) {
        return tb_fail(log, TB_UNSUPPORTED,
                       "%zu separate parts are too many to draw; join those with one material",
                       count);
    }
    *parts = (tb_parts){TB_NEW(arena, tb_part, count)};
    if (!parts->items) {
        return tb_out_of_memory(log);
    }
    tb_material plain = tb_material_defaults();
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        for (uint32_t run = 0; run < visible_runs(scene, node); run++) {
            const tb_mesh *mesh = &scene->meshes[node->mesh];
            int index = tb_run_material(node, &mesh->runs[run]);
            const tb_material *material = index >= 0 ? &scene->materials[index] : &plain;
            parts->items[parts->count++] =
                (tb_part){i, run, style_for(material, part_kind(mesh, node, material->name))};
        }
    }
    return TB_OK;
}
