#include "formats/gltf/save.h"

#include "base/bytes.h"
#include "base/json_print.h"
#include "base/text.h"
#include "formats/base64.h"
#include "formats/companions.h"
#include "formats/gltf/encode.h"
#include "formats/gltf/uri.h"
#include "formats/references.h"
#include "formats/seal.h"

/* A run of bytes in pieces. */
typedef struct layout {
    tb_buffer pieces; /* of tb_span */
    size_t size;
    bool changed;
} layout;

typedef struct saver {
    tb_gltf_store *store;
    tb_gltf *gltf;
    const char *path;
    bool binary;
    bool rewrite;     /* the JSON differs from the file's */
    size_t next_view; /* in the store's order */
    int sidecar_number;
    tb_model_files *files;
    tb_log *log;
    tb_move move;
} saver;

static void add(layout *to, const void *data, size_t size) {
    if (size > 0) {
        tb_buffer_append(&to->pieces, &(tb_span){data, size}, sizeof(tb_span));
        to->size += size;
    }
}

/* Pads until the size is as far from a multiple of four as `like` is. */
static void align(layout *to, size_t like) {
    add(to, "\0\0\0", (like - to->size) % 4);
}

static void move_view(saver *self, size_t index, size_t offset) {
    json_t *json = json_array_get(tb_gltf_list(self->gltf, "bufferViews"), index);
    if (tb_gltf_whole(json_object_get(json, "byteOffset"), 0) != (int64_t)offset) {
        tb_gltf_put_whole(self->store, json, "byteOffset", offset);
    }
}

static void add_view(saver *self, size_t index, layout *to) {
    const tb_stored_view *view = tb_gltf_stored_view(self->store, index);
    align(to, 0);
    move_view(self, index, to->size);
    for (size_t i = 0; i < TB_COUNT(view->pieces); i++) {
        add(to, view->pieces[i].data, view->pieces[i].size);
    }
    to->changed = true;
}

/* The old bytes with each changed view spliced in, and then the new views. */
static void lay_out(saver *self, size_t buffer, layout *to) {
    const tb_gltf *gltf = self->gltf;
    const tb_gltf_store *store = self->store;
    tb_span old = buffer < gltf->buffer_count ? gltf->buffers[buffer].bytes : tb_span_of("");
    size_t copied = 0;
    for (; self->next_view < gltf->view_count && store->order[self->next_view]->buffer == buffer;
         self->next_view++) {
        const tb_gltf_view *view = store->order[self->next_view];
        size_t index = (size_t)(view - gltf->views);
        if (tb_gltf_stored_view(store, index)->changed) {
            add(to, old.data + copied, view->offset - copied);
            add_view(self, index, to);
            copied = view->offset + view->bytes.size;
            align(to, copied);
        } else {
            move_view(self, index, to->size + view->offset - copied);
        }
    }
    add(to, old.data + copied, old.size - copied);
    size_t total = buffer == store->home ? store->views.size / sizeof(tb_stored_view) : 0;
    for (size_t index = gltf->view_count; index < total; index++) {
        add_view(self, index, to);
    }
}

static void set_uri(saver *self, json_t *owner, const char *path) {
    const char *uri = path ? tb_uri_from_path(self->store->arena, path) : NULL;
    tb_gltf_put(self->store, owner, "uri", uri ? json_string(uri) : NULL);
    self->rewrite = true;
}

/* The name in an object's "uri", or NULL unless that is a file's. */
static const char *named_file(saver *self, const json_t *owner) {
    const char *uri = tb_gltf_text(owner, "uri");
    if (!*uri || tb_uri_is_data(uri)) {
        return NULL;
    }
    const char *name = tb_uri_to_path(self->store->arena, uri);
    self->store->failed |= !name;
    return name;
}

/* For a buffer that stays where it is. */
static void refer(saver *self, json_t *buffer, const char *file) {
    const char *name = named_file(self, buffer);
    const char *moved =
        name ? tb_move_refer(&self->move, self->gltf->model->path, name, file) : NULL;
    if (moved != name) {
        set_uri(self, buffer, moved);
    }
}

