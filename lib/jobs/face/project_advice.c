#include "jobs/face/project_advice.h"

#include "face/face_mesh.h"
#include "jobs/character.h"
#include "jobs/shell_line.h"

#include <string.h>

static const char *copy_path(tb_arena *arena, const char *model, const char *output) {
    const char *stem = tb_path_stem(arena, model);
    const char *extension = tb_path_has_extension(model, "obj") ? "glb" : tb_path_extension(model);
    const char *name = stem ? tb_arena_format(arena, "%s_projected.%s", stem, extension) : NULL;
    const char *folder = tb_path_folder(arena, output);
    return name && folder ? tb_path_join(arena, folder, name) : NULL;
}

/* Whether the options are all as a command line gives them. A host's numbers are not. */
static bool were_typed(const job *work) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(work->given, key, value) {
        if (!json_is_string(value) && !json_is_array(value) && !json_is_true(value)) {
            return false;
        }
    }
    return !work->folder;
}

static bool set_path(json_t *values, const char *key, const char *path) {
    return json_object_set_new(values, key, json_string_nocheck(path)) == 0;
}

/* Each command takes from `values` the options that it has. */
static void print_command(const command *chosen, json_t *values, tb_buffer *lines) {
    json_t *words = shell_words(chosen, values);
    tb_buffer_print(lines, "\n  ");
    shell_line(words, lines);
    lines->failed |= !words;
    json_decref(words);
}

static void print_commands(const job *work, const command *refused, const char *input,
                           const char *copy, tb_buffer *lines) {
    json_t *first = json_copy(work->given);
    json_t *second = json_copy(work->given);
    /* The copy lies away from the files that say what its materials are. */
    bool has_source = job_given(work, "character") || set_path(second, "character", input);
    if (has_source && set_path(first, "output", copy) && set_path(second, "input", copy)) {
        print_command(command_named("face project"), first, lines);
        print_command(refused, second, lines);
    } else {
        lines->failed = true;
    }
    json_decref(first);
    json_decref(second);
}

tb_status project_advice_add(job *work, const command *refused, const char *input,
                             const char *output, tb_status status) {
    tb_log *log = &work->log;
    if (status != TB_BAD_INPUT || !strstr(log->error, FACE_PROJECT_ADVICE) || !were_typed(work)) {
        return status;
    }
    const char *model = NULL;
    TB_TRY(character_find(work, input, &model));
    const char *copy = copy_path(&work->arena, model, output);
    if (!copy) {
        return tb_out_of_memory(log);
    }
    tb_buffer message = {0};
    tb_buffer_print(&message, "%s:", log->error);
    print_commands(work, refused, input, copy, &message);
    bool failed = message.failed;
    if (!failed && message.size < TB_MESSAGE_SIZE) { /* a command that is cut short is no help */
        tb_set_error(log, "%s", tb_buffer_text(&message));
    }
    tb_buffer_free(&message);
    return failed ? tb_out_of_memory(log) : status;
}
