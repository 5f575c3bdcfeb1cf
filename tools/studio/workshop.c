#include "workshop.h"

#include <toonbake/commands.h>

#include <ctype.h>
#include <string.h>

#define CACHE_SIZE ((size_t)1 << 30) /* holds a character with a dozen 4K textures */
#define MOST_NAME_BYTES 100
#define FLOAT_DIGITS 7
#define UPLOAD "upload/"
#define SPARING "spare-sources"

static void keep_message(void *user, tb_message_kind kind, const char *text) {
    workshop *self = user;
    if (kind == TB_MESSAGE_ANSWER || kind == TB_MESSAGE_NOTE) {
        tb_buffer_print(kind == TB_MESSAGE_ANSWER ? &self->answer : &self->notes, "%s\n", text);
    }
}

bool workshop_start(workshop *self, int threads, bool (*cancelled)(void *user)) {
    *self = (workshop){0};
    tb_host host = {.user = self,
                    .message = keep_message,
                    .cancelled = cancelled,
                    .threads = threads,
                    .cache_size = CACHE_SIZE};
    files_serve(&host);
    self->context = tb_context_create(&host);
    return files_start(&self->files) && self->context;
}

/* NULL past the last. */
static keepsakes *deed_at(const workshop *self, size_t number) {
    return number < self->deeds.size / sizeof(keepsakes) ? (keepsakes *)self->deeds.data + number
                                                         : NULL;
}

void workshop_free(workshop *self) {
    tb_context_destroy(self->context);
    files_free(&self->files);
    tb_buffer_free(&self->answer);
    tb_buffer_free(&self->notes);
    for (size_t i = 0; deed_at(self, i); i++) {
        tb_arena_free(&deed_at(self, i)->arena);
    }
    tb_buffer_free(&self->deeds);
}

void workshop_learn(workshop *self) {
    const tb_setting building[] = {{"input", self->files.manifest}, {SPARING, "true"}};
    const tb_setting showing[] = {building[0], {"describe", "true"}};
    self->files.learning = true;
    json_object_clear(self->files.refused);
    tb_run_settings(self->context, "build", building, 2, NULL);
    tb_run_settings(self->context, "preview", showing, 2, NULL);
    self->files.learning = self->files.may_learn = false;
}

static int append_piece(const char *piece, size_t size, void *buffer) {
    tb_buffer_append(buffer, piece, size);
    return 0;
}

/* Takes over `value`. */
static int reply_with(int status, json_t *value, tb_buffer *reply) {
    size_t flags = JSON_COMPACT | JSON_REAL_PRECISION(FLOAT_DIGITS);
    reply->failed |= json_dump_callback(value, append_piece, reply, flags) != 0;
    json_decref(value);
    return reply->failed ? HTTP_FAILED : status;
}

static int refuse(int status, const char *why, tb_buffer *reply) {
    json_t *text = json_string(why);
    text = text ? text : json_string("a file's name is not UTF-8; rename it");
    return reply_with(status, json_pack("{so}", "error", text), reply);
}

static bool is_open(const workshop *self) {
    const char *manifest = self->files.manifest;
    return manifest && (!self->was_begun || tb_file_stat(manifest).kind != TB_MISSING);
}

static int answer_state(workshop *self, tb_buffer *reply) {
    project_files *files = &self->files;
    files_look_for_changes(files);
    json_t *state = json_pack("{sb ss? ss? sI}", "open", is_open(self), "root", files->root,
                              "manifest", files->manifest, "revision", (json_int_t)files->revision);
    return state ? reply_with(HTTP_OK, state, reply)
                 : refuse(HTTP_FAILED, "the project's path is not UTF-8; rename it", reply);
}

/* Reading a project makes the library look around it too, so a denial counts only if it is what
 * the run failed on. */
static const char *denied_path(const workshop *self, const json_t *result) {
    const char *error = json_string_value(json_object_get(result, "error"));
    bool cannot_reach = json_integer_value(json_object_get(result, "status")) == TB_IO_ERROR;
    const char *path = NULL;
    json_t *unused = NULL;
    json_object_foreach(self->files.refused, path, unused) {
        const char *name = strrchr(path, '/'); /* the error may spell its folder another way */
        const char *named = error && name && cannot_reach ? strstr(error, name) : NULL;
        if (named && named[strlen(name)] == ':') {
            return path;
        }
    }
    return NULL;
}

