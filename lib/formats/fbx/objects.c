#include "formats/fbx/objects.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static fbx_class class_of(const fbx_document *document, const fbx_node *node) {
    static const struct {
        const char *name;
        const char *subclass; /* NULL for any */
        fbx_class class;
    } classes[] = {{"Model", NULL, FBX_MODEL},
                   {"Geometry", "Mesh", FBX_MESH},
                   {"Geometry", "Shape", FBX_SHAPE},
                   {"Deformer", "Skin", FBX_SKIN},
                   {"Deformer", "Cluster", FBX_CLUSTER},
                   {"Deformer", "BlendShape", FBX_BLEND_SHAPE},
                   {"Deformer", "BlendShapeChannel", FBX_CHANNEL},
                   {"Material", NULL, FBX_MATERIAL},
                   {"Texture", NULL, FBX_TEXTURE},
                   {"LayeredTexture", NULL, FBX_LAYERED_TEXTURE},
                   {"Video", NULL, FBX_VIDEO}};
    tb_span subclass = tb_fbx_value(document, node, 2).body;
    for (size_t i = 0; i < TB_COUNT(classes); i++) {
        if (fbx_is(node->name, classes[i].name) &&
            (!classes[i].subclass || fbx_is(subclass, classes[i].subclass))) {
            return classes[i].class;
        }
    }
    return FBX_OTHER;
}

typedef struct entry {
    int64_t id;
    fbx_object *object;
    fbx_link **end; /* of its links */
} entry;

static int by_id(const void *a, const void *b) {
    const entry *x = a;
    const entry *y = b;
    return x->id != y->id ? (x->id > y->id) - (x->id < y->id)
                          : (x->object > y->object) - (x->object < y->object);
}

/* Of several with one id, the first in the file. */
static entry *find(entry *entries, size_t count, int64_t id) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (entries[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && entries[low].id == id ? &entries[low] : NULL;
}

static void connect(fbx_document *document, entry *entries, size_t count) {
    FBX_EACH_CHILD(row, tb_fbx_child(&document->root, "Connections")) {
        tb_span values = row->values;
        tb_span kind = tb_fbx_next_value(document, &values).body;
        if (!fbx_is(kind, "OO") && !fbx_is(kind, "OP")) {
            continue;
        }
        entry *source = find(entries, count, tb_fbx_next_value(document, &values).integer);
        entry *target = find(entries, count, tb_fbx_next_value(document, &values).integer);
        fbx_link *link = source && target ? tb_fbx_alloc(document, 1, sizeof *link) : NULL;
        if (link) {
            *link = (fbx_link){source->object, tb_fbx_next_value(document, &values).body};
            *target->end = link;
            target->end = &link->next;
        }
    }
}

tb_status tb_fbx_list_objects(fbx_document *document, fbx_objects *objects, tb_log *log) {
    const fbx_node *list = tb_fbx_child(&document->root, "Objects");
    size_t room = 0;
    FBX_EACH_CHILD(node, list) {
        room++;
    }
    *objects = (fbx_objects){TB_NEW(document->arena, fbx_object, room)};
    entry *entries = TB_NEW(document->arena, entry, room);
    if (!objects->items || !entries) {
        return tb_out_of_memory(log);
    }
    FBX_EACH_CHILD(node, list) {
        fbx_class class = class_of(document, node);
        if (class != FBX_OTHER) {
            fbx_object *object = &objects->items[objects->count];
            *object = (fbx_object){tb_fbx_value(document, node, 0).integer, class, node, NULL, -1};
            entries[objects->count++] = (entry){object->id, object, &object->links};
        }
    }
    qsort(entries, objects->count, sizeof *entries, by_id);
    connect(document, entries, objects->count);
    return TB_OK;
}

uint32_t tb_fbx_number_objects(const fbx_objects *objects, fbx_class class) {
    int count = 0;
    FBX_EACH_OBJECT(object, objects) {
        if (object->class == class) {
            object->index = count++;
        }
    }
    return (uint32_t)count;
}

fbx_object *tb_fbx_linked(const fbx_object *object, fbx_class class) {
    FBX_EACH_LINK(link, object) {
        if (link->source->class == class) {
            return link->source;
        }
    }
    return NULL;
}

uint32_t tb_fbx_count_linked(const fbx_object *object, fbx_class class) {
    uint32_t count = 0;
    FBX_EACH_LINK(link, object) {
        count += link->source->class == class;
    }
    return count;
}

const char *tb_fbx_object_name(fbx_document *document, const fbx_object *object) {
    /* Binary has "name\0\1Class", which ends by itself. ASCII has "Class::name". */
    const char *name = tb_fbx_string(document, tb_fbx_value(document, object->node, 1).body);
    const char *separator = document->ascii ? strstr(name, "::") : NULL;
    return separator ? separator + 2 : name;
}

static fbx_node *first_property(const fbx_node *node) {
    const fbx_node *list = tb_fbx_child(node, "Properties70");
    return list ? list->child : NULL;
}

void tb_fbx_read_properties(const fbx_document *document, const fbx_node *node,
                            const fbx_property *table, void *out) {
    for (const fbx_node *row = first_property(node); row; row = row->next) {
        tb_span values = row->values;
        tb_span name = tb_fbx_next_value(document, &values).body;
        const fbx_property *property = table;
        while (property->name && !fbx_is(name, property->name)) {
            property++;
        }
        size_t end = FBX_PROPERTY_VALUE + property->size / sizeof(float);
        for (size_t i = 1; property->name && i < end; i++) {
            fbx_value value = tb_fbx_next_value(document, &values);
            if (i >= FBX_PROPERTY_VALUE && value.kind == FBX_NUMBER &&
                fabs(value.number) <= FLT_MAX) {
                float number = (float)value.number;
                size_t offset = property->offset + (i - FBX_PROPERTY_VALUE) * sizeof number;
                memcpy((uint8_t *)out + offset, &number, sizeof number);
            }
        }
    }
}

fbx_node *tb_fbx_property(const fbx_document *document, const fbx_node *node, const char *name) {
    fbx_node *row = first_property(node);
    while (row && !fbx_is(tb_fbx_value(document, row, 0).body, name)) {
        row = row->next;
    }
    return row;
}

const fbx_node *tb_fbx_template(const fbx_document *document, const char *type) {
    const fbx_node *row = tb_fbx_child(tb_fbx_child(&document->root, "Definitions"), "ObjectType");
    while (row && !fbx_is(tb_fbx_value(document, row, 0).body, type)) {
        row = row->next;
    }
    return tb_fbx_child(row, "PropertyTemplate");
}