/* A GLB takes in the formats that glTF knows, so that it stays one file. */
static tb_status embed_image(saver *self, json_t *image, const char *file, bool *embedded) {
    tb_span bytes = {0};
    TB_TRY(tb_model_read_file(self->gltf->model, file, &bytes, self->log));
    bool is_jpeg = tb_starts_with(bytes, "\xFF\xD8\xFF");
    *embedded = is_jpeg || tb_starts_with(bytes, "\x89PNG");
    if (*embedded) {
        json_object_del(image, "uri");
        tb_gltf_put_name(self->store, image,
                         *tb_gltf_text(image, "name") ? "" : tb_path_name(file));
        tb_gltf_put(self->store, image, "mimeType",
                    json_string(is_jpeg ? "image/jpeg" : "image/png"));
        tb_gltf_set_content(self->store, image, (tb_gltf_content){{bytes}});
        self->rewrite = true;
    }
    return TB_OK;
}

/* What an extension calls a "uri" counts as a file only if there is one. */
static tb_status follow(saver *self, json_t *owner, bool is_image) {
    tb_model *model = self->gltf->model;
    const char *name = named_file(self, owner);
    const char *file =
        name ? (is_image ? tb_reference_find : tb_reference_locate)(model, model->path, name)
             : NULL;
    bool embedded = false;
    if (is_image && self->binary && file && tb_move_takes(&self->move, file)) {
        TB_TRY(embed_image(self, owner, file, &embedded));
    }
    const char *moved = name;
    if (name && !embedded && (file || is_image)) {
        TB_TRY(tb_move_texture(&self->move, model->path, &moved, file));
    }
    if (moved != name) {
        set_uri(self, owner, moved);
    }
    return TB_OK;
}

static tb_status follow_all(saver *self, json_t *json, bool is_image) {
    TB_TRY(follow(self, json, is_image));
    for (size_t i = 0; i < json_array_size(json); i++) {
        TB_TRY(follow_all(self, json_array_get(json, i), is_image));
    }
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at)) {
        TB_TRY(follow_all(self, json_object_iter_value(at), false));
    }
    return TB_OK;
}

static void add_output(saver *self, const char *path, layout *contents) {
    self->store->failed |=
        tb_model_add_file(self->gltf->model, path, &contents->pieces, self->files, NULL) != TB_OK;
}

static bool is_own_buffer(const tb_gltf *gltf, const char *path) {
    tb_file_info target = tb_file_stat(path);
    for (size_t i = 0; target.kind != TB_MISSING && i < gltf->buffer_count; i++) {
        if (tb_file_same(&gltf->buffers[i].file, &target)) {
            return true;
        }
    }
    return false;
}

/* Reads a neighbour of the output, which is no input. One that cannot be read gives no bytes. */
static tb_span peek(saver *self, const char *path, tb_arena *scratch) {
    tb_span bytes = {0};
    if (tb_file_stat(path).kind == TB_REGULAR) {
        self->store->failed |= tb_file_read(path, scratch, &bytes, NULL) == TB_OUT_OF_MEMORY;
    }
    return bytes;
}

/* Whether a model in the output's folder needs the buffer, as a renamed bake does; or the output's
 * old seal shows that the buffer was edited. */
static bool is_needed(saver *self, const char *model, const char *buffer, tb_span old) {
    tb_arena scratch = {0};
    tb_file_info info = tb_file_stat(model);
    tb_file_info output = tb_file_stat(self->path);
    tb_span text = peek(self, model, &scratch);
    const char *uri = tb_uri_from_path(&scratch, tb_path_name(buffer));
    bool needed = !uri || tb_mentions(text, uri);
    if (needed && tb_file_same(&info, &output)) {
        needed = tb_mentions(text, TB_SEAL_MARK) && !tb_seal_lists(text, buffer, old);
    }
    tb_arena_free(&scratch);
    return needed;
}

