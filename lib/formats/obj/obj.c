/* The OBJ format's row. */
#include "formats/obj/document.h"

static tb_status read_obj(tb_model *model, tb_log *log) {
    tb_obj *obj = TB_NEW(&model->arena, tb_obj, 1);
    if (!obj) {
        return tb_out_of_memory(log);
    }
    tb_span text = tb_skip_bom(model->bytes);
    *obj = (tb_obj){model, text, tb_obj_newline(text)};
    model->document = obj;
    model->scene.v_up = true;
    if (tb_starts_with(text, "\xFF\xFE") || tb_starts_with(text, "\xFE\xFF")) {
        return tb_fail(log, TB_BAD_INPUT, "the text is UTF-16; save it as UTF-8");
    }
    if (tb_obj_is_binary(text)) {
        return tb_fail(log, TB_BAD_INPUT,
                       "this is not an OBJ model, which is UTF-8 text; check its type and its "
                       "extension");
    }
    TB_TRY(tb_obj_parse(obj, log));
    TB_TRY(tb_obj_assemble(obj, log));
    return tb_obj_read_materials(obj, log);
}

static tb_status patch_obj(tb_model *model, const tb_edit *edits, size_t edit_count,
                           const char *path, tb_model_files *files, tb_log *log) {
    const tb_mesh_edits *sorted = tb_model_sort_edits(model, edits, edit_count);
    if (!sorted) {
        return tb_out_of_memory(log);
    }
    return tb_path_has_extension(path, "glb")
               ? tb_obj_to_glb(model->document, sorted, path, files, log)
               : tb_obj_patch_text(model->document, sorted, path, files, log);
}

static void release_obj(tb_model *model) {
    tb_obj *obj = model->document;
    if (!obj) {
        return;
    }
    for (size_t i = 0; i < obj->chunk_count; i++) {
        tb_buffer_free(&obj->chunks[i].statements);
        tb_buffer_free(&obj->chunks[i].face_ends);
        for (int list = 0; list < OBJ_LISTS; list++) {
            tb_buffer_free(&obj->chunks[i].indices[list]);
        }
    }
    json_decref(obj->material_numbers);
}

const tb_model_format tb_obj_format = {
    .extensions = {"obj"},
    .traits = {.name = "OBJ",
               .slots = 1U << TB_NORMAL | 1U << TB_COLOR,
               .uv_width = 2,
               .color_width = 3},
    .read = read_obj,
    .patch = patch_obj,
    .release = release_obj,
};
