#include "formats/gltf/store.h"

#include "conventions/tag.h"

#include <stdlib.h>
#include <string.h>

static void count_use(tb_gltf_store *store, const json_t *index) {
    int accessor = tb_gltf_index(index, store->accessor_count);
    if (accessor >= 0) {
        store->accessor_uses[accessor]++;
    }
}

static void count_named_uses(tb_gltf_store *store, json_t *attributes) {
    for (void *at = json_object_iter(attributes); at; at = json_object_iter_next(attributes, at)) {
        count_use(store, json_object_iter_value(at));
    }
}

/* Goes by key, at any depth, so that extensions which follow the core's names count too. One use
 * too many only costs a copy. Jansson bounds the depth. */
static void count_uses(tb_gltf_store *store, json_t *json) {
    for (size_t i = 0; i < json_array_size(json); i++) {
        count_uses(store, json_array_get(json, i));
    }
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(json, key, value) {
        if (strcmp(key, "attributes") == 0) {
            count_named_uses(store, value);
        } else if (strcmp(key, "targets") == 0) {
            for (size_t i = 0; i < json_array_size(value); i++) {
                count_named_uses(store, json_array_get(value, i));
            }
        } else if (!json_is_number(value)) {
            count_uses(store, value);
        } else if (strcmp(key, "bufferView") == 0) {
            int view = tb_gltf_index(value, store->views.size / sizeof(tb_stored_view));
            if (view >= 0) {
                tb_gltf_stored_view(store, (size_t)view)->uses++;
            }
        } else if (strcmp(key, "indices") == 0 || strcmp(key, "input") == 0 ||
                   strcmp(key, "output") == 0 || strcmp(key, "inverseBindMatrices") == 0) {
            count_use(store, value);
        }
    }
}

static int compare_views(const void *first, const void *second) {
    const tb_gltf_view *a = *(const tb_gltf_view *const *)first;
    const tb_gltf_view *b = *(const tb_gltf_view *const *)second;
    if (a->buffer != b->buffer) {
        return a->buffer < b->buffer ? -1 : 1;
    }
    if (a->offset != b->offset) {
        return a->offset < b->offset ? -1 : 1;
    }
    return (a > b) - (a < b);
}

static void pin_views(tb_gltf_store *store) {
    const tb_gltf *gltf = store->gltf;
    for (size_t i = 0; i < gltf->view_count; i++) {
        store->order[i] = &gltf->views[i];
    }
    qsort(store->order, gltf->view_count, sizeof(const tb_gltf_view *), compare_views);
    size_t reach = 0;
    for (size_t i = 0; i < gltf->view_count; i++) {
        const tb_gltf_view *view = store->order[i];
        size_t end = view->offset + view->bytes.size;
        bool followed = i + 1 < gltf->view_count && store->order[i + 1]->buffer == view->buffer;
        tb_gltf_stored_view(store, (size_t)(view - gltf->views))->pinned =
            gltf->buffers[view->buffer].outside || view->offset < reach ||
            (followed && store->order[i + 1]->offset < end);
        reach = !followed ? 0 : end > reach ? end : reach;
    }
}

tb_status tb_gltf_store_open(tb_gltf *gltf, tb_gltf_store *store, tb_log *log) {
    *store = (tb_gltf_store){.gltf = gltf,
                             .arena = &gltf->model->arena,
                             .accessor_count = json_array_size(tb_gltf_list(gltf, "accessors"))};
    store->accessor_uses = TB_NEW(store->arena, uint32_t, store->accessor_count);
    store->order = TB_NEW(store->arena, const tb_gltf_view *, gltf->view_count);
    void *views = tb_buffer_extend(&store->views, gltf->view_count * sizeof(tb_stored_view));
    if (!store->accessor_uses || !store->order || !views) {
        return tb_out_of_memory(log);
    }
    memset(views, 0, store->views.size);
    count_uses(store, gltf->root);
    pin_views(store);
    while (store->home < gltf->buffer_count && gltf->buffers[store->home].outside) {
        store->home++;
    }
    return TB_OK;
}

void tb_gltf_store_close(tb_gltf_store *store) {
    tb_buffer_free(&store->views);
}

void *tb_gltf_room(tb_gltf_store *store, size_t count, size_t size) {
    void *room = tb_arena_alloc(store->arena, count, size);
    store->failed |= !room;
    return room;
}

void tb_gltf_put(tb_gltf_store *store, json_t *object, const char *key, json_t *value) {
    store->failed |= json_object_set_new(object, key, value) != 0;
}

void tb_gltf_put_whole(tb_gltf_store *store, json_t *object, const char *key, size_t value) {
    tb_gltf_put(store, object, key, json_integer((json_int_t)value));
}

size_t tb_gltf_append(tb_gltf_store *store, json_t *object, const char *list, json_t *value) {
    if (!json_is_array(json_object_get(object, list))) {
        tb_gltf_put(store, object, list, json_array());
    }
    json_t *items = json_object_get(object, list);
    size_t index = json_array_size(items);
    store->failed |= json_array_append_new(items, value) != 0;
    return index;
}

json_t *tb_gltf_member(tb_gltf_store *store, json_t *object, const char *key) {
    if (!json_is_object(json_object_get(object, key))) {
        tb_gltf_put(store, object, key, json_object());
    }
    return json_object_get(object, key);
}

