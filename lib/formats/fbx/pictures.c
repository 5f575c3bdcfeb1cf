/* The image files of textures. A Texture and its Video each name the file twice, by an absolute
 * and by a relative path, and the Video may hold its bytes. */
#include "formats/fbx/fbx.h"

#include "formats/base64.h"
#include "formats/companions.h"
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

typedef const char *finder(tb_model *model, const char *from, const char *name);

static const char *find_file(fbx_file *file, const mention *first, finder *find) {
    tb_model *model = file->model;
    const char *path = find(model, model->path, first->name);
    const char *absolute = absolute_name(&file->document, first->object);
    return path || !*absolute ? path : find(model, model->path, absolute);
}

/* Mentions of one name are one picture, since exporters embed a file only once. */
static void merge(fbx_file *file, mention *mentions, size_t count, tb_log *log) {
    tb_scene *scene = file->scene;
    qsort(mentions, count, sizeof *mentions, by_name);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || strcmp(mentions[i].name, mentions[i - 1].name) != 0) {
            scene->pictures[scene->picture_count++] =
                (tb_picture){mentions[i].name, find_file(file, &mentions[i], tb_picture_find)};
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

static void rename_file(fbx_document *document, fbx_node *node, int index, const char *name) {
    if (tb_fbx_value(document, node, index).kind == FBX_TEXT) {
        tb_fbx_replace_text(document, node, index, name);
    }
}

/* Some exporters put a relative path where the absolute one belongs. */
static void rename_if_relative(fbx_document *document, fbx_node *node, int index,
                               const char *name) {
    tb_span old = tb_fbx_value(document, node, index).body;
    if (old.size > 1 && old.data[0] != '/' && old.data[0] != '\\' && old.data[1] != ':') {
        rename_file(document, node, index, name);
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

static tb_status move_picture(fbx_file *file, fbx_object *object, tb_move *move) {
    fbx_document *document = &file->document;
    mention named = {file_name(document, object), object};
    const char *name = named.name;
    const char *found = *name ? find_file(file, &named, tb_reference_find) : NULL;
    TB_TRY(tb_move_texture(move, file->model->path, &name, found));
    if (name != named.name) {
        fbx_node *node = object->node;
        tb_fbx_set_text(document, tb_fbx_ensure(document, node, "RelativeFilename"), name);
        rename_file(document, tb_fbx_property(document, node, "RelPath"), FBX_PROPERTY_VALUE, name);
        rename_if_relative(document, tb_fbx_child(node, "FileName"), 0, name);
        rename_if_relative(document, tb_fbx_child(node, "Filename"), 0, name);
        rename_if_relative(document, tb_fbx_property(document, node, "Path"), FBX_PROPERTY_VALUE,
                           name);
    }
    return TB_OK;
}

tb_status tb_fbx_move_pictures(fbx_file *file, const char *path, tb_model_files *files,
                               tb_log *log) {
    tb_move move = {file->model, path, files, log};
    const bool *embedded = tb_move_changes_folder(&move) ? find_embedded(file) : NULL;
    FBX_EACH_OBJECT(object, &file->objects) {
        if (embedded && names_a_picture(object) && object->index >= 0 && !embedded[object->index]) {
            TB_TRY(move_picture(file, object, &move));
        }
    }
    return TB_OK;
}
