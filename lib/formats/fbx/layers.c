#include "formats/fbx/layers.h"

#include "base/kernel.h"
#include "base/parallel.h"
#include "conventions/tag.h"

const fbx_layer_kind tb_fbx_binormals = {
    "LayerElementBinormal", "Binormals", "BinormalsIndex", "BinormalsW", 3, 102, 0};

const fbx_layer_kind *tb_fbx_layer_kind(int slot) {
    static const fbx_layer_kind kinds[] = {
        [TB_NORMAL] = {"LayerElementNormal", "Normals", "NormalsIndex", "NormalsW", 3, 101, 0},
        [TB_TANGENT] = {"LayerElementTangent", "Tangents", "TangentsIndex", "TangentsW", 3, 102, 0},
        [TB_COLOR] = {"LayerElementColor", "Colors", "ColorIndex", NULL, 4, 101, 1},
        [TB_UV0] = {"LayerElementUV", "UV", "UVIndex", NULL, 2, 101, 0}};
    return &kinds[slot - fbx_layer_number(slot)];
}

fbx_node *tb_fbx_element(const fbx_node *geometry, const fbx_layer_kind *kind, int number) {
    FBX_EACH_CHILD(child, geometry) {
        if (fbx_is(child->name, kind->element) && number-- == 0) {
            return child;
        }
    }
    return NULL;
}

typedef enum mapping { UNMAPPED, BY_CORNER, BY_VERTEX, BY_FACE, ALL_SAME } mapping;

static mapping mapping_of(const fbx_document *document, const fbx_node *element) {
    static const struct {
        const char *name;
        mapping mapping;
    } names[] = {{"ByPolygonVertex", BY_CORNER}, {"ByVertice", BY_VERTEX}, {"ByVertex", BY_VERTEX},
                 {"ByControlPoint", BY_VERTEX},  {"ByPolygon", BY_FACE},   {"AllSame", ALL_SAME}};
    tb_span name = tb_fbx_field(document, element, "MappingInformationType").body;
    for (size_t i = 0; i < TB_COUNT(names); i++) {
        if (fbx_is(name, names[i].name)) {
            return names[i].mapping;
        }
    }
    return UNMAPPED;
}

static void want_element(fbx_document *document, fbx_array **wanted, const fbx_node *geometry,
                         const fbx_layer_kind *kind, int number) {
    const fbx_node *element = tb_fbx_element(geometry, kind, number);
    tb_fbx_want(document, wanted, element, kind->values, FBX_FLOATS);
    if (!fbx_is(tb_fbx_field(document, element, "ReferenceInformationType").body, "Direct")) {
        tb_fbx_want(document, wanted, element, kind->indices, FBX_INTEGERS);
    }
}

void tb_fbx_want_layers(fbx_document *document, fbx_array **wanted, const fbx_node *geometry,
                        bool geometry_only) {
    const fbx_node *tangents = tb_fbx_element(geometry, tb_fbx_layer_kind(TB_TANGENT), 0);
    bool with_tangents = !geometry_only || tb_fbx_child(tangents, FBX_TAG_NODE);
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        if (slot != TB_TANGENT || with_tangents) {
            want_element(document, wanted, geometry, tb_fbx_layer_kind(slot),
                         fbx_layer_number(slot));
        }
    }
    if (with_tangents) {
        want_element(document, wanted, geometry, &tb_fbx_binormals, 0);
    }
    tb_fbx_want(document, wanted, tb_fbx_child(geometry, "LayerElementMaterial"), "Materials",
                FBX_INTEGERS);
}

typedef struct layer_reader {
    fbx_document *document;
    const fbx_geometry *geometry;
    tb_mesh *mesh;
    tb_log *log;
} layer_reader;

/* Which of an element's entries is about a corner. */
static uint32_t entry_of(const layer_reader *r, mapping mapped, uint32_t face, uint32_t corner) {
    switch (mapped) {
    case BY_CORNER:
        return r->geometry->file_corners ? r->geometry->file_corners[corner] : corner;
    case BY_VERTEX:
        return r->mesh->corner_vertices[corner];
    case BY_FACE:
        return r->geometry->file_faces ? r->geometry->file_faces[face] : face;
    default:
        return 0;
    }
}

typedef struct resolving {
    const layer_reader *reader;
    mapping mapped;
    const fbx_array *listed;
    uint32_t count;
    uint32_t *indices;
    atomic_bool *filled;
    atomic_bool *lost;
} resolving;

static void resolve_faces(const void *context, uint32_t first, uint32_t end) {
    resolving self = *(const resolving *)context;
    const tb_mesh *mesh = self.reader->mesh;
    for (uint32_t face = first; face < end; face++) {
        for (uint32_t c = tb_face_start(mesh, face); c < tb_face_start(mesh, face + 1); c++) {
            uint32_t index = entry_of(self.reader, self.mapped, face, c);
            if (self.listed->count > 0) {
                index = index < self.listed->count ? self.listed->integers[index] : self.count;
            }
            self.indices[c] = index < self.count ? index : self.count;
            if (index >= self.count && !*self.filled) {
                *self.filled = true;
            }
            if (index >= self.count && index != UINT32_MAX && !*self.lost) { /* -1 means unset */
                *self.lost = true;
            }
        }
    }
}

