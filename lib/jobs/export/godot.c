/* The files of a Godot export that are not materials or scenes. */
#include "jobs/export/godot.h"

#include "image/color.h"
#include "jobs/job_replace.h"

#include <string.h>

extern const char godot_character_gd[];

static const char model_settings[] = "[remap]\n\n"
                                     "importer=\"scene\"\n"
                                     "importer_version=1\n\n"
                                     "[params]\n\n"
                                     "nodes/use_name_suffixes=false\n"
                                     "nodes/use_node_type_suffixes=false\n"
                                     "meshes/ensure_tangents=false\n"
                                     "meshes/generate_lods=false\n"
                                     "meshes/create_shadow_meshes=false\n"
                                     "meshes/light_baking=3\n"
                                     "meshes/force_disable_compression=true\n";

void godot_print_numbers(tb_buffer *text, const void *floats, int count) {
    float numbers[4];
    memcpy(numbers, floats, (size_t)count * sizeof *numbers);
    if (count == 1) {
        tb_buffer_print(text, "%.6e", numbers[0]); /* with no point, it would be an int */
        return;
    }
    tb_buffer_print(text, "Vector%d(", count);
    for (int k = 0; k < count; k++) {
        tb_buffer_print(text, "%.7g%s", numbers[k], k + 1 < count ? ", " : ")");
    }
}

void godot_print_color(tb_buffer *text, tb_vec3 linear, float alpha) {
    tb_vec3 color = tb_linear_to_srgb3(linear);
    tb_buffer_print(text, "Color(%.6g, %.6g, %.6g, %.6g)", color.x, color.y, color.z, alpha);
}

/* Godot saves its settings files anew when it opens a project. From then on they are its own, and
 * are left as they are, even with `force`. */
static tb_status add_settings(exporter *from, const char *name, tb_buffer *text) {
    job *work = from->work;
    const char *path = tb_path_join(&work->arena, from->settings->output, name);
    bool is_ours = !path || tb_file_stat(path).kind == TB_MISSING;
    tb_status status = is_ours ? TB_OK : job_is_own_output(work, path, work->kind, &is_ours);
    status = status == TB_OK && is_ours ? export_add_buffer(from, name, text) : status;
    tb_buffer_free(text);
    return status;
}

static tb_status add_texture(exporter *from, const look_texture *picture) {
    tb_arena *arena = &from->work->arena;
    TB_TRY(export_add(from, tb_arena_format(arena, "character/textures/%s.png", picture->name),
                      picture->png));
    tb_buffer text = {0};
    tb_buffer_print(&text,
                    "[remap]\n\nimporter=\"texture\"\n\n[params]\n\n"
                    "compress/mode=0\n"
                    "mipmaps/generate=%s\n"
                    "roughness/mode=1\n"
                    "process/fix_alpha_border=false\n"
                    "detect_3d/compress_to=0\n",
                    picture->has_mipmaps ? "true" : "false");
    return add_settings(
        from, tb_arena_format(arena, "character/textures/%s.png.import", picture->name), &text);
}

static tb_status add_model(const look *self) {
    tb_buffer bytes = {0};
    tb_status status = look_encode_model(self, false, NULL, &bytes);
    status =
        status == TB_OK ? export_add_buffer(self->from, "character/model.glb", &bytes) : status;
    tb_buffer_free(&bytes);
    TB_TRY(status);
    tb_buffer_print(&bytes, "%s", model_settings);
    return add_settings(self->from, "character/model.glb.import", &bytes);
}

/* PNG is as lossless as Godot's WebP, and many times quicker to import. */
static tb_status add_project(exporter *from) {
    const tb_render_options *render = &from->shown.render;
    tb_buffer text = {0};
    tb_buffer_print(&text,
                    "config_version=5\n\n"
                    "[application]\n\n"
                    "config/name=\"toonbake preview\"\n"
                    "run/main_scene=\"res://preview.tscn\"\n\n"
                    "[display]\n\n"
                    "window/size/viewport_width=%d\n"
                    "window/size/viewport_height=%d\n\n"
                    "[rendering]\n\n"
                    "anti_aliasing/quality/msaa_3d=%d\n"
                    "textures/lossless_compression/force_png=true\n",
                    render->width, render->height, render->aliased ? 0 : 2);
    return add_settings(from, "project.godot", &text);
}

tb_status export_godot(exporter *from) {
    look self;
    TB_TRY(look_open(from, &self));
    TB_TRY(add_model(&self));
    for (size_t i = 0; i < self.texture_count; i++) {
        TB_TRY(add_texture(from, &self.textures[i]));
    }
    TB_TRY(export_add(from, "character/character.gd", look_text(godot_character_gd)));
    TB_TRY(godot_add_materials(&self));
    TB_TRY(godot_add_scenes(&self));
    from->next = "Open its project.godot, or copy its character folder into your own project and "
                 "drag character.tscn into a scene.";
    return add_project(from);
}
