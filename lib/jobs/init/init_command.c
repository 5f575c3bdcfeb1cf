#include "jobs/command.h"
#include "jobs/init/init.h"

typedef struct settings {
    const char *folder;
    const char *from;
    model_choice corrections;
} settings;

static const option options[] = {
    {"folder", OPTION_OUTPUT, offsetof(settings, folder), "FOLDER", "Where to write the project",
     .positional = true, .required = true},
    {"from", OPTION_INPUT, offsetof(settings, from), "CHARACTER",
     "Your model, or a folder that holds it", "a sample character"},
    {"corrections", OPTION_INCLUDE, offsetof(settings, corrections),
     .members = model_override_options},
    {0},
};

tb_status init_new_path(job *work, const char *folder, const char *name, const char **path) {
    *path = tb_path_join(&work->arena, folder, name);
    if (!*path) {
        return tb_out_of_memory(&work->log);
    }
    if (job_stat(work, *path).kind != TB_MISSING) {
        return tb_fail(&work->log, TB_BAD_INPUT, "%s is there already; name a new folder", *path);
    }
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    if (chosen->from) {
        return init_from_corrected(work, chosen->folder, chosen->from, &chosen->corrections);
    }
    option_rows corrections;
    options_flatten(model_override_options, &corrections);
    for (size_t i = 0; i < corrections.count; i++) {
        if (job_given(work, corrections.rows[i].name)) {
            return tb_fail(&work->log, TB_BAD_USAGE,
                           "`%s` corrects your own character; name it with `from`",
                           corrections.rows[i].name);
        }
    }
    return init_sample(work, chosen->folder);
}

const command init_command = {
    .name = "init",
    .summary = "Write a working project, for your character or for a sample",
    .details = "With `from`, the project is a toonbake.json that bakes, renders and checks that "
               "character, whose own files stay as they are. Corrections such as `assign` are "
               "written into each step. Without `from`, the project has a sample "
               "character too, with its masks, textures and ramp spec.",
    .example = "init try/project",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