/* The general case. A corner whose value is missing gets the filler, which is one past the last. */
static void resolve_indices(const layer_reader *r, const fbx_layer_kind *kind, mapping mapped,
                            const fbx_array *listed, tb_attribute *attribute) {
    const tb_mesh *mesh = r->mesh;
    uint32_t *indices = tb_fbx_alloc(r->document, mesh->corner_count, sizeof *indices);
    if (!indices) {
        *attribute = (tb_attribute){0};
        return;
    }
    uint32_t count = attribute->count;
    atomic_bool filled = false;
    atomic_bool lost = false;
    resolving work = {r, mapped, listed, count, indices, &filled, &lost};
    tb_parallel_ranges(mesh->face_count, TB_ITEMS_PER_RANGE, resolve_faces, &work);
    for (int k = 0; k < kind->width; k++) {
        attribute->values[(size_t)count * kind->width + k] = kind->filler;
    }
    attribute->count += filled;
    attribute->indices = indices;
    if (lost) {
        tb_warn(r->log, "mesh '%s' has too few %s for its corners; the rest count as unset",
                mesh->name, kind->values);
    }
}

static tb_attribute read_element(const layer_reader *r, const fbx_layer_kind *kind, int number) {
    const tb_mesh *mesh = r->mesh;
    const fbx_node *element = tb_fbx_element(r->geometry->node, kind, number);
    const fbx_array *values = fbx_decoded(element, kind->values);
    const fbx_array *listed = fbx_decoded(element, kind->indices);
    mapping mapped = mapping_of(r->document, element);
    tb_attribute attribute = {values->floats, values->count / (uint32_t)kind->width, kind->width};
    tb_span tag = tb_fbx_field(r->document, element, FBX_TAG_NODE).body;
    if (attribute.count == 0 || mapped == UNMAPPED || fbx_is(tag, FBX_UNUSED_TAG)) {
        return (tb_attribute){0};
    }
    attribute.tag = tb_tag_from(tag);
    bool in_step = mapped == BY_CORNER && !r->geometry->file_corners;
    if (in_step && listed->count >= mesh->corner_count && listed->largest < attribute.count) {
        attribute.indices = listed->integers;
    } else if (mapped == BY_VERTEX && listed->count == 0 && attribute.count >= mesh->vertex_count) {
        attribute.indices = mesh->corner_vertices;
    } else if (!in_step || listed->count > 0 || attribute.count < mesh->corner_count) {
        resolve_indices(r, kind, mapped, listed, &attribute);
    }
    return attribute;
}

typedef struct signing {
    const tb_mesh *mesh;
    const tb_attribute *binormals;
    tb_vec4 *values;
} signing;

static void sign_corners(const void *context, uint32_t first, uint32_t end) {
    const signing *self = context;
    const tb_attribute *normals = &self->mesh->attributes[TB_NORMAL];
    for (uint32_t corner = first; corner < end; corner++) {
        tb_vec3 tangent = tb_attribute_vec3(&self->mesh->attributes[TB_TANGENT], corner);
        bool mirrored = normals->values && self->binormals->values &&
                        tb_dot(tb_cross(tb_attribute_vec3(normals, corner), tangent),
                               tb_attribute_vec3(self->binormals, corner)) < 0;
        self->values[corner] = (tb_vec4){tangent.x, tangent.y, tangent.z, mirrored ? -1.0F : 1.0F};
    }
}

/* Exporters disagree about TangentsW, so as engines do we take the sign from the binormal. */
static void add_tangent_signs(const layer_reader *r) {
    tb_mesh *mesh = r->mesh;
    tb_attribute *tangents = &mesh->attributes[TB_TANGENT];
    tb_attribute binormals = read_element(r, &tb_fbx_binormals, 0);
    tb_vec4 *values = tb_fbx_alloc(r->document, mesh->corner_count, sizeof *values);
    if (!values) {
        return;
    }
    tb_parallel_ranges(mesh->corner_count, TB_ITEMS_PER_RANGE, sign_corners,
                       &(signing){mesh, &binormals, values});
    *tangents = (tb_attribute){(float *)values, mesh->corner_count, 4, NULL, tangents->tag};
}

static void read_runs(const layer_reader *r) {
    tb_mesh *mesh = r->mesh;
    const fbx_node *element = tb_fbx_child(r->geometry->node, "LayerElementMaterial");
    const fbx_array *slots = fbx_decoded(element, "Materials");
    mapping mapped = mapping_of(r->document, element) == BY_FACE ? BY_FACE : ALL_SAME;
    tb_buffer runs = {0};
    tb_mesh_run *run = NULL;
    for (uint32_t face = 0; face < mesh->face_count && !runs.failed; face++) {
        uint32_t entry = entry_of(r, mapped, face, 0);
        int slot = entry < slots->count ? tb_max_int((int)slots->integers[entry], -1) : 0;
        if (run && run->material_slot == slot) {
            run->face_count++;
        } else if ((run = tb_buffer_extend(&runs, sizeof *run)) != NULL) {
            *run = (tb_mesh_run){.first_face = face, .face_count = 1, .material_slot = slot};
        }
    }
    mesh->runs = tb_fbx_keep(r->document, &runs);
    mesh->run_count = (uint32_t)(runs.size / sizeof *run);
}

void tb_fbx_read_layers(fbx_document *document, const fbx_geometry *geometry, tb_mesh *mesh,
                        tb_log *log) {
    layer_reader r = {document, geometry, mesh, log};
    read_runs(&r);
    for (int slot = 0; slot < TB_SLOT_COUNT; slot++) {
        mesh->attributes[slot] = read_element(&r, tb_fbx_layer_kind(slot), fbx_layer_number(slot));
    }
    if (mesh->attributes[TB_TANGENT].values) {
        add_tangent_signs(&r);
    }
}
