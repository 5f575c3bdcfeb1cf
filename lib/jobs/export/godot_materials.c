/* A material becomes a ShaderMaterial with a Next Pass for each further draw, and its outline
 * another. Each needs a small shader that names its render modes and samplers, and includes the
 * rest. Passes that would have the same shader share it. */
#include "jobs/export/godot.h"
#include "jobs/export/look_passes.h"

#include "base/hash.h"

extern const char godot_character_gdshaderinc[];

#define STENCIL_MARK 116 /* any value that a game is unlikely to use */
#define FIRST_PRIORITY (-128)

typedef struct writer {
    const look *source;
    json_t *shaders; /* its keys are the names of those that were added */
} writer;

static void print_sampler(const look_map *map, const tb_texture *how, tb_buffer *text) {
    tb_buffer_print(text, "uniform sampler2D %s : %shint_default_white, filter_%s%s, repeat_%s;\n",
                    map->name, tb_map_is_color(map->role) ? "source_color, " : "",
                    how->nearest ? "nearest" : "linear", map->has_mipmaps ? "_mipmap" : "",
                    how->wrap_u == TB_CLAMP && how->wrap_v == TB_CLAMP ? "disable" : "enable");
}

static void print_shader(const look_material *material, const look_pass *pass, tb_buffer *text) {
    const tb_style *style = &material->part->style;
    bool two_sided = style->double_sided && pass->draw != LOOK_OUTLINE;
    tb_buffer_print(text, "shader_type spatial;\nrender_mode skip_vertex_transform, cull_%s, %s;\n",
                    two_sided ? "disabled" : "back",
                    look_pass_is_shaded(pass) ? "specular_occlusion_disabled" : "unshaded");
    if (pass->draw == LOOK_OUTLINE) {
        tb_buffer_print(text, "render_mode depth_draw_always;\n");
    }
    if (pass->draw == LOOK_HAIR_MARK || pass->draw == LOOK_HAIR_SHADOW) {
        tb_buffer_print(text, "stencil_mode %s, %d;\n",
                        pass->draw == LOOK_HAIR_MARK ? "write, compare_always"
                                                     : "read, compare_equal",
                        STENCIL_MARK);
    }
    tb_buffer_print(text, "\n");
    for (const look_map *map = look_maps; map->name; map++) {
        if (map->role == TB_BASE_MAP || look_pass_texture(material, pass, map) >= 0) {
            print_sampler(map, &style->maps[map->role], text);
        }
    }
    tb_buffer_print(text, "\n");
    look_print_variant(material, pass, text);
    tb_buffer_print(text, "\n#include \"character.gdshaderinc\"\n");
}

/* A shader is named for its text, so that a name never comes to mean another shader. */
static tb_status add_shader(writer *self, const look_material *material, const look_pass *pass,
                            const char **name) {
    exporter *from = self->source->from;
    tb_buffer text = {0};
    print_shader(material, pass, &text);
    uint64_t hash = 0;
    for (size_t i = 0; i < text.size; i++) {
        hash = tb_hash_add(hash, text.data[i]);
    }
    *name = tb_arena_format(&from->work->arena, "shaders/%s-%012llx.gdshader",
                            pass->draw == LOOK_OUTLINE ? "outline" : "surface",
                            (unsigned long long)(hash >> 16));
    tb_status status = *name ? TB_OK : tb_out_of_memory(&from->work->log);
    if (status == TB_OK && !json_object_get(self->shaders, *name)) {
        json_object_set_new(self->shaders, *name, json_true());
        status =
            export_add_buffer(from, tb_path_join(&from->work->arena, "character", *name), &text);
    }
    tb_buffer_free(&text);
    return status;
}