static bool is_taken(saver *self, const char *path, const layout *contents) {
    if (is_own_buffer(self->gltf, path)) {
        return true;
    }
    tb_arena scratch = {0};
    tb_span old = peek(self, path, &scratch);
    tb_output fresh = {path, (const tb_span *)contents->pieces.data,
                       contents->pieces.size / sizeof(tb_span)};
    const char *folder = tb_path_folder(&scratch, path);
    tb_strings names = {0};
    if (old.size > 0 && !tb_output_equals(&fresh, old)) {
        self->store->failed |=
            !folder || tb_folder_list(folder, &scratch, &names, NULL) == TB_OUT_OF_MEMORY;
    }
    bool taken = false;
    for (size_t i = 0; !taken && i < names.count; i++) {
        const char *name = tb_path_name(names.items[i]);
        bool is_alike = tb_path_has_extension(name, tb_path_extension(self->path)) ||
                        strstr(name, ".gltf") != NULL;
        taken = is_alike && is_needed(self, names.items[i], path, old);
    }
    tb_arena_free(&scratch);
    return taken;
}

/* Named so that it replaces no file but an earlier one of ours that nothing else needs. */
static void save_beside(saver *self, json_t *json, layout *contents) {
    tb_arena *arena = self->store->arena;
    const char *stem = tb_path_stem(arena, self->path);
    const char *path = NULL;
    do {
        int number = ++self->sidecar_number;
        const char *format = number == 1 ? "%s.toonbake.bin" : "%s.toonbake%d.bin";
        path = tb_path_join(arena, tb_path_folder(arena, self->path),
                            stem ? tb_arena_format(arena, format, stem, number) : NULL);
    } while (path && is_taken(self, path, contents));
    set_uri(self, json, path ? tb_path_name(path) : NULL);
    add_output(self, path, contents);
}

static void embed(saver *self, json_t *json, const layout *contents) {
    tb_buffer uri = {0};
    tb_buffer_print(&uri, "data:application/octet-stream;base64,");
    tb_base64_encode((const tb_span *)contents->pieces.data,
                     contents->pieces.size / sizeof(tb_span), &uri);
    self->store->failed |= uri.failed;
    tb_gltf_put(self->store, json, "uri", json_stringn_nocheck(tb_buffer_text(&uri), uri.size));
    tb_buffer_free(&uri);
}

/* `chunk` takes the bytes that belong in a GLB. */
static void save_buffer(saver *self, size_t index, layout *chunk) {
    tb_gltf *gltf = self->gltf;
    layout contents = {0};
    lay_out(self, index, &contents);
    tb_gltf_buffer old = index < gltf->buffer_count ? gltf->buffers[index] : (tb_gltf_buffer){0};
    if (index == gltf->buffer_count) {
        tb_gltf_append(self->store, gltf->root, "buffers", json_object());
    }
    json_t *json = json_array_get(tb_gltf_list(gltf, "buffers"), index);
    const char *folder = tb_path_folder(self->store->arena, self->path);
    self->store->failed |= contents.pieces.failed || !folder;
    if (contents.changed) {
        tb_gltf_put_whole(self->store, json, "byteLength", contents.size);
    }
    if (index == 0 && self->binary && !old.outside) {
        self->rewrite |= json_object_del(json, "uri") == 0;
        *chunk = contents;
        return;
    }
    if (tb_uri_is_data(tb_gltf_text(json, "uri"))) {
        if (contents.changed) {
            embed(self, json, &contents);
        }
    } else if (old.outside ||
               (old.path && !contents.changed && folder && tb_path_is_inside(folder, old.path))) {
        refer(self, json, old.path);
    } else {
        save_beside(self, json, &contents);
    }
    tb_buffer_free(&contents.pieces);
}

static void add_words(saver *self, layout *to, const uint32_t *words, size_t count) {
    const char *kept = tb_arena_text(self->store->arena, words, count * sizeof *words);
    self->store->failed |= !kept;
    add(to, kept, count * sizeof *words);
}

