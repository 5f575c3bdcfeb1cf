/* Writes a model again through the library, so that tests can judge the formats without a baker.
 *
 *   rewrite_model IN OUT copy            no edits
 *   rewrite_model IN OUT encode          a new GLB of the scene
 *   rewrite_model IN OUT SLOT [PERIOD [RUN]]
 *
 * The last gives face f of each mesh, or of its run RUN alone, the value (c, s, 0, 1) in that slot,
 * where c and s are the cosine and sine of f mod PERIOD quarter radians. */
#include "conventions/tag.h"
#include "model_program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int number(int count, char **words, int index, int otherwise) {
    return index < count ? (int)strtol(words[index], NULL, 10) : otherwise;
}

static bool make_edit(tb_model *model, int width, int period, int only, tb_edit *edit) {
    const tb_mesh *mesh = &model->scene.meshes[edit->mesh];
    float *values = TB_NEW(&model->arena, float, (size_t)width * mesh->corner_count);
    bool *runs = TB_NEW(&model->arena, bool, mesh->run_count);
    if (!values || !runs) {
        return false;
    }
    for (uint32_t run = 0; run < mesh->run_count; run++) {
        runs[run] = (int)run == only;
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        float angle = (float)(face % period) / 4;
        const float value[4] = {cosf(angle), sinf(angle), 0, 1};
        for (size_t c = tb_face_start(mesh, face); c < tb_face_start(mesh, face + 1); c++) {
            memcpy(values + c * width, value, width * sizeof *values);
        }
    }
    edit->attribute = (tb_attribute){values, mesh->corner_count, width};
    edit->runs = only < 0 ? NULL : runs;
    return tb_tag_set(&edit->attribute.tag, "test", "%d", period);
}

static tb_status patch(tb_model *model, int count, char **words, tb_log *log) {
    const tb_model_traits *traits = NULL;
    TB_TRY(tb_model_output_traits(model, words[2], &traits, log));
    int slot = number(count, words, 3, 0);
    int width = slot > TB_UV0 ? traits->uv_width : slot == TB_UV0 ? 2 : slot == TB_NORMAL ? 3 : 4;
    tb_edit *edits = TB_NEW(&model->arena, tb_edit, model->scene.mesh_count);
    size_t edit_count = 0;
    for (uint32_t i = 0; i < model->scene.mesh_count && strcmp(words[3], "copy") != 0; i++) {
        tb_edit edit = {i, (tb_slot)slot};
        if (!edits || !make_edit(model, width, number(count, words, 4, 1),
                                 number(count, words, 5, -1), &edit)) {
            return tb_out_of_memory(log);
        }
        edits[edit_count++] = edit;
    }
    tb_model_files files = {0};
    TB_TRY(tb_model_patch(model, edits, edit_count, words[2], &files, log));
    return tb_file_write_all(files.outputs, files.count, log);
}

static tb_status encode(const tb_scene *scene, const char *path, tb_log *log) {
    tb_buffer file = {0};
    tb_status status = tb_scene_encode_glb(scene, &file, log);
    if (status == TB_OK) {
        status = tb_file_write(path, tb_buffer_span(&file), log);
    }
    tb_buffer_free(&file);
    return status;
}

static tb_status rewrite(tb_model *model, int count, char **words, tb_log *log) {
    return strcmp(words[3], "encode") == 0 ? encode(&model->scene, words[2], log)
                                           : patch(model, count, words, log);
}

int main(int count, char **words) {
    return run_on_model(count, words, 4, rewrite);
}
