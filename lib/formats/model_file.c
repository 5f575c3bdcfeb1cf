#include "formats/model_file.h"

#include "base/bytes.h"
#include "base/kernel.h"
#include "formats/model_format.h"
#include "formats/seal.h"

#include <string.h>

static const tb_model_format *format_for(const char *path) {
    const tb_model_format *const formats[] = {&tb_gltf_format, &tb_fbx_format, &tb_obj_format,
                                              &tb_pmx_format};
    for (size_t i = 0; i < TB_COUNT(formats); i++) {
        for (size_t k = 0; formats[i]->extensions[k]; k++) {
            if (tb_path_has_extension(path, formats[i]->extensions[k])) {
                return formats[i];
            }
        }
    }
    return NULL;
}

bool tb_is_model_path(const char *path) {
    return format_for(path) != NULL;
}

TB_KERNEL static uint32_t largest_index(const uint32_t *indices, size_t count) {
    uint32_t largest = 0;
#pragma omp simd reduction(max : largest)
    for (size_t i = 0; i < count; i++) {
        largest = indices[i] > largest ? indices[i] : largest;
    }
    return largest;
}

uint32_t tb_largest_index(const uint32_t *indices, size_t count) {
    return largest_index(indices, count);
}

tb_status tb_model_read_file(tb_model *model, const char *path, tb_span *bytes, tb_log *log) {
    const tb_model_options *options = &model->options;
    return options->read ? options->read(options->context, path, &model->arena, bytes, log)
                         : tb_file_read(path, &model->arena, bytes, log);
}

static tb_status parse(tb_model *model, tb_log *log) {
    if (!model->format) {
        return tb_fail(log, TB_BAD_INPUT,
                       "this is not a model; use .fbx, .glb, .gltf, .vrm, .pmx or .obj");
    }
    if (model->bytes.size == 0) {
        return tb_fail(log, TB_BAD_INPUT, "the file is empty; export the model again");
    }
    if (tb_starts_with(model->bytes, "version https://git-lfs")) {
        return tb_fail(log, TB_BAD_INPUT, "this is a Git LFS pointer; run git lfs pull");
    }
    model->traits = &model->format->traits;
    tb_status status = model->format->read(model, log);
    TB_TRY(model->out_of_memory ? tb_out_of_memory(log) : status);
    return tb_scene_update(&model->scene, log);
}

tb_status tb_model_read(const char *path, const tb_model_options *options, tb_model *model,
                        tb_log *log) {
    *model = (tb_model){.scene = tb_scene_defaults(),
                        .options = options ? *options : (tb_model_options){0},
                        .format = format_for(path)};
    model->path = tb_arena_text(&model->arena, path, strlen(path));
    if (!model->path) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_model_read_file(model, path, &model->bytes, log));
    return tb_blame(log, parse(model, log), path);
}

void tb_model_free(tb_model *model) {
    if (model->format && model->format->release) {
        model->format->release(model);
    }
    tb_arena_free(&model->arena);
    *model = (tb_model){0};
}

tb_status tb_model_output_traits(const tb_model *model, const char *path,
                                 const tb_model_traits **traits, tb_log *log) {
    const tb_model_format *wanted = format_for(path);
    bool new_glb = model->format == &tb_obj_format && tb_path_has_extension(path, "glb");
    if (wanted != model->format && !new_glb) {
        return tb_fail(log, TB_BAD_USAGE,
                       "%s: an output keeps its input's format, so that nothing is lost; end the "
                       "name in .%s",
                       path, tb_path_extension(model->path));
    }
    *traits = &wanted->traits;
    return TB_OK;
}

tb_status tb_model_patch(tb_model *model, const tb_edit *edits, size_t edit_count, const char *path,
                         tb_model_files *files, tb_log *log) {
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(model, path, &traits, log));
    tb_status status = model->format->patch(model, edits, edit_count, path, files, log);
    return tb_blame(log, model->out_of_memory ? tb_out_of_memory(log) : status, model->path);
}

tb_status tb_model_add_file(tb_model *model, const char *path, tb_buffer *pieces,
                            tb_model_files *files, tb_log *log) {
    tb_buffer list = *pieces;
    *pieces = (tb_buffer){0};
    const tb_span *kept = tb_arena_adopt(&model->arena, list.data);
    bool full = (files->count & (files->count - 1)) == 0; /* the room is a power of two */
    tb_output *outputs =
        full ? TB_NEW(&model->arena, tb_output, 2 * files->count + 1) : files->outputs;
    if (!path || list.failed || (list.size > 0 && !kept) || !outputs) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; full && i < files->count; i++) {
        outputs[i] = files->outputs[i];
    }
    files->outputs = outputs;
    outputs[files->count++] = (tb_output){path, kept, list.size / sizeof *kept};
    return TB_OK;
}

const char *tb_model_seal(tb_model *model, const tb_model_files *files) {
    if (!files->kind) {
        return "";
    }
    tb_buffer text = {0};
    tb_buffer_print(&text, TB_SEAL_MARK "%s" TB_SEAL_BLANK, files->kind);
    for (size_t i = 0; i < files->count; i++) {
        tb_buffer_print(&text, "%s", tb_seal_entry_of(&files->outputs[i]).text);
    }
    const char *seal = tb_buffer_into_text(&text, &model->arena);
    return seal;
}

const tb_mesh_edits *tb_model_sort_edits(tb_model *model, const tb_edit *edits, size_t edit_count) {
    tb_mesh_edits *sorted = TB_NEW(&model->arena, tb_mesh_edits, model->scene.mesh_count);
    for (size_t i = 0; sorted && i < edit_count; i++) {
        sorted[edits[i].mesh].slots[edits[i].slot] = &edits[i];
        sorted[edits[i].mesh].any = true;
    }
    return sorted;
}