static tb_status frame_glb(saver *self, tb_span text, layout *chunk, layout *file) {
    tb_span later = self->gltf->later_chunks;
    align(chunk, 0);
    size_t text_size = (text.size + 3) / 4 * 4;
    uint64_t size = GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE + text_size + later.size +
                    (chunk->size > 0 ? GLB_CHUNK_HEADER_SIZE + chunk->size : 0);
    if (size > UINT32_MAX) {
        return tb_fail(self->log, TB_UNSUPPORTED,
                       "the result is over a GLB's limit of 4 GiB; write a .gltf");
    }
    const uint32_t header[] = {GLB_MAGIC, 2, (uint32_t)size, (uint32_t)text_size, GLB_JSON_CHUNK};
    add_words(self, file, header, TB_COUNT(header));
    add(file, text.data, text.size);
    add(file, "   ", text_size - text.size);
    if (chunk->size > 0) {
        add_words(self, file, (const uint32_t[]){(uint32_t)chunk->size, GLB_BIN_CHUNK}, 2);
        tb_buffer_append(&file->pieces, chunk->pieces.data, chunk->pieces.size);
    }
    add(file, later.data, later.size);
    self->store->failed |= chunk->pieces.failed;
    return TB_OK;
}

static tb_status lay_out_file(saver *self, layout *chunk, layout *file) {
    const tb_gltf *gltf = self->gltf;
    if (!self->rewrite) {
        add(file, gltf->model->bytes.data, gltf->model->bytes.size);
        return TB_OK;
    }
    tb_buffer text = {0};
    tb_buffer_print_json(&text, gltf->root, self->binary ? JSON_COMPACT : JSON_INDENT(2));
    if (!tb_arena_adopt(self->store->arena, text.data) || text.failed) {
        return tb_out_of_memory(self->log);
    }
    if (self->binary) {
        return frame_glb(self, tb_buffer_span(&text), chunk, file);
    }
    add(file, text.data, text.size);
    add(file, "\n", 1);
    return TB_OK;
}

static void write_seal(saver *self) {
    const char *seal = tb_model_seal(self->gltf->model, self->files);
    self->store->failed |= !seal;
    if (seal && *seal) {
        tb_gltf_set_tag(self->store, json_object_get(self->gltf->root, "asset"), seal);
        self->rewrite = true;
    }
}

tb_status tb_gltf_save(tb_gltf_store *store, const char *path, bool edited, tb_model_files *files,
                       tb_log *log) {
    tb_gltf *gltf = store->gltf;
    bool binary = !tb_path_has_extension(path, "gltf");
    if (!binary && gltf->later_chunks.size > 0) {
        return tb_fail(log, TB_BAD_USAGE,
                       "this GLB has extra chunks that a .gltf cannot hold; write a .glb");
    }
    saver self = {store,
                  gltf,
                  path,
                  binary,
                  edited || binary != gltf->binary,
                  .files = files,
                  .log = log,
                  .move = {gltf->model, path, files, log}};
    if (tb_move_changes_folder(&self.move)) {
        TB_TRY(follow_all(&self, tb_gltf_list(gltf, "images"), true));
        TB_TRY(follow_all(&self, tb_gltf_list(gltf, "extensions"), false));
    }
    if (store->failed) {
        return tb_out_of_memory(log);
    }
    bool has_new_views = store->views.size / sizeof(tb_stored_view) > gltf->view_count;
    size_t buffer_count = gltf->buffer_count + (has_new_views && store->home == gltf->buffer_count);
    layout chunk = {0};
    layout file = {0};
    for (size_t i = 0; i < buffer_count; i++) {
        save_buffer(&self, i, &chunk);
    }
    write_seal(&self);
    tb_status status = lay_out_file(&self, &chunk, &file);
    add_output(&self, path, &file);
    tb_buffer_free(&chunk.pieces);
    tb_buffer_free(&file.pieces);
    return status == TB_OK && store->failed ? tb_out_of_memory(log) : status;
}
