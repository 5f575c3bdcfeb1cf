#include "jobs/export/look_passes.h"

#include <string.h>

#define FIRST_ORDER (-128) /* Godot's lowest */
#define FIRST_BLEND_ORDER (FIRST_ORDER + 3)
#define LAST_ORDER (-1)

const char *look_draw_name(look_draw draw) {
    static const char *const names[] = {"SURFACE",     "OUTLINE",     "HAIR_MARK",
                                        "HAIR_SHADOW", "DEPTH_TERMS", "THROUGH_HAIR"};
    return names[draw];
}

/* Leaves a place after each for the hair's shadow on it. */
static int blend_order(const look *self, const tb_style *style) {
    int order = FIRST_BLEND_ORDER;
    for (size_t i = 0; i < self->material_count; i++) {
        const tb_style *other = &self->materials[i].part->style;
        order += other->alpha_mode == TB_BLEND && other->draw_order < style->draw_order ? 2 : 0;
    }
    return tb_min_int(order, LAST_ORDER - 2);
}

/* An engine does not sort the triangles of a blended part, so what is solid of it is drawn as an
 * opaque pass. The texts hold TB_SOLID_ALPHA. */
static size_t list_surfaces(const tb_style *style, const char *cut, int order, look_pass *passes) {
    if (style->alpha_mode != TB_BLEND) {
        passes[0] = (look_pass){LOOK_SURFACE, cut};
        return 1;
    }
    if (!tb_style_may_be_solid(style)) {
        passes[0] = (look_pass){LOOK_SURFACE, NULL, "alpha", order};
        return 1;
    }
    passes[0] = (look_pass){LOOK_SURFACE, "alpha < 0.99"};
    passes[1] = (look_pass){LOOK_SURFACE, "alpha >= 0.99", "alpha", order};
    return 2;
}

bool look_reads_depth(const look_material *material) {
    return material->part->style.rim.depth > 0 || material->part->style.rim.fill > 0;
}

size_t look_list_passes(const look *self, const look_material *material,
                        look_pass passes[LOOK_MOST_PASSES]) {
    const tb_style *style = &material->part->style;
    bool blends = style->alpha_mode == TB_BLEND;
    const char *cut = style->alpha_mode == TB_OPAQUE ? NULL : "alpha < alpha_cutoff";
    int order = blends ? blend_order(self, style) : FIRST_ORDER + 1;
    size_t count = list_surfaces(style, cut, order, passes);
    look_pass again = {LOOK_SURFACE, blends ? NULL : cut, blends ? "alpha" : "1.0", order};
    if (look_reads_depth(material)) {
        passes[count++] = (look_pass){LOOK_DEPTH_TERMS, again.drops, again.opacity, order};
    }
    if (self->hair_shadow > 0 && style->kind == TB_HAIR) {
        passes[count++] = (look_pass){LOOK_HAIR_MARK, cut, "0.0", FIRST_ORDER};
    } else if (self->hair_shadow > 0 && style->shadow.hair_offset > 0) {
        passes[count++] = (look_pass){LOOK_HAIR_SHADOW, again.drops, again.opacity, order + 1};
    }
    if (style->eye.through_hair > 0) {
        const char *opacity = blends ? "alpha * through_hair" : "through_hair";
        passes[count++] = (look_pass){LOOK_THROUGH_HAIR, again.drops, opacity, LAST_ORDER};
    }
    if (material->outline_name) {
        passes[count++] = (look_pass){LOOK_OUTLINE, cut};
    }
    return count;
}

bool look_pass_is_shaded(const look_pass *pass) {
    return pass->draw != LOOK_OUTLINE && pass->draw != LOOK_HAIR_MARK;
}

int look_pass_texture(const look_material *material, const look_pass *pass, const look_map *map) {
    return look_pass_is_shaded(pass) || map->role == TB_BASE_MAP ? material->textures[map->role]
                                                                 : -1;
}

