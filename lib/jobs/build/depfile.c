/* Make and Ninja agree on how to spell only some names. Make reads ";" as the start of a recipe and
 * "=" as an assignment, and Ninja cuts a name at "'" or "&", with no escape that the other accepts.
 * So a source with such a name is listed as a link to it, which both follow. */
#include "jobs/build/depfile.h"

#include "base/fingerprint.h"
#include "base/host_files.h"
#include "base/system.h"
#include "jobs/job_output.h"

#include <inttypes.h>
#include <string.h>

#define PLAIN_MARKS "0123456789+,/_.-@!{} #$:" /* the last four once they are escaped */

typedef struct rule {
    const build_plan *plan;
    tb_arena *arena;
    json_t *sources; /* sets of paths */
    json_t *targets;
    json_t *written_folders;
} rule;

static bool is_plain(const char *path) {
    for (const char *at = path; *at; at++) {
        if (!tb_is_letter(*at) && (*at & 0x80) == 0 && !strchr(PLAIN_MARKS, *at)) {
            return false;
        }
    }
    return *path && !strstr(path, ": ") && !strchr(": ", path[strlen(path) - 1]);
}

static bool is_drive_colon(const char *path, const char *at) {
    return at == path + 1 && tb_path_is_absolute(path);
}

static void print_name(const char *path, tb_buffer *text) {
    for (const char *at = path; *at; at++) {
        const char *escape = "";
        if (*at == '$') {
            escape = "$";
        } else if (strchr(" #%*?[", *at) || (*at == ':' && !is_drive_colon(path, at))) {
            escape = "\\";
        }
        tb_buffer_print(text, "%s%c", escape, *at);
    }
}

/* A name that stands for `path`. Where no link can be made, as on Windows, nothing has that name,
 * so the build runs every time and decides for itself. */
static const char *stand_in(const rule *self, const char *path, const char *depfile) {
    const char *records = tb_path_join(self->arena, self->plan->folder, LEDGER_FOLDER);
    const char *target = tb_path_resolve(self->arena, path);
    const char *beside = tb_path_folder(self->arena, depfile);
    if (!records || !target || !beside) {
        return NULL;
    }
    const char *folder = is_plain(records) ? records : is_plain(beside) ? beside : ".";
    const char *link = tb_arena_format(self->arena, "%s/.toonbake-link-%016" PRIx64, folder,
                                       tb_fingerprint(0, target, strlen(target)));
    if (link && !tb_host_has_files()) {
        tb_system_link(target, link);
    }
    return link;
}

static void add(json_t *set, const char *path) {
    if (path) {
        json_object_set_new_nocheck(set, path, json_true());
    }
}

/* A file that was looked for in vain shows its arrival in the time of its folder. */
static void add_folder_of_missing(const rule *self, const char *path) {
    const char *folder = tb_path_folder(self->arena, path);
    while (folder && strcmp(folder, path) != 0 && tb_file_stat(folder).kind == TB_MISSING) {
        path = folder;
        folder = tb_path_folder(self->arena, path);
    }
    const char *resolved = tb_path_resolve(self->arena, folder);
    if (resolved && !json_object_get(self->written_folders, resolved)) {
        add(self->sources, folder);
    }
}

static void gather(const rule *self, json_t *files, json_t *paths) {
    const char *key = NULL;
    json_t *contents = NULL;
    json_object_foreach(files, key, contents) {
        const char *path = tb_path_join(self->arena, self->plan->folder, key);
        if (path && strcmp(json_string_value(contents), DIGEST_OF_NOTHING) == 0) {
            add_folder_of_missing(self, path);
        } else {
            add(paths, path);
        }
    }
}

static tb_status print_targets(const rule *self, tb_buffer *text) {
    const char *path = NULL;
    json_t *unused = NULL;
    json_object_foreach(self->targets, path, unused) {
        if (strpbrk(path, ";=|\\\t\r\n")) {
            return tb_fail(&self->plan->work->log, TB_BAD_INPUT,
                           "%s: a depfile cannot have a target with this name; give it a `stamp` "
                           "with a plain one",
                           path);
        }
        tb_buffer_print(text, "%s", text->size > 0 ? " " : "");
        print_name(path, text);
        json_object_del(self->sources, path);
    }
    tb_buffer_print(text, ":");
    return TB_OK;
}

/* Each source also gets an empty rule, or Make would stop once it is deleted. */
static void print_sources(const rule *self, const char *depfile, tb_buffer *text) {
    tb_buffer empty_rules = {0};
    const char *path = NULL;
    json_t *unused = NULL;
    json_object_foreach(self->sources, path, unused) {
        const char *name = is_plain(path) ? path : stand_in(self, path, depfile);
        text->failed |= !name;
        if (name) {
            tb_buffer_print(text, " \\\n  ");
            print_name(name, text);
            print_name(name, &empty_rules);
            tb_buffer_print(&empty_rules, ":\n");
        }
    }
    text->failed |= empty_rules.failed;
    tb_buffer_print(text, "\n%s", tb_buffer_text(&empty_rules));
    tb_buffer_free(&empty_rules);
}

/* Writing in a folder moves its time, so depending on one that holds a target would never rest. */
static void note_written_folders(const rule *self, const char *depfile) {
    add(self->written_folders, tb_path_resolve(self->arena, tb_path_folder(self->arena, depfile)));
    const char *path = NULL;
    json_t *unused = NULL;
    json_object_foreach(self->targets, path, unused) {
        add(self->written_folders, tb_path_resolve(self->arena, tb_path_folder(self->arena, path)));
    }
}

tb_status depfile_write(const build_run *run, json_t *planned, const char *path,
                        const char *stamp) {
    job *work = run->plan->work;
    rule self = {run->plan, &work->arena, json_object(), json_object(), json_object()};
    const char *read = NULL;
    json_t *unused = NULL;
    json_object_foreach(planned, read, unused) {
        add(self.sources, tb_file_stat(read).kind == TB_MISSING ? NULL : read);
    }
    add(self.targets, stamp);
    for (size_t i = 0; i < run->plan->step_count; i++) {
        gather(&self, run->steps[i].outputs, stamp ? self.sources : self.targets);
    }
    note_written_folders(&self, path);
    for (size_t i = 0; i < run->plan->step_count; i++) {
        gather(&self, run->steps[i].inputs, self.sources);
    }
    tb_buffer text = {0};
    tb_status status = print_targets(&self, &text);
    if (status == TB_OK) {
        print_sources(&self, path, &text);
        status = text.failed ? tb_out_of_memory(&work->log)
                             : job_write(work, path, tb_buffer_span(&text));
    }
    tb_buffer_free(&text);
    json_decref(self.sources);
    json_decref(self.targets);
    json_decref(self.written_folders);
    return status;
}
