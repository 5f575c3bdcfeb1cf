/* An OBJ with its edits as a new GLB, which can hold a value for each corner. */
#include "base/session.h"
#include "conventions/vertex_channels.h"
#include "formats/image/image_file.h"
#include "formats/obj/document.h"
#include "formats/references.h"

/* glTF knows only PNG and JPEG, so others are converted. One that cannot be gives no bytes. */
static tb_status embed(tb_model *model, tb_picture *picture, tb_log *log) {
    tb_span bytes = {0};
    TB_TRY(tb_model_read_file(model, picture->path, &bytes, log));
    if (tb_starts_with(bytes, "\x89PNG") || tb_starts_with(bytes, "\xFF\xD8\xFF")) {
        picture->bytes = bytes;
        return TB_OK;
    }
    tb_image image = {0};
    tb_buffer png = {0};
    tb_log attempt = {0};
    bool converted = tb_image_decode(bytes, &image, &attempt) == TB_OK &&
                     tb_image_format_depth(TB_PNG, image.depth) == image.depth &&
                     tb_image_encode(&image, TB_PNG, &png, &attempt) == TB_OK;
    tb_image_free(&image);
    const uint8_t *kept = tb_arena_adopt(&model->arena, png.data);
    if (attempt.out_of_memory || (converted && !kept)) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_carry_on(log));
    picture->bytes = (tb_span){kept, converted ? png.size : 0};
    return TB_OK;
}

/* Embeds those in the character's root, refers to the others, and leaves out the missing. */
static tb_status gather_pictures(tb_model *model, tb_log *log) {
    tb_scene *scene = &model->scene;
    const char *folder = tb_path_folder(&model->arena, model->path);
    int *numbers = TB_NEW(&model->arena, int, scene->picture_count);
    if (!folder || !numbers) {
        return tb_out_of_memory(log);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < scene->picture_count; i++) {
        tb_picture picture = scene->pictures[i];
        numbers[i] = picture.path ? (int)count : -1;
        if (!picture.path) {
            tb_warn(log, "%s: its texture %s is missing, so the GLB has none in its place",
                    model->path, picture.name);
            continue;
        }
        if (tb_reference_is_in_root(model, picture.path)) {
            TB_TRY(embed(model, &picture, log));
        }
        picture.name = tb_path_relative(&model->arena, folder, picture.path);
        if (!picture.name) {
            return tb_out_of_memory(log);
        }
        scene->pictures[count++] = picture;
    }
    scene->picture_count = count;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        for (int role = 0; role < TB_TEXTURE_ROLE_COUNT; role++) {
            int *picture = &scene->materials[i].textures[role].picture;
            *picture = *picture < 0 ? -1 : numbers[*picture];
        }
    }
    return TB_OK;
}

tb_status tb_obj_to_glb(tb_obj *obj, const tb_mesh_edits *edits, const char *path,
                        tb_model_files *files, tb_log *log) {
    tb_model *model = obj->model;
    if (obj->has_other_shapes) {
        tb_warn(log, "%s: the GLB has its faces, but not its points, lines or curves", model->path);
    }
    for (uint32_t mesh = 0; mesh < model->scene.mesh_count; mesh++) {
        for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
            if (edits[mesh].slots[slot]) {
                TB_TRY(tb_mesh_take_edit(&model->scene.meshes[mesh], edits[mesh].slots[slot],
                                         &model->arena, log));
            }
        }
    }
    TB_TRY(gather_pictures(model, log));
    return tb_gltf_encode(model, &model->scene, path, files, log);
}
