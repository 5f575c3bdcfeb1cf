/* Puts new data into a glTF document. An accessor or a view that nothing else uses is rewritten
 * where it stands, so that no dead bytes gather; any other is left, and a new one is appended. */
#ifndef TOONBAKE_FORMATS_GLTF_STORE_H
#define TOONBAKE_FORMATS_GLTF_STORE_H

#include "formats/gltf/document.h"

/* The bytes of a view. They must outlive the output. */
typedef struct tb_gltf_content {
    tb_span pieces[2];
    size_t stride; /* 0 where elements are packed */
    int target;    /* or 0 */
} tb_gltf_content;

typedef struct tb_stored_view {
    uint32_t uses;
    bool pinned; /* it overlaps another, or its buffer is not ours to rewrite */
    bool changed;
    tb_span pieces[2];
} tb_stored_view;

/* Once memory runs out, `failed` stays set, so that a writer checks once, at its end. */
typedef struct tb_gltf_store {
    tb_gltf *gltf;
    tb_arena *arena;
    size_t accessor_count; /* as read */
    uint32_t *accessor_uses;
    tb_buffer views;            /* a tb_stored_view for each, old and new */
    const tb_gltf_view **order; /* the old views, by buffer and then by offset */
    size_t home;                /* the buffer that new views go to, perhaps a new one */
    bool failed;
} tb_gltf_store;

/* Call tb_gltf_store_close afterwards, whatever the result. */
tb_status tb_gltf_store_open(tb_gltf *gltf, tb_gltf_store *store, tb_log *log);
void tb_gltf_store_close(tb_gltf_store *store);

static inline tb_stored_view *tb_gltf_stored_view(const tb_gltf_store *store, size_t index) {
    return (tb_stored_view *)store->views.data + index;
}

/* Zeroed memory that lives as long as the output, or NULL. */
void *tb_gltf_room(tb_gltf_store *store, size_t count, size_t size);

/* These take over `value`. Appending makes the list if need be, and returns the index. */
void tb_gltf_put(tb_gltf_store *store, json_t *object, const char *key, json_t *value);
void tb_gltf_put_whole(tb_gltf_store *store, json_t *object, const char *key, size_t value);
size_t tb_gltf_append(tb_gltf_store *store, json_t *object, const char *list, json_t *value);

/* The object under `key`, made if need be. */
json_t *tb_gltf_member(tb_gltf_store *store, json_t *object, const char *key);

/* An accessor that may be changed, in place of `uses` references to accessor `index`, which may be
 * NULL: itself if those are all, or else a copy or an empty one. Its index goes in `claimed`. */
json_t *tb_gltf_claim(tb_gltf_store *store, const json_t *index, uint32_t uses, size_t *claimed);

/* Gives new bytes to what names a view: a claimed accessor, its sparse parts, or an image. */
void tb_gltf_set_content(tb_gltf_store *store, json_t *holder, tb_gltf_content content);

/* Makes a claimed accessor a plain array. A new one may have NULL `values`, for zeros. */
void tb_gltf_set_array(tb_gltf_store *store, json_t *accessor, const void *values, size_t count,
                       int component, int width, int target);

/* The same for indices into `vertex_count` vertices, which it narrows if it can. */
void tb_gltf_set_indices(tb_gltf_store *store, json_t *accessor, const uint32_t *indices,
                         size_t count, uint32_t vertex_count);

/* Makes a claimed accessor's sparse part these rising indices, with their values. */
void tb_gltf_set_sparse(tb_gltf_store *store, json_t *accessor, const uint32_t *indices,
                        size_t count, tb_span values);

void tb_gltf_set_tag(tb_gltf_store *store, json_t *accessor, const char *tag);

#endif