json_t *tb_gltf_claim(tb_gltf_store *store, const json_t *index, uint32_t uses, size_t *claimed) {
    json_t *root = store->gltf->root;
    int old = tb_gltf_index(index, store->accessor_count);
    json_t *accessor = old < 0 ? NULL : tb_gltf_item(store->gltf, "accessors", index);
    if (old >= 0 && store->accessor_uses[old] == uses) {
        *claimed = (size_t)old;
        return accessor;
    }
    json_t *copy = old < 0 ? json_object() : json_deep_copy(accessor);
    if (old >= 0) {
        store->accessor_uses[old] -= uses;
        count_uses(store, copy);
    }
    *claimed = tb_gltf_append(store, root, "accessors", copy);
    return json_array_get(json_object_get(root, "accessors"), *claimed);
}

static void put_unless_zero(tb_gltf_store *store, json_t *object, const char *key, size_t value) {
    if (value > 0) {
        tb_gltf_put_whole(store, object, key, value);
    } else {
        json_object_del(object, key);
    }
}

static bool holds_already(const tb_gltf *gltf, size_t view, const tb_gltf_content *content) {
    tb_span bytes = content->pieces[0];
    return view < gltf->view_count && content->pieces[1].size == 0 &&
           gltf->views[view].bytes.size == bytes.size &&
           memcmp(gltf->views[view].bytes.data, bytes.data, bytes.size) == 0;
}

void tb_gltf_set_content(tb_gltf_store *store, json_t *holder, tb_gltf_content content) {
    tb_gltf *gltf = store->gltf;
    if (store->failed) {
        return;
    }
    int old = tb_gltf_index(json_object_get(holder, "bufferView"), gltf->view_count);
    size_t index = (size_t)old;
    tb_stored_view *view = old < 0 ? NULL : tb_gltf_stored_view(store, index);
    if (!view || view->pinned || view->uses > 1) {
        if (view) {
            view->uses--;
        }
        index = tb_gltf_append(
            store, gltf->root, "bufferViews",
            json_pack("{sI si}", "buffer", (json_int_t)store->home, "byteOffset", 0));
        view = tb_buffer_extend(&store->views, sizeof *view);
    }
    if (!view) {
        store->failed = true;
        return;
    }
    *view = (tb_stored_view){.uses = 1,
                             .changed = !holds_already(gltf, index, &content),
                             .pieces = {content.pieces[0], content.pieces[1]}};
    json_t *json = json_array_get(tb_gltf_list(gltf, "bufferViews"), index);
    tb_gltf_put_whole(store, json, "byteLength", content.pieces[0].size + content.pieces[1].size);
    put_unless_zero(store, json, "byteStride", content.stride);
    put_unless_zero(store, json, "target", (size_t)content.target);
    tb_gltf_put_whole(store, holder, "bufferView", index);
    json_object_del(holder, "byteOffset");
}

void tb_gltf_set_array(tb_gltf_store *store, json_t *accessor, const void *values, size_t count,
                       int component, int width, int target) {
    static const char *const types[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    static const char *const outdated[] = {"normalized", "min", "max", "sparse"};
    size_t size = count * width * (component == GLTF_UINT16 ? 2 : 4);
    if (values) {
        tb_gltf_set_content(store, accessor, (tb_gltf_content){{{values, size}}, 0, target});
    }
    tb_gltf_put_whole(store, accessor, "componentType", (size_t)component);
    tb_gltf_put_whole(store, accessor, "count", count);
    tb_gltf_put(store, accessor, "type", json_string(types[width]));
    for (size_t i = 0; i < TB_COUNT(outdated); i++) {
        json_object_del(accessor, outdated[i]);
    }
}

void tb_gltf_set_indices(tb_gltf_store *store, json_t *accessor, const uint32_t *indices,
                         size_t count, uint32_t vertex_count) {
    if (vertex_count > UINT16_MAX) { /* the index 65535 would restart the primitive */
        tb_gltf_set_array(store, accessor, indices, count, GLTF_UINT32, 1, GLTF_INDEX_TARGET);
        return;
    }
    uint16_t *narrow = tb_gltf_room(store, count, sizeof *narrow);
    for (size_t i = 0; narrow && i < count; i++) {
        narrow[i] = (uint16_t)indices[i];
    }
    tb_gltf_set_array(store, accessor, narrow, count, GLTF_UINT16, 1, GLTF_INDEX_TARGET);
}

void tb_gltf_set_sparse(tb_gltf_store *store, json_t *accessor, const uint32_t *indices,
                        size_t count, tb_span values) {
    json_t *sparse = tb_gltf_member(store, accessor, "sparse");
    tb_gltf_put_whole(store, sparse, "count", count);
    json_t *places = tb_gltf_member(store, sparse, "indices");
    tb_span bytes = {(const uint8_t *)indices, count * sizeof *indices};
    tb_gltf_set_content(store, places, (tb_gltf_content){{bytes}});
    tb_gltf_put_whole(store, places, "componentType", GLTF_UINT32);
    tb_gltf_set_content(store, tb_gltf_member(store, sparse, "values"),
                        (tb_gltf_content){{values}});
}

void tb_gltf_set_tag(tb_gltf_store *store, json_t *accessor, const char *tag) {
    json_t *extras = json_object_get(accessor, "extras");
    if (!*tag) {
        if (json_object_del(extras, TB_TAG_KEY) == 0 && json_object_size(extras) == 0) {
            json_object_del(accessor, "extras");
        }
        return;
    }
    if (extras && !json_is_object(extras)) {
        tb_gltf_put(store, accessor, "extras", json_pack("{sO}", "extras", extras));
    }
    tb_gltf_put(store, tb_gltf_member(store, accessor, "extras"), TB_TAG_KEY, json_string(tag));
}