static json_t *run_once(workshop *self, const char *command, const char *options) {
    self->answer.size = self->notes.size = self->files.memory.size = 0;
    self->files.trouble.error[0] = 0;
    self->files.strayed = false;
    json_object_clear(self->files.refused);
    char *text = NULL;
    tb_run(self->context, command, options, &text);
    json_t *result = text ? json_loads(text, 0, NULL) : NULL;
    tb_free(text);
    return result;
}

static int run_command(workshop *self, const char *command, const char *options, tb_buffer *reply) {
    project_files *files = &self->files;
    int64_t revision = files->revision;
    json_t *result = run_once(self, command, options);
    if (json_object_size(files->refused) > 0 && files->may_learn) {
        workshop_learn(self);
        json_decref(result);
        result = run_once(self, command, options);
    }
    const char *denied = denied_path(self, result);
    if (denied && !files->strayed) {
        tb_set_error(&files->trouble,
                     "%s is not among the project's or the character's files; copy it into the "
                     "project's folder",
                     denied);
    }
    if (json_object_get(result, "error") && files->trouble.error[0]) {
        json_object_set_new(result, "error", json_string(files->trouble.error));
        json_object_del(result, "steps"); /* whose own errors know nothing of the cause */
    }
    json_object_set_new(result, "answer", json_string(tb_buffer_text(&self->answer)));
    json_object_set_new(result, "notes", json_string(tb_buffer_text(&self->notes)));
    json_object_set_new(result, "changes", json_integer(files->revision - revision));
    if (files->kept) {
        json_object_set_new(result, "deed", json_integer(files->kept - deed_at(self, 0)));
    }
    int status = reply_with(denied || files->strayed ? HTTP_FORBIDDEN : HTTP_OK, result, reply);
    tb_buffer_append(reply, "", 1);
    tb_buffer_append(reply, files->memory.data, files->memory.size);
    return status;
}

/* Whether a key's letters spell `word`, whatever their case and whatever lies between them. */
static bool has_letters(const char *key, const char *word) {
    for (; *key; key++) {
        if (isalpha((unsigned char)*key) && tolower((unsigned char)*key) != *word++) {
            return false;
        }
    }
    return !*word;
}

/* Only with one of these options does the library replace a file that it did not make. */
static bool may_replace_work(json_t *options) {
    static const char *const risky[] = {"force", "backup", "inplace"};
    bool found = false;
    const char *key = NULL;
    json_t *unused = NULL;
    json_object_foreach(options, key, unused) {
        for (size_t i = 0; i < sizeof risky / sizeof *risky; i++) {
            found = found || has_letters(key, risky[i]);
        }
    }
    return found;
}

/* `build` gets no other options: with `watch` it would never answer. */
static bool is_offered(const char *command, json_t *options) {
    size_t plain = (json_object_get(options, "input") != NULL) +
                   (size_t)(json_object_get(options, "only") != NULL);
    for (int i = 0; tb_command_name(i); i++) {
        if (strcmp(command, tb_command_name(i)) == 0) {
            return strcmp(command, "build") == 0
                       ? plain == json_object_size(options)
                       : strcmp(command, "studio") != 0 && !may_replace_work(options);
        }
    }
    return false;
}

static int answer_run(workshop *self, json_t *request, tb_buffer *reply) {
    const char *command = json_string_value(json_object_get(request, "command"));
    json_t *options = json_object_get(request, "options");
    if (!command || !json_is_object(options) || !is_offered(command, options)) {
        return refuse(HTTP_BAD_REQUEST, "the studio runs no such command", reply);
    }
    tb_buffer text = {0};
    if (strcmp(command, "build") == 0) {
        text.failed |= json_object_set_new(options, SPARING, json_true()) != 0;
    }
    if (json_is_true(json_object_get(request, "undoable"))) {
        tb_buffer_append(&self->deeds, &(keepsakes){0}, sizeof(keepsakes));
        text.failed |= self->deeds.failed;
        self->files.kept = deed_at(self, self->deeds.size / sizeof(keepsakes) - 1);
    }
    text.failed |= json_dump_callback(options, append_piece, &text, JSON_COMPACT) != 0;
    int status = text.failed ? refuse(HTTP_FAILED, "out of memory", reply)
                             : run_command(self, command, tb_buffer_text(&text), reply);
    self->files.kept = NULL;
    tb_buffer_free(&text);
    return status;
}

