#include "jobs/outline/destinations.h"

#include "jobs/picture_kinds.h"

static tb_status check_output(job *self, size_t input_count, const char *output, bool to_texture,
                              bool *folder) {
    tb_log *log = &self->log;
    if (!output) {
        if (to_texture) {
            return tb_fail(log, TB_BAD_USAGE, "a texture needs a name: add -o outline.png");
        }
        return self->in_place ? TB_OK
                              : tb_fail(log, TB_BAD_USAGE,
                                        "`output` is missing; add -o MESH, or `in-place` to "
                                        "replace the input");
    }
    bool file = tb_is_model_path(output) || picture_is_writable(output);
    *folder = !tb_path_name(output)[0] || tb_file_stat(output).kind == TB_FOLDER ||
              (input_count > 1 && !file);
    if (input_count > 1 && !*folder) {
        return tb_fail(log, TB_BAD_USAGE, "%s: %zu inputs need a folder as their output", output,
                       input_count);
    }
    if (!*folder && to_texture && !picture_is_lossless(output)) {
        return tb_fail(log, TB_BAD_USAGE,
                       "%s: a bake needs a lossless image; end the name in .png, .tga "
                       "or .exr",
                       output);
    }
    if (!*folder && !to_texture && picture_is_writable(output)) {
        return tb_fail(
            log, TB_BAD_USAGE,
            "%s: to write an image, add `store` texture, or `width` auto for a width texture",
            output);
    }
    return TB_OK;
}

static tb_status check_clashes(job *self, const tb_strings *inputs, const tb_strings *outputs) {
    tb_file_info *files = TB_NEW(&self->arena, tb_file_info, inputs->count);
    if (!files) {
        return tb_out_of_memory(&self->log);
    }
    for (size_t i = 0; i < inputs->count; i++) {
        files[i] = job_stat(self, inputs->items[i]);
    }
    for (size_t i = 0; i < outputs->count; i++) {
        tb_file_info target = tb_file_stat(outputs->items[i]);
        for (size_t k = 0; k < outputs->count; k++) {
            /* Letter case counts for nothing on Windows and macOS. */
            bool twice = outputs->items[i] != inputs->items[i] &&
                         tb_equal_ignoring_case(outputs->items[i], outputs->items[k]);
            if (k != i && (twice || tb_file_same(&target, &files[k]))) {
                return tb_fail(&self->log, TB_BAD_USAGE,
                               "%s: both %s and %s would be this file; bake them one at a time",
                               outputs->items[i], inputs->items[i], inputs->items[k]);
            }
        }
    }
    return TB_OK;
}

tb_status outline_destinations(job *self, const tb_strings *inputs, const char *output,
                               bool to_texture, tb_strings *outputs) {
    tb_arena *arena = &self->arena;
    bool folder = false;
    TB_TRY(check_output(self, inputs->count, output, to_texture, &folder));
    for (size_t i = 0; i < inputs->count; i++) {
        const char *path = output ? output : inputs->items[i];
        if (folder) {
            const char *name = tb_path_name(inputs->items[i]);
            const char *stem = tb_path_stem(arena, name);
            name = to_texture && stem ? tb_arena_format(arena, "%s_outline.png", stem) : name;
            path = stem ? tb_path_join(arena, output, name) : NULL;
        }
        if (!tb_strings_add(outputs, arena, path)) {
            return tb_out_of_memory(&self->log);
        }
    }
    return check_clashes(self, inputs, outputs);
}
