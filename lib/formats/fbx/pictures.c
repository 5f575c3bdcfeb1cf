/* The image files of textures. A Texture and its Video each name the file twice, by an absolute
 * and by a relative path, and the Video may hold its bytes. */
#include "formats/fbx/fbx.h"

#include "formats/base64.h"
#include "formats/references.h"

#include <stdlib.h>

typedef struct mention {
    const char *name;
    fbx_object *object;
} mention;

static const char *absolute_name(fbx_document *document, const fbx_object *object) {
    const char *field = object->class == FBX_TEXTURE ? "FileName" : "Filename";
    return tb_fbx_string(document, tb_fbx_field(document, object->node, field).body);
}

static const char *file_name(fbx_document *document, const fbx_object *object) {
    tb_span relative = tb_fbx_field(document, object->node, "RelativeFilename").body;
    return relative.size > 0 ? tb_fbx_string(document, relative) : absolute_name(document, object);
}

/* ASCII has base64, in one string or in several that are each complete. */
static tb_span embedded_bytes(fbx_document *document, const fbx_object *video, tb_log *log) {
    const fbx_node *content = tb_fbx_child(video->node, "Content");
    if (!content || !document->ascii) {
        return tb_fbx_value(document, content, 0).body;
    }
    tb_buffer bytes = {0};
    bool sound = true;
    for (tb_span values = content->values; values.size > 0 && sound;) {
        sound = tb_base64_decode(tb_fbx_next_value(document, &values).body, &bytes);
    }
    if (!sound) {
        tb_warn(log, "the embedded copy of %s is damaged", file_name(document, video));
        bytes.size = 0;
    }
    const uint8_t *data = tb_fbx_keep(document, &bytes);
    return (tb_span){data, bytes.size};
}

static int by_name(const void *a, const void *b) {
    const mention *x = a;
    const mention *y = b;
    int order = strcmp(x->name, y->name);
    return order != 0 ? order : (x->object > y->object) - (x->object < y->object);
}

static const char *find_file(fbx_file *file, const mention *first) {
    tb_arena *arena = file->document.arena;
    const char *path = tb_reference_find(arena, file->model->path, first->name);
    const char *absolute = absolute_name(&file->document, first->object);
    return path || !*absolute ? path : tb_reference_find(arena, file->model->path, absolute);
}

/* Mentions of one name are one picture, since exporters embed a file only once. */
static void merge(fbx_file *file, mention *mentions, size_t count, tb_log *log) {
    tb_scene *scene = file->scene;
    qsort(mentions, count, sizeof *mentions, by_name);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(mentions[i].name, mentions[i - 1].name) != 0) {
            scene->pictures[scene->picture_count++] =
                (tb_picture){mentions[i].name, find_file(file, &mentions[i])};
        }
        fbx_object *object = mentions[i].object;
        object->index = (int)scene->picture_count - 1;
        tb_picture *picture = &scene->pictures[object->index];
        if (picture->bytes.size == 0 && !file->model->options.geometry_only) {
            picture->bytes = embedded_bytes(&file->document, object, log);
        }
    }
}

static bool names_a_picture(const fbx_object *object) {
    return object->class == FBX_TEXTURE || object->class == FBX_VIDEO;
}

void tb_fbx_read_pictures(fbx_file *file, tb_log *log) {
    fbx_document *document = &file->document;
    tb_buffer list = {0};
    FBX_EACH_OBJECT(object, &file->objects) {
        mention named = {names_a_picture(object) ? file_name(document, object) : "", object};
        if (*named.name) {
            tb_buffer_append(&list, &named, sizeof named);
        }
    }
    mention *mentions = tb_fbx_keep(document, &list);
    size_t count = list.size / sizeof *mentions;
    file->scene->pictures = tb_fbx_alloc(document, count, sizeof(tb_picture));
    if (!mentions || !file->scene->pictures) {
        return;
    }
    merge(file, mentions, count, log);
    FBX_EACH_OBJECT(object, &file->objects) {
        const fbx_object *video =
            object->class == FBX_TEXTURE ? tb_fbx_linked(object, FBX_VIDEO) : NULL;
        if (video && video->index >= 0 &&
            (object->index < 0 || file->scene->pictures[video->index].bytes.size > 0)) {
            object->index = video->index;
        }
    }
}

static void rebase(fbx_file *file, fbx_node *node, int index, const char *path) {
    fbx_document *document = &file->document;
    const char *name = tb_fbx_string(document, tb_fbx_value(document, node, index).body);
    const char *moved = tb_reference_rebase(document->arena, file->model->path, path, name);
    document->out_of_memory |= !moved;
    if (moved && moved != name) {
        tb_fbx_replace_text(document, node, index, moved);
    }
}

/* Some exporters put a relative path where the absolute one belongs. */
static void rebase_if_relative(fbx_file *file, fbx_node *node, int index, const char *path) {
    tb_span name = tb_fbx_value(&file->document, node, index).body;
    if (name.size > 1 && name.data[0] != '/' && name.data[0] != '\\' && name.data[1] != ':') {
        rebase(file, node, index, path);
    }
}

/* By picture. Importers unpack an embedded one under its name, which therefore must stay. */
static bool *find_embedded(fbx_file *file) {
    bool *embedded = tb_fbx_alloc(&file->document, file->scene->picture_count, sizeof *embedded);
    FBX_EACH_OBJECT(object, &file->objects) {
        if (embedded && object->class == FBX_VIDEO && object->index >= 0) {
            embedded[object->index] |=
                tb_fbx_field(&file->document, object->node, "Content").body.size > 0;
        }
    }
    return embedded;
}

void tb_fbx_rebase_pictures(fbx_file *file, const char *path) {
    const fbx_document *document = &file->document;
    const bool *embedded = find_embedded(file);
    FBX_EACH_OBJECT(object, &file->objects) {
        if (!embedded || !names_a_picture(object) || object->index < 0 || embedded[object->index]) {
            continue;
        }
        const fbx_node *node = object->node;
        rebase(file, tb_fbx_child(node, "RelativeFilename"), 0, path);
        rebase(file, tb_fbx_property(document, node, "RelPath"), FBX_PROPERTY_VALUE, path);
        rebase_if_relative(file, tb_fbx_child(node, "FileName"), 0, path);
        rebase_if_relative(file, tb_fbx_child(node, "Filename"), 0, path);
        rebase_if_relative(file, tb_fbx_property(document, node, "Path"), FBX_PROPERTY_VALUE, path);
    }
}
