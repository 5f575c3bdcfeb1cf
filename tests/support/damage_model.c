/* Reads and patches a model cut off at every length, and with each byte changed in turn, to show
 * that damage crashes nothing. Prints the shortest length that was accepted. */
#include "formats/model_file.h"
#include "mesh/surface.h"

#include <stdio.h>
#include <string.h>

/* A copy of just the right size, so that a sanitizer sees a read past its end. */
static tb_status read_copy(void *context, const char *path, tb_arena *arena, tb_span *bytes,
                           tb_log *log) {
    (void)path;
    const tb_span *source = context;
    *bytes = (tb_span){(uint8_t *)tb_arena_text(arena, source->data, source->size), source->size};
    return bytes->data ? TB_OK : tb_out_of_memory(log);
}

static tb_status use(tb_model *model, tb_log *log) {
    const tb_scene *scene = &model->scene;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        tb_posed_mesh posed;
        if (scene->nodes[i].mesh >= 0) {
            TB_TRY(tb_node_pose(scene, &scene->nodes[i], &model->arena, &posed, log));
        }
    }
    tb_edit edits[TB_SLOT_COUNT];
    size_t count = 0;
    for (tb_slot slot = 0; scene->mesh_count > 0 && slot < TB_SLOT_COUNT; slot++) {
        if (scene->meshes[0].attributes[slot].values) {
            edits[count++] = (tb_edit){0, slot, scene->meshes[0].attributes[slot]};
        }
    }
    tb_model_files files = {0};
    return tb_model_patch(model, edits, count, model->path, &files, log);
}

static bool accepts(const char *path, tb_span bytes) {
    tb_model_options options = {.read = read_copy, .context = &bytes};
    tb_model model;
    bool accepted =
        tb_model_read(path, &options, &model, NULL) == TB_OK && use(&model, NULL) == TB_OK;
    tb_model_free(&model);
    return accepted;
}

int main(int count, char **words) {
    tb_arena arena = {0};
    tb_span whole = {0};
    if (count < 2 || tb_file_read(words[1], &arena, &whole, NULL) != TB_OK) {
        return TB_BAD_USAGE;
    }
    uint8_t *bytes = (uint8_t *)tb_arena_text(&arena, whole.data, whole.size);
    size_t shortest = whole.size + 1;
    for (size_t size = whole.size + 1; bytes && size-- > 0;) {
        shortest = accepts(words[1], (tb_span){bytes, size}) ? size : shortest;
    }
    for (size_t at = 0; bytes && at < whole.size; at++) {
        static const uint8_t flips[] = {0x01, 0x08, 0x50, 0xFF};
        bytes[at] ^= flips[(at + at / 4) % TB_COUNT(flips)];
        accepts(words[1], (tb_span){bytes, whole.size});
        bytes[at] = whole.data[at];
    }
    printf("%zu\n", shortest);
    tb_arena_free(&arena);
    return 0;
}
