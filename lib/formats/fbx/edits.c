/* Writes an attribute as a layer element: new, or in the place of the one that is there. */
#include "formats/fbx/fbx.h"

#define NEW_NAME "toonbake"
#define LAYER_VERSION 100
#define FIRST_VERSION_WITH_W 102

typedef struct editor {
    fbx_document *document;
    const fbx_geometry *geometry;
    fbx_new_array **new_arrays;
} editor;

static void set_array(const editor *e, fbx_node *element, const char *name, fbx_new_array array) {
    fbx_new_array *kept = tb_fbx_alloc(e->document, 1, sizeof *kept);
    array.node = tb_fbx_ensure(e->document, element, name);
    if (kept && array.node) {
        array.next = *e->new_arrays;
        *kept = array;
        *e->new_arrays = kept;
    }
}

static void set_field(const editor *e, fbx_node *parent, const char *name, const char *text) {
    tb_fbx_set_text(e->document, tb_fbx_ensure(e->document, parent, name), text);
}

static fbx_node *find_layer(const editor *e, int number) {
    FBX_EACH_CHILD(child, e->geometry->node) {
        if (fbx_is(child->name, "Layer") && tb_fbx_value(e->document, child, 0).integer == number) {
            return child;
        }
    }
    return NULL;
}

static bool is_listed(const editor *e, const fbx_layer_kind *kind, int64_t typed_index) {
    FBX_EACH_CHILD(layer, e->geometry->node) {
        FBX_EACH_CHILD(entry, layer) {
            if (fbx_is(tb_fbx_field(e->document, entry, "Type").body, kind->element) &&
                tb_fbx_field(e->document, entry, "TypedIndex").integer == typed_index) {
                return true;
            }
        }
    }
    return false;
}

/* Autodesk's SDK sees only the elements that a Layer lists. */
static void list_in_layer(const editor *e, const fbx_layer_kind *kind, int number) {
    fbx_document *document = e->document;
    if (is_listed(e, kind, number)) {
        return;
    }
    fbx_node *layer = find_layer(e, number);
    if (!layer) {
        layer = tb_fbx_append(document, e->geometry->node, "Layer");
        tb_fbx_set_integer(document, layer, number);
        tb_fbx_set_integer(document, tb_fbx_append(document, layer, "Version"), LAYER_VERSION);
    }
    fbx_node *entry = tb_fbx_append(document, layer, "LayerElement");
    set_field(e, entry, "Type", kind->element);
    tb_fbx_set_integer(document, tb_fbx_append(document, entry, "TypedIndex"), number);
}

/* Tangents and binormals are named for the UV set that they belong to. */
static const char *new_name(const editor *e, const fbx_layer_kind *kind, int number) {
    const fbx_layer_kind *uvs = tb_fbx_layer_kind(TB_UV0);
    if (kind == uvs) {
        const char *name = tb_arena_format(e->document->arena, NEW_NAME "_uv%d", number);
        e->document->out_of_memory |= !name;
        return name ? name : "";
    }
    if (kind == tb_fbx_layer_kind(TB_TANGENT) || kind == &tb_fbx_binormals) {
        const fbx_node *first = tb_fbx_element(e->geometry->node, uvs, 0);
        return tb_fbx_string(e->document, tb_fbx_field(e->document, first, "Name").body);
    }
    return kind == tb_fbx_layer_kind(TB_COLOR) ? NEW_NAME : "";
}

/* After the last of its kind, and otherwise before the first Layer. */
static fbx_node *add_element(const editor *e, const fbx_layer_kind *kind, int number) {
    fbx_node *geometry = e->geometry->node;
    fbx_node *previous = number > 0 ? tb_fbx_element(geometry, kind, number - 1) : NULL;
    for (fbx_node *child = geometry->child; number == 0 && child && !fbx_is(child->name, "Layer");
         child = child->next) {
        previous = child;
    }
    fbx_node *element = tb_fbx_insert(e->document, geometry, previous, kind->element);
    tb_fbx_set_integer(e->document, element, number);
    tb_fbx_set_integer(e->document, tb_fbx_append(e->document, element, "Version"), kind->version);
    set_field(e, element, "Name", new_name(e, kind, number));
    return element;
}