static void print_pass(const look_material *material, const look_pass *passes, size_t number,
                       size_t count, tb_buffer *text) {
    const look_pass *pass = &passes[number];
    tb_buffer_print(text, "render_priority = %d\n", pass->order);
    if (number + 1 < count) {
        tb_buffer_print(text, "next_pass = SubResource(\"pass_%zu\")\n", number + 1);
    }
    tb_buffer_print(text, "shader = ExtResource(\"shader_%zu\")\n", number);
    for (const look_map *map = look_maps; map->name; map++) {
        if (look_pass_texture(material, pass, map) >= 0) {
            tb_buffer_print(text, "shader_parameter/%s = ExtResource(\"%s\")\n", map->name,
                            map->name);
        }
    }
    for (size_t i = 0; i < material->values.count; i++) {
        const look_value *value = &material->values.items[i];
        const float *numbers = value->numbers;
        if (value->is_fixed) {
            continue;
        }
        tb_buffer_print(text, "shader_parameter/%s = ", value->name);
        if (value->is_color) {
            godot_print_color(text, (tb_vec3){numbers[0], numbers[1], numbers[2]},
                              value->size == 4 ? numbers[3] : 1);
        } else {
            godot_print_numbers(text, numbers, value->size);
        }
        tb_buffer_print(text, "\n");
    }
}

static tb_status add_material(writer *self, const look_material *material, const char *name,
                              const look_pass *passes, size_t count) {
    exporter *from = self->source->from;
    const char *shaders[LOOK_MOST_PASSES];
    for (size_t i = 0; i < count; i++) {
        TB_TRY(add_shader(self, material, &passes[i], &shaders[i]));
    }
    tb_buffer text = {0};
    tb_buffer_print(&text, "[gd_resource type=\"ShaderMaterial\" format=3]\n\n");
    for (size_t i = 0; i < count; i++) {
        tb_buffer_print(&text, "[ext_resource type=\"Shader\" path=\"../%s\" id=\"shader_%zu\"]\n",
                        shaders[i], i);
    }
    for (const look_map *map = look_maps; map->name; map++) {
        int picture = look_pass_texture(material, passes, map);
        if (picture >= 0) {
            tb_buffer_print(
                &text, "[ext_resource type=\"Texture2D\" path=\"../textures/%s.png\" id=\"%s\"]\n",
                self->source->textures[picture].name, map->name);
        }
    }
    for (size_t i = count - 1; i > 0; i--) {
        tb_buffer_print(&text, "\n[sub_resource type=\"ShaderMaterial\" id=\"pass_%zu\"]\n", i);
        print_pass(material, passes, i, count, &text);
    }
    tb_buffer_print(&text, "\n[resource]\n");
    print_pass(material, passes, 0, count, &text);
    return export_add_buffer(
        from, tb_arena_format(&from->work->arena, "character/materials/%s.tres", name), &text);
}

/* Godot has one repeat for both ways, and no mirror. */
static void note_lost_wraps(const look *self, const look_material *material) {
    for (const look_map *map = look_maps; map->name; map++) {
        const tb_texture *how = &material->part->style.maps[map->role];
        bool is_lost = how->wrap_u != how->wrap_v || how->wrap_u == TB_MIRROR;
        if (is_lost && material->textures[map->role] >= 0) {
            export_leave_out(self->from, "a mirrored or one-way texture wrap",
                             (size_t)(material->part - self->rest));
        }
    }
}

static tb_status add_all(writer *self) {
    for (size_t i = 0; i < self->source->material_count; i++) {
        const look_material *material = &self->source->materials[i];
        look_pass passes[LOOK_MOST_PASSES];
        size_t count = look_list_passes(self->source, material, passes);
        if (material->outline_name) {
            look_pass outline = passes[--count];
            if (look_reads_depth(material)) { /* in the depth texture, it would hide the rim */
                outline.opacity = "1.0";
                outline.order = FIRST_PRIORITY;
            }
            TB_TRY(add_material(self, material, material->outline_name, &outline, 1));
        }
        TB_TRY(add_material(self, material, material->name, passes, count));
        note_lost_wraps(self->source, material);
    }
    return TB_OK;
}

tb_status godot_add_materials(const look *self) {
    exporter *from = self->from;
    tb_buffer text = {0};
    TB_TRY(export_add(from, "character/shaders/toonbake.gdshaderinc", look_text(toonbake_glsl)));
    look_print_uniforms(self, " : source_color", &text);
    look_print_loose(self, toonbake_surface_glsl, &text);
    TB_TRY(export_add_buffer(from, "character/shaders/toonbake_surface.gdshaderinc", &text));
    look_print_loose(self, godot_character_gdshaderinc, &text);
    TB_TRY(export_add_buffer(from, "character/shaders/character.gdshaderinc", &text));
    writer task = {self, json_object()};
    tb_status status = add_all(&task);
    json_decref(task.shaders);
    return status;
}
