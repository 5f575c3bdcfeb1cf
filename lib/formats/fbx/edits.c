/* Writes an attribute as a layer element: new, or in the place of the one that is there. */
#include "formats/fbx/fbx.h"

#include "formats/fbx/value_table.h"
#include "mesh/long_loops.h"

#include <stdlib.h>

#define NEW_NAME "toonbake"
#define LAYER_VERSION 100
#define FIRST_VERSION_WITH_W 102

typedef struct editor {
    fbx_document *document;
    const fbx_geometry *geometry;
    const tb_mesh *mesh;
    const tb_attribute *normals; /* as they will be written */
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

static tb_vec3 binormal_at(const tb_attribute *normals, const tb_attribute *tangents,
                           uint32_t corner) {
    tb_vec3 tangent = tb_attribute_vec3(tangents, corner);
    tb_vec3 normal = normals->values ? tb_attribute_vec3(normals, corner) : tangent;
    tb_vec3 across = tb_normalize(tb_cross(normal, tangent));
    if (tb_dot(across, across) > 0) {
        return tb_scale(across, tb_attribute_at(tangents, corner)[3] < 0 ? -1.0F : 1.0F);
    }
    /* An outline normal is often the normal itself. */
    tb_vec3 axis = fabsf(tangent.x) < 0.5F ? (tb_vec3){1, 0, 0} : (tb_vec3){0, 1, 0};
    return tb_normalize(tb_cross(axis, tangent));
}

typedef struct frame {
    tb_vec4 tangent;
    tb_vec3 binormal;
} frame;

#define FRAME_WIDTH ((int)(sizeof(frame) / sizeof(float)))

/* The corners that share a tangent nearly always share their normal too, and so one binormal.
 * `first` is by tangent: a corner that has it, counted from 1. A cancel leaves it unfinished. */
static void share_frames(const editor *e, const tb_attribute *tangents, uint32_t *first,
                         uint32_t *indices, tb_attribute *frames) {
    const tb_attribute *normals = e->normals;
    for (uint32_t corner = 0; corner < e->mesh->corner_count && tb_loop_goes_on(corner); corner++) {
        uint32_t *known = &first[tb_attribute_index(tangents, corner)];
        if (*known > 0 &&
            (!normals->values ||
             memcmp((const uint8_t *)tb_attribute_at(normals, *known - 1),
                    (const uint8_t *)tb_attribute_at(normals, corner), sizeof(tb_vec3)) == 0)) {
            indices[corner] = indices[*known - 1];
        } else {
            *known = corner + 1;
            indices[corner] = frames->count++;
            frame *own = (frame *)frames->values + indices[corner];
            memcpy(&own->tangent, tb_attribute_at(tangents, corner), sizeof own->tangent);
            own->binormal = binormal_at(normals, tangents, corner);
        }
    }
}

static fbx_value_table tabulate_frames(const editor *e, const tb_attribute *tangents) {
    const tb_mesh *mesh = e->mesh;
    uint32_t *first = tb_alloc_zeroed(tangents->count, sizeof *first);
    uint32_t *indices = tb_alloc(mesh->corner_count, sizeof *indices);
    tb_attribute frames = {tb_alloc(mesh->corner_count, sizeof(frame)), 0, FRAME_WIDTH, indices};
    fbx_value_table table = {0};
    if (first && indices && frames.values) {
        share_frames(e, tangents, first, indices, &frames);
        table = tb_fbx_tabulate(e->document, e->geometry, mesh, &frames, FRAME_WIDTH, false);
    } else {
        e->document->out_of_memory = true;
    }
    free(first);
    free(indices);
    free(frames.values);
    return table;
}

/* Importers drop tangents that come without binormals, and take the sign of w from them. The two
 * get the same indices, which are then found and deflated once. Returns the tangents' table. */
static fbx_value_table write_binormals(const editor *e, const tb_attribute *attribute) {
    fbx_value_table both = tabulate_frames(e, attribute);
    tb_vec3 *tangents = tb_fbx_alloc(e->document, both.count, sizeof *tangents);
    tb_vec3 *binormals = tb_fbx_alloc(e->document, both.count, sizeof *binormals);
    float *signs = tb_fbx_alloc(e->document, both.count, sizeof *signs);
    for (uint32_t i = 0; both.values && tangents && binormals && signs && i < both.count; i++) {
        frame own = ((const frame *)both.values)[i];
        tangents[i] = tb_xyz(own.tangent);
        signs[i] = own.tangent.w;
        binormals[i] = own.binormal;
    }
    write_element(e, &tb_fbx_binormals, 0,
                  (fbx_value_table){(float *)binormals, NULL, both.count, both.indices});
    return (fbx_value_table){(float *)tangents, signs, both.count, both.indices};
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

void tb_fbx_apply_edit(fbx_file *file, const tb_edit *edit, const tb_edit *new_normals,
                       fbx_new_array **new_arrays) {
    const tb_mesh *mesh = &file->scene->meshes[edit->mesh];
    editor e = {&file->document, &file->geometries[edit->mesh], mesh,
                new_normals ? &new_normals->attribute : &mesh->attributes[TB_NORMAL], new_arrays};
    if (e.mesh->corner_count == 0) {
        return;
    }
    const fbx_layer_kind *kind = tb_fbx_layer_kind(edit->slot);
    int number = fbx_layer_number(edit->slot);
    fill_uv_gap(&e, number);
    for (uint32_t i = 0; edit->steady && i < mesh->shape_count; i++) {
        steady_shape(&e, &mesh->shapes[i], e.geometry->shapes[i], edit->steady);
    }
    fbx_value_table values = edit->slot == TB_TANGENT
                                 ? write_binormals(&e, &edit->attribute)
                                 : tb_fbx_tabulate(e.document, e.geometry, e.mesh, &edit->attribute,
                                                   kind->width, edit->slot >= TB_UV0);
    fbx_node *element = write_element(&e, kind, number, values);
    if (*edit->attribute.tag.text) {
        set_field(&e, element, FBX_TAG_NODE, edit->attribute.tag.text);
    } else {
        tb_fbx_remove(element, FBX_TAG_NODE);
    }
}