static fbx_node *write_element(const editor *e, const fbx_layer_kind *kind, int number,
                               fbx_value_table t) {
    fbx_node *element = tb_fbx_element(e->geometry->node, kind, number);
    bool has_w = kind->fourths && (element ? tb_fbx_child(element, kind->fourths) != NULL
                                           : kind->version >= FIRST_VERSION_WITH_W);
    element = element ? element : add_element(e, kind, number);
    set_field(e, element, "MappingInformationType", "ByPolygonVertex");
    set_field(e, element, "ReferenceInformationType", "IndexToDirect");
    set_array(e, element, kind->values,
              (fbx_new_array){.floats = t.values, .count = (size_t)t.count * kind->width});
    if (has_w && !t.fourths) {
        t.fourths = tb_fbx_alloc(e->document, t.count, sizeof *t.fourths);
        for (uint32_t i = 0; t.fourths && i < t.count; i++) {
            t.fourths[i] = 1;
        }
    }
    if (has_w) {
        set_array(e, element, kind->fourths,
                  (fbx_new_array){.floats = t.fourths, .count = t.count});
    }
    set_array(e, element, kind->indices,
              (fbx_new_array){.integers = t.indices, .count = e->geometry->file_corner_count});
    list_in_layer(e, kind, number);
    return element;
}

/* Engines number UV sets by their order, so those before `number` must exist. */
static void fill_uv_gap(const editor *e, int number) {
    for (int set = 0; set < number; set++) {
        const fbx_layer_kind *kind = tb_fbx_layer_kind(TB_UV0);
        if (tb_fbx_element(e->geometry->node, kind, set)) {
            continue;
        }
        fbx_value_table zeros = {
            tb_fbx_alloc(e->document, 2, sizeof(float)), NULL, 1,
            tb_fbx_alloc(e->document, e->geometry->file_corner_count, sizeof(uint32_t))};
        set_field(e, write_element(e, kind, set, zeros), FBX_TAG_NODE, FBX_UNUSED_TAG);
    }
}

/* A shape with no normals gets zeros, since Unity would compute them from its faces. */
static void steady_shape(const editor *e, const tb_shape *shape, fbx_node *node,
                         const bool *steady) {
    tb_vec3 *offsets = tb_fbx_alloc(e->document, shape->count, sizeof *offsets);
    bool changes = false;
    for (uint32_t i = 0; offsets && i < shape->count; i++) {
        const tb_vec3 *old = shape->normal_offsets ? &shape->normal_offsets[i] : NULL;
        if (steady[shape->vertices[i]]) {
            changes |= !old || tb_dot(*old, *old) > 0;
        } else if (old) {
            offsets[i] = *old;
        }
    }
    if (changes) {
        set_array(e, node, "Normals",
                  (fbx_new_array){.floats = (float *)offsets, .count = (size_t)3 * shape->count});
    }
}

void tb_fbx_apply_edit(fbx_file *file, const tb_edit *edit, const fbx_edit_tables *tables,
                       fbx_new_array **new_arrays) {
    const tb_mesh *mesh = &file->scene->meshes[edit->mesh];
    editor e = {&file->document, &file->geometries[edit->mesh], new_arrays};
    if (mesh->corner_count == 0) {
        return;
    }
    const fbx_layer_kind *kind = tb_fbx_layer_kind(edit->slot);
    int number = fbx_layer_number(edit->slot);
    fill_uv_gap(&e, number);
    for (uint32_t i = 0; edit->steady && i < mesh->shape_count; i++) {
        steady_shape(&e, &mesh->shapes[i], e.geometry->shapes[i], edit->steady);
    }
    if (edit->slot == TB_TANGENT) {
        write_element(&e, &tb_fbx_binormals, 0, tables->binormals);
    }
    fbx_node *element = write_element(&e, kind, number, tables->own);
    if (*edit->attribute.tag.text) {
        set_field(&e, element, FBX_TAG_NODE, edit->attribute.tag.text);
    } else {
        tb_fbx_remove(element, FBX_TAG_NODE);
    }
}
