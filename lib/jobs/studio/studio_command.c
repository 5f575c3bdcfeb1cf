/* The library's share of `studio`: its options, and the project that they lead to. The server is in
 * the executable, which runs this first. */
#include "conventions/project.h"
#include "jobs/character.h"
#include "jobs/command.h"
#include "jobs/init/init.h"

#include <string.h>

typedef struct settings {
    const char *input;
    int port;
    bool no_browser;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "PROJECT|CHARACTER",
     "A toonbake.json or its folder, or a model or its folder",
     "the project here, or else a choice in the page", .positional = true},
    {"port", OPTION_INT, offsetof(settings, port), "N", "The port to listen on, at 127.0.0.1",
     "any that is free", .high = UINT16_MAX},
    {"no-browser", OPTION_FLAG, offsetof(settings, no_browser),
     .help = "Print the address, and open no browser"},
    {0},
};

/* Whether `init` made this manifest from the model. */
static bool is_project_of(job *work, const char *manifest, const char *model) {
    json_t *document = NULL;
    tb_arena *arena = &work->arena;
    bool is_read = job_read_json(work, manifest, &document) == TB_OK;
    work->log.error[0] = 0;
    json_t *preview = is_read ? json_object_get(document, "preview") : NULL;
    json_t *source = json_object_get(preview, "character");
    const char *named = json_string_value(source ? source : json_object_get(preview, "input"));
    const char *path = tb_path_join(arena, tb_path_folder(arena, manifest), named);
    tb_file_info one = path ? job_stat(work, path) : (tb_file_info){0};
    tb_file_info other = job_stat(work, model);
    return tb_file_same(&one, &other);
}

/* NAME-toonbake in the working folder: the one from last time, or a new one. */
static tb_status project_for_character(job *work, const char *input, const char **manifest) {
    tb_arena *arena = &work->arena;
    const char *model = NULL;
    TB_TRY(character_find(work, input, &model));
    const char *stem = tb_path_stem(arena, model);
    const char *folder = stem ? tb_arena_format(arena, "%s-toonbake", stem) : NULL;
    for (int number = 2; (*manifest = tb_path_join(arena, folder, TB_MANIFEST_NAME)); number++) {
        if (job_stat(work, folder).kind == TB_MISSING) {
            work->kind = "init";
            return init_from_character(work, folder, model);
        }
        if (is_project_of(work, *manifest, model)) {
            return TB_OK;
        }
        folder = tb_arena_format(arena, "%s-toonbake-%d", stem, number);
    }
    return tb_out_of_memory(&work->log);
}

static tb_status find_project(job *work, const char *input, const char **manifest) {
    const char *start = input ? input : ".";
    tb_file_kind kind = job_stat(work, start).kind;
    if (kind == TB_MISSING) {
        return tb_fail(&work->log, TB_IO_ERROR, "%s: no such file or folder; check the path",
                       start);
    }
    *manifest = kind == TB_FOLDER ? tb_path_join(&work->arena, start, TB_MANIFEST_NAME) : start;
    if (!*manifest) {
        return tb_out_of_memory(&work->log);
    }
    if (tb_path_has_extension(*manifest, "json") && job_stat(work, *manifest).kind != TB_MISSING) {
        return TB_OK;
    }
    *manifest = NULL;
    return input ? project_for_character(work, input, manifest) : TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    const char *manifest = NULL;
    TB_TRY(find_project(work, chosen->input, &manifest));
    job_set(work, "manifest", manifest ? job_json_text(manifest) : json_null());
    job_set(work, "port", json_integer(chosen->port));
    job_set(work, "browser", json_boolean(!chosen->no_browser));
    return TB_OK;
}

const command studio_command = {
    .name = "studio",
    .summary = "Shade a character by hand and eye, in the browser",
    .details = "It opens a project, or makes NAME-toonbake here for a character, and serves a page "
               "to this computer alone until Ctrl+C. Every edit is saved at once in the project's "
               "own files.",
    .example = "studio toonbake.json",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