static int answer_swap(workshop *self, json_t *request, tb_buffer *reply) {
    project_files *files = &self->files;
    json_t *number = json_object_get(request, "deed");
    keepsakes *deed =
        json_is_integer(number) ? deed_at(self, (size_t)json_integer_value(number)) : NULL;
    if (!deed) {
        return refuse(HTTP_BAD_REQUEST, "there is no such deed to undo", reply);
    }
    files->trouble.error[0] = 0;
    return files_swap(files, deed) == TB_OK ? reply_with(HTTP_OK, json_object(), reply)
                                            : refuse(HTTP_CONFLICT, files->trouble.error, reply);
}

static int answer_begin(workshop *self, json_t *request, tb_buffer *reply) {
    project_files *files = &self->files;
    const char *name = json_string_value(json_object_get(request, "name"));
    if (!name || !*name || *name == '.' || strlen(name) > MOST_NAME_BYTES ||
        strpbrk(name, "/\\:")) {
        return refuse(HTTP_BAD_REQUEST, "that cannot be the name of a folder", reply);
    }
    if (is_open(self)) {
        return refuse(HTTP_CONFLICT, "a project is open already; load the page again", reply);
    }
    const char *folder = tb_arena_format(&files->arena, "%s-toonbake", name);
    for (int number = 2; folder && tb_file_stat(folder).kind != TB_MISSING; number++) {
        folder = tb_arena_format(&files->arena, "%s-toonbake-%d", name, number);
    }
    const char *manifest = tb_path_join(&files->arena, folder, "toonbake.json");
    self->was_begun = manifest && files_open(files, manifest);
    return self->was_begun ? answer_state(self, reply)
                           : refuse(HTTP_FAILED, "out of memory", reply);
}

static int answer_upload(workshop *self, const char *name, tb_span body, tb_buffer *reply) {
    project_files *files = &self->files;
    if (!self->was_begun || is_open(self)) {
        return refuse(HTTP_CONFLICT, "only a new project takes files", reply);
    }
    tb_arena arena = {0};
    const char *path = tb_arena_format(&arena, "%s%s", files->root, name);
    int status = HTTP_OK;
    files->trouble.error[0] = 0;
    if (!path || strpbrk(name, "\\:") || !files_in_project(files, path)) {
        status = refuse(HTTP_FORBIDDEN, "that path leads out of the project", reply);
    } else if (tb_file_stat(path).kind != TB_MISSING) {
        status = refuse(HTTP_CONFLICT, "two dropped files have one name", reply);
    } else if (tb_file_write(path, body, &files->trouble) != TB_OK) {
        status = refuse(HTTP_FAILED, files->trouble.error, reply);
    } else {
        status = reply_with(HTTP_OK, json_object(), reply);
    }
    tb_arena_free(&arena);
    return status;
}

int workshop_answer(workshop *self, const char *action, tb_span body, tb_buffer *reply) {
    if (strcmp(action, "state") == 0) {
        return answer_state(self, reply);
    }
    if (strncmp(action, UPLOAD, strlen(UPLOAD)) == 0) {
        return answer_upload(self, action + strlen(UPLOAD), body, reply);
    }
    static const struct {
        const char *name;
        int (*answer)(workshop *self, json_t *request, tb_buffer *reply);
    } actions[] = {{"run", answer_run}, {"swap", answer_swap}, {"begin", answer_begin}};
    for (size_t i = 0; i < sizeof actions / sizeof *actions; i++) {
        if (strcmp(action, actions[i].name) == 0) {
            json_t *request =
                json_loadb((const char *)body.data, body.size, JSON_REJECT_DUPLICATES, NULL);
            int status = actions[i].answer(self, request, reply);
            json_decref(request);
            return status;
        }
    }
    return refuse(HTTP_NOT_FOUND, "the studio has no such action", reply);
}
