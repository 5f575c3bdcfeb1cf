/* character.tscn, which hands the model its materials, and preview.tscn, which shows it. */
#include "jobs/export/godot.h"
#include "jobs/export/look_view.h"
#include "jobs/export/names.h"

static void print_number(tb_buffer *text, const char *property, float number) {
    tb_buffer_print(text, "%s = ", property);
    godot_print_numbers(text, &number, 1);
    tb_buffer_print(text, "\n");
}

/* Godot lists a basis by rows. */
static void print_transform(tb_buffer *text, const char *property, tb_affine m) {
    const float numbers[] = {m.x.x, m.y.x, m.z.x, m.x.y,      m.y.y,      m.z.y,
                             m.x.z, m.y.z, m.z.z, m.origin.x, m.origin.y, m.origin.z};
    tb_buffer_print(text, "%s = Transform3D(", property);
    for (size_t k = 0; k < TB_COUNT(numbers); k++) {
        tb_buffer_print(text, "%.8g%s", numbers[k], k + 1 < TB_COUNT(numbers) ? ", " : ")\n");
    }
}

static void print_entry(tb_buffer *text, const char *key, const void *floats, int count) {
    export_print_quoted(text, key);
    tb_buffer_print(text, ": ");
    godot_print_numbers(text, floats, count);
    tb_buffer_print(text, ",\n");
}

/* The weights that the model was saved with, and then any pose's. */
static void print_shapes(const look *self, const tb_pose *pose, tb_buffer *text) {
    tb_buffer_print(text, "shapes = {\n");
    for (uint32_t i = 0; i < self->model.mesh_count; i++) {
        const tb_mesh *mesh = &self->model.meshes[i];
        for (uint32_t k = 0; k < mesh->shape_count; k++) {
            if (mesh->shapes[k].weight != 0) {
                print_entry(text, mesh->shapes[k].name, &mesh->shapes[k].weight, 1);
            }
        }
    }
    for (size_t i = 0; i < pose->shape_count; i++) {
        print_entry(text, pose->shapes[i].name, &pose->shapes[i].weight, 1);
    }
    tb_buffer_print(text, "}\n");
}

static void print_character(const look *self, tb_buffer *text) {
    const tb_scene *model = &self->model;
    tb_buffer_print(text, "[gd_scene format=3]\n\n"
                          "[ext_resource type=\"Script\" path=\"character.gd\" id=\"script\"]\n"
                          "[ext_resource type=\"PackedScene\" path=\"model.glb\" id=\"model\"]\n");
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (*model->materials[i].name) {
            tb_buffer_print(
                text, "[ext_resource type=\"Material\" path=\"materials/%s.tres\" id=\"%u\"]\n",
                model->materials[i].name, (unsigned)i);
        }
    }
    tb_buffer_print(text, "\n[node name=\"Character\" type=\"Node3D\"]\n"
                          "script = ExtResource(\"script\")\nmaterials = {\n");
    for (uint32_t i = 0; i < model->material_count; i++) {
        if (*model->materials[i].name) {
            export_print_quoted(text, model->materials[i].name);
            tb_buffer_print(text, ": ExtResource(\"%u\"),\n", (unsigned)i);
        }
    }
    tb_buffer_print(text, "}\nhead_bone = ");
    export_print_quoted(text, model->nodes[self->head_node].name);
    tb_buffer_print(text, "\n");
    print_transform(text, "head_place", look_head_on_bone(self));
    print_number(text, "head_radius", self->head.radius);
    print_shapes(self, &(tb_pose){0}, text);
    tb_buffer_print(text, "\n[node name=\"Model\" parent=\".\" instance=ExtResource(\"model\")]\n");
}

static void print_camera(const look_camera *camera, tb_buffer *text) {
    tb_buffer_print(text, "\n[node name=\"Camera\" type=\"Camera3D\" parent=\".\"]\n");
    print_transform(text, "transform", camera->place);
    tb_buffer_print(text, "projection = %d\n", camera->ortho);
    print_number(text, camera->ortho ? "size" : "fov",
                 camera->ortho ? camera->height : camera->fov);
    print_number(text, "near", camera->near_depth);
    print_number(text, "far", camera->far_depth);
}

static void print_sun(const look *self, size_t number, const look_camera *camera, tb_buffer *text) {
    look_sun sun = look_find_sun(self->from, number);
    tb_buffer_print(text, "\n[node name=\"Sun%zu\" type=\"DirectionalLight3D\" parent=\".\"]\n",
                    number + 1);
    print_transform(text, "transform", sun.place);
    print_number(text, "light_energy", sun.energy);
    tb_buffer_print(text, "light_color = ");
    godot_print_color(text, sun.color, 1);
    tb_buffer_print(text, "\n");
    if (sun.casts_shadows) {
        tb_buffer_print(text, "shadow_enabled = true\nshadow_bias = 0.03\n"
                              "shadow_normal_bias = 4.0\ndirectional_shadow_mode = 0\n"
                              "directional_shadow_fade_start = 1.0\n"
                              "directional_shadow_pancake_size = 0.0\n");
        print_number(text, "directional_shadow_max_distance", camera->figure_to);
    }
}

static void print_preview(const look *self, tb_buffer *text) {
    const preview *shown = &self->from->shown;
    tb_buffer_print(text, "[gd_scene format=3]\n\n[ext_resource type=\"PackedScene\" "
                          "path=\"character/character.tscn\" id=\"character\"]\n\n"
                          "[sub_resource type=\"Environment\" id=\"world\"]\n"
                          "ambient_light_source = 1\n");
    if (shown->render.background.w > 0) {
        tb_buffer_print(text, "background_mode = 1\nbackground_color = ");
        godot_print_color(text, tb_xyz(shown->render.background), 1);
        tb_buffer_print(text, "\n");
    }
    tb_buffer_print(text,
                    "\n[node name=\"Preview\" type=\"Node3D\"]\n\n"
                    "[node name=\"World\" type=\"WorldEnvironment\" parent=\".\"]\n"
                    "environment = SubResource(\"world\")\n\n"
                    "[node name=\"Character\" parent=\".\" instance=ExtResource(\"character\")]\n"
                    "turns = {\n");
    for (size_t i = 0; i < shown->pose.bone_count; i++) {
        const tb_bone_turn *turn = &shown->pose.bones[i];
        print_entry(text, look_bone_name(self, turn->name), &turn->degrees, 3);
    }
    tb_buffer_print(text, "}\n");
    print_shapes(self, &shown->pose, text);
    look_camera camera = look_find_camera(self->from);
    print_camera(&camera, text);
    for (size_t i = 0; i <= shown->render.light_count; i++) {
        print_sun(self, i, &camera, text);
    }
}

tb_status godot_add_scenes(const look *self) {
    tb_buffer text = {0};
    print_character(self, &text);
    TB_TRY(export_add_buffer(self->from, "character/character.tscn", &text));
    print_preview(self, &text);
    return export_add_buffer(self->from, "preview.tscn", &text);
}