/* One that a pass does not read is 0, so that more passes share a shader. */
static void print_fixed(const look_values *values, const look_pass *pass, tb_buffer *text) {
    for (const look_value *value = values->items; value < values->items + values->count; value++) {
        bool is_read = look_pass_is_shaded(pass) || strcmp(value->name, look_maps[0].place) == 0;
        if (value->is_fixed) {
            tb_buffer_print(text, "const float %s = %d.0;\n", value->name,
                            is_read ? (int)value->numbers[0] : 0);
        }
    }
}

static void print_unused_models(const tb_style *style, tb_buffer *text) {
    static const char *const names[] = {"TOON", "RAMP", "CEL", "FACE", "SKIN", "PBR"};
    for (size_t model = 0; model < TB_COUNT(names); model++) {
        bool is_other = style->model == TB_DIFFUSE_SKIN && style->skin.otherwise == model;
        if (style->model != model && !is_other) {
            tb_buffer_print(text, "#define TB_WITHOUT_%s\n", names[model]);
        }
    }
}

void look_print_variant(const look_material *material, const look_pass *pass, tb_buffer *text) {
    tb_buffer_print(text, "#define PASS_%s\n", look_draw_name(pass->draw));
    if (pass->drops) {
        tb_buffer_print(text, "#define DROPS(alpha) (%s)\n", pass->drops);
    }
    if (pass->opacity) {
        tb_buffer_print(text, "#define OPACITY(alpha) (%s)\n", pass->opacity);
    }
    tb_buffer_print(text, "#define TOONBAKE_LOOSE_FIELDS\n");
    if (look_pass_is_shaded(pass)) {
        print_unused_models(&material->part->style, text);
    }
    print_fixed(&material->values, pass, text);
    for (const look_map *map = look_maps + 1; map->name; map++) {
        if (look_pass_texture(material, pass, map) < 0) {
            tb_buffer_print(text, "#define %s %s\n", map->name, look_maps[0].name);
        }
    }
}

void look_print_uniforms(const look *self, const char *color_hint, tb_buffer *text) {
    static const char *const types[] = {NULL, "float", "vec2", "vec3", "vec4"};
    const look_values *values = &self->materials[0].values;
    for (const look_value *value = values->items; value < values->items + values->count; value++) {
        if (!value->is_fixed) {
            tb_buffer_print(text, "uniform %s %s%s;\n", types[value->size], value->name,
                            value->is_color ? color_hint : "");
        }
    }
}

static size_t word_size(const char *text) {
    size_t size = 0;
    while (tb_is_letter(text[size]) || tb_is_digit(text[size]) || text[size] == '_') {
        size++;
    }
    return size;
}

/* The macro that a field is read through, or "". */
static const char *decoder_of(const look_values *values, const char *name, size_t size) {
    for (const look_value *value = values->items; value < values->items + values->count; value++) {
        if (value->is_color && strncmp(value->name, name, size) == 0 && !value->name[size]) {
            return value->size == 4 ? "FROM_SOURCE_RGBA" : "FROM_SOURCE";
        }
    }
    return "";
}

void look_print_loose(const look *self, const char *shader, tb_buffer *text) {
    static const char parameter[] = "TbMaterial m, ";
    static const char argument[] = "m, ";
    for (const char *at = shader; *at;) {
        size_t size = word_size(at);
        if (strncmp(at, parameter, strlen(parameter)) == 0) {
            at += strlen(parameter);
        } else if (strncmp(at, argument, strlen(argument)) == 0) {
            at += strlen(argument);
        } else if (strncmp(at, "m.", 2) == 0) {
            at += 2;
            size = word_size(at);
            const char *decoder = decoder_of(&self->materials[0].values, at, size);
            tb_buffer_print(text, *decoder ? "%s(%.*s)" : "%s%.*s", decoder, (int)size, at);
            at += size;
        } else {
            size += size == 0;
            tb_buffer_append(text, at, size);
            at += size;
        }
    }
}
