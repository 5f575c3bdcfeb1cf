/* OBJ's lists and statements into meshes. Each object is one, or each group in a file that has no
 * objects. Neighbours whose vertices mingle stay one mesh, so that a mesh owns a stretch of the
 * vertex list and a vertex has one baked value. */
#include "base/kernel.h"
#include "formats/obj/document.h"
#include "formats/tag_lines.h"

#include <stdlib.h>

/* Faces of one object, with one material and the same attributes. */
typedef struct stretch {
    uint32_t first_face;
    uint32_t absent;
    int material;
    tb_span name;
    bool starts_object;
    uint32_t low[OBJ_LISTS]; /* the indices that it uses: none where low is above high */
    uint32_t high[OBJ_LISTS];
    uint32_t lowest_onward; /* position, in this stretch and all later ones */
} stretch;

typedef struct assembler {
    tb_obj *obj;
    tb_arena *arena;
    const char *splitter; /* "o" or "g" */
    stretch current;
    tb_buffer stretches;
    size_t polypainted; /* vertices so far */
    bool failed;
} assembler;

static void each_statement(assembler *self, void (*visit)(assembler *, tb_obj_statement)) {
    for (size_t i = 0; i < self->obj->chunk_count; i++) {
        const tb_buffer *statements = &self->obj->chunks[i].statements;
        for (size_t k = 0; k < statements->size / sizeof(tb_obj_statement); k++) {
            visit(self, ((const tb_obj_statement *)statements->data)[k]);
        }
    }
}

/* ZBrush writes "#MRGB" and then MMRRGGBB in hexadecimal for each vertex, where MM is a mask. */
static void read_polypaint(assembler *self, tb_span digits) {
    tb_obj *obj = self->obj;
    for (; digits.size >= 8 && self->polypainted < tb_obj_total(obj, OBJ_POSITION);
         digits = (tb_span){digits.data + 8, digits.size - 8}) {
        char word[9] = {0};
        memcpy(word, digits.data, 8);
        unsigned long code = strtoul(word, NULL, 16) << 8 | 0xFF;
        size_t vertex = self->polypainted++;
        for (int k = 0; k < 4 && !obj->colored[vertex]; k++) {
            obj->colors[4 * vertex + k] = (float)(code >> (24 - 8 * k) & 0xFF) / 255;
        }
        obj->colored[vertex] = true;
        obj->has_colors = true;
    }
}

static void survey(assembler *self, tb_obj_statement statement) {
    tb_obj_line *line = &statement.line;
    tb_span comment = tb_obj_comment(line);
    if (tb_starts_with(comment, "MRGB ")) {
        read_polypaint(self, tb_trim((tb_span){comment.data + 5, comment.size - 5}));
    } else if (tb_obj_take(line, "o")) {
        self->splitter = "o";
    } else if (tb_obj_take(line, "l") || tb_obj_take(line, "p") || tb_obj_take(line, "curv")) {
        self->obj->has_other_shapes = true;
    } else if (tb_obj_take(line, "surf")) {
        self->obj->has_other_shapes = true;
        while (tb_obj_has_word(line)) {
            tb_span word = tb_obj_word(line);
            const uint8_t *slash = memchr(word.data, '/', word.size);
            self->obj->has_free_normals |=
                slash && memchr(slash + 1, '/', word.size - (size_t)(slash + 1 - word.data));
        }
    }
}

static int material_number(assembler *self, tb_span name) {
    json_t *numbers = self->obj->material_numbers;
    const json_t *known = json_object_getn(numbers, (const char *)name.data, name.size);
    if (known) {
        return (int)json_integer_value(known);
    }
    int number = (int)json_object_size(numbers);
    self->failed |= json_object_setn_new_nocheck(numbers, (const char *)name.data, name.size,
                                                 json_integer(number)) != 0;
    return number;
}

/* Ends the current stretch before `face`, if it has any faces. */
static void end_stretch(assembler *self, uint32_t face) {
    if (face > self->current.first_face) {
        tb_buffer_append(&self->stretches, &self->current, sizeof self->current);
        self->current.first_face = face;
        self->current.starts_object = false;
    }
}

static void cut_stretches(assembler *self, tb_obj_statement statement) {
    if (statement.is_face) {
        if (statement.absent != self->current.absent) {
            end_stretch(self, statement.face);
            self->current.absent = statement.absent;
        }
    } else if (tb_obj_take(&statement.line, "usemtl")) {
        int material = material_number(self, tb_obj_rest(&statement.line));
        if (material != self->current.material) {
            end_stretch(self, statement.face);
            self->current.material = material;
        }
    } else if (tb_obj_take(&statement.line, self->splitter)) {
        end_stretch(self, statement.face);
        self->current.name = tb_obj_rest(&statement.line);
        self->current.starts_object = true;
    }
}

static void read_tag(assembler *self, tb_obj_statement statement) {
    tb_tag_line_read(tb_obj_comment(&statement.line), &self->obj->model->scene);
}

/* One added to OBJ_NO_INDEX gives zero, so it sets neither bound. */
TB_KERNEL static void find_bounds(const uint32_t *indices, size_t count, uint32_t *low,
                                  uint32_t *high) {
    uint32_t lowest = OBJ_NO_INDEX;
    uint32_t past = 0;
#pragma omp simd reduction(min : lowest) reduction(max : past)
    for (size_t i = 0; i < count; i++) {
        lowest = indices[i] < lowest ? indices[i] : lowest;
        past = indices[i] + 1 > past ? indices[i] + 1 : past;
    }
    *low = lowest;
    *high = past > 0 ? past - 1 : 0;
}

/* `stretches` has one more after them, where the faces end. */
static void measure(const tb_obj *obj, stretch *stretches, size_t count) {
    uint32_t lowest = OBJ_NO_INDEX;
    for (size_t i = count; i-- > 0;) {
        stretch *each = &stretches[i];
        uint32_t start = obj->face_starts[each->first_face];
        uint32_t end = obj->face_starts[each[1].first_face];
        for (int list = 0; list < OBJ_LISTS; list++) {
            each->low[list] = OBJ_NO_INDEX;
            if (obj->indices[list]) {
                find_bounds(obj->indices[list] + start, end - start, &each->low[list],
                            &each->high[list]);
            }
        }
        lowest = each->low[0] < lowest ? each->low[0] : lowest;
        each->lowest_onward = lowest;
    }
}

/* The part of a list that some stretches use, with their indices counted from its start. */
static tb_attribute take_list(const tb_obj *obj, const stretch *first, const stretch *end, int list,
                              uint32_t *origin) {
    uint32_t low = OBJ_NO_INDEX;
    uint32_t high = 0;
    for (const stretch *each = first; each < end; each++) {
        low = each->low[list] < low ? each->low[list] : low;
        high = each->high[list] > high ? each->high[list] : high;
    }
    *origin = low;
    if (low > high) {
        return (tb_attribute){0};
    }
    uint32_t *indices = obj->indices[list] + obj->face_starts[first->first_face];
    size_t count = obj->face_starts[end->first_face] - obj->face_starts[first->first_face];
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
        indices[i] = indices[i] == OBJ_NO_INDEX ? 0 : indices[i] - low;
    }
    const uint32_t *vertices = obj->indices[0] + obj->face_starts[first->first_face];
    bool by_vertex = list > 0 && memcmp(indices, vertices, count * sizeof *indices) == 0;
    int width = tb_obj_width(list);
    return (tb_attribute){obj->lists[list] + (size_t)low * width, high - low + 1, width,
                          by_vertex ? vertices : indices};
}

static void take_colors(const tb_obj *obj, uint32_t first_vertex, tb_mesh *mesh) {
    const uint8_t *colored = obj->colored + first_vertex;
    if (!obj->has_colors || !memchr(colored, true, mesh->vertex_count)) {
        return;
    }
    float *colors = obj->colors + (size_t)4 * first_vertex;
    for (size_t i = 0; i < (size_t)4 * mesh->vertex_count; i++) {
        colors[i] = colored[i / 4] ? colors[i] : 1;
    }
    mesh->attributes[TB_COLOR] =
        (tb_attribute){colors, mesh->vertex_count, 4, mesh->corner_vertices};
}

static void take_faces(assembler *self, uint32_t first, uint32_t end, tb_mesh *mesh) {
    const uint32_t *starts = self->obj->face_starts + first;
    mesh->face_count = end - first;
    mesh->corner_count = starts[mesh->face_count] - starts[0];
    mesh->corner_vertices = self->obj->indices[OBJ_POSITION] + starts[0];
    if (mesh->corner_count == 3 * mesh->face_count) {
        return;
    }
    mesh->face_starts = TB_NEW(self->arena, uint32_t, mesh->face_count + 1);
    self->failed |= !mesh->face_starts;
    for (uint32_t face = 0; mesh->face_starts && face <= mesh->face_count; face++) {
        mesh->face_starts[face] = starts[face] - starts[0];
    }
}

static void add_mesh(assembler *self, const stretch *first, const stretch *end) {
    tb_obj *obj = self->obj;
    tb_scene *scene = &obj->model->scene;
    struct tb_obj_origin *origin = &obj->origins[scene->mesh_count];
    tb_mesh *mesh = &scene->meshes[scene->mesh_count];
    tb_node *node = &scene->nodes[scene->node_count++];
    *node = tb_node_defaults();
    node->mesh = (int)scene->mesh_count++;
    node->name = mesh->name = tb_arena_text(self->arena, first->name.data, first->name.size);
    origin->face = first->first_face;
    take_faces(self, first->first_face, end->first_face, mesh);
    tb_attribute positions = take_list(obj, first, end, OBJ_POSITION, &origin->first[OBJ_POSITION]);
    mesh->positions = (tb_vec3 *)positions.values;
    mesh->vertex_count = positions.count;
    mesh->attributes[TB_UV0] = take_list(obj, first, end, OBJ_UV, &origin->first[OBJ_UV]);
    mesh->attributes[TB_NORMAL] =
        take_list(obj, first, end, OBJ_NORMAL, &origin->first[OBJ_NORMAL]);
    take_colors(obj, origin->first[OBJ_POSITION], mesh);
    node->material_count = mesh->run_count = (uint32_t)(end - first);
    mesh->runs = TB_NEW(self->arena, tb_mesh_run, mesh->run_count);
    node->materials = TB_NEW(self->arena, int, mesh->run_count);
    self->failed |= !mesh->name || !mesh->runs || !node->materials;
    uint32_t present = (mesh->attributes[TB_UV0].values ? 1U << TB_UV0 : 0) |
                       (mesh->attributes[TB_NORMAL].values ? 1U << TB_NORMAL : 0);
    for (uint32_t i = 0; !self->failed && i < mesh->run_count; i++) {
        mesh->runs[i] = (tb_mesh_run){first[i].first_face - first->first_face,
                                      first[i + 1].first_face - first[i].first_face, (int)i,
                                      first[i].absent & present};
        node->materials[i] = first[i].material;
    }
}

static void add_meshes(assembler *self, stretch *stretches, size_t count) {
    tb_scene *scene = &self->obj->model->scene;
    measure(self->obj, stretches, count);
    size_t mesh_count = 0;
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        stretches[i].starts_object =
            i == 0 || (stretches[i].starts_object && stretches[i].lowest_onward > highest);
        mesh_count += stretches[i].starts_object;
        highest = stretches[i].high[0] > highest ? stretches[i].high[0] : highest;
    }
    scene->meshes = TB_NEW(self->arena, tb_mesh, mesh_count);
    scene->nodes = TB_NEW(self->arena, tb_node, mesh_count);
    self->obj->origins = TB_NEW(self->arena, struct tb_obj_origin, mesh_count);
    self->failed |= !scene->meshes || !scene->nodes || !self->obj->origins;
    for (size_t start = 0, end = 1; !self->failed && end <= count; end++) {
        if (end == count || stretches[end].starts_object) {
            add_mesh(self, &stretches[start], &stretches[end]);
            start = end;
        }
    }
}

static void add_materials(assembler *self) {
    tb_scene *scene = &self->obj->model->scene;
    json_t *numbers = self->obj->material_numbers;
    scene->materials = TB_NEW(self->arena, tb_material, json_object_size(numbers));
    self->failed |= !scene->materials;
    for (void *at = json_object_iter(numbers); at && !self->failed;
         at = json_object_iter_next(numbers, at)) {
        tb_material *material = &scene->materials[scene->material_count++];
        *material = tb_material_defaults();
        material->name =
            tb_arena_text(self->arena, json_object_iter_key(at), json_object_iter_key_len(at));
        self->failed |= !material->name;
    }
}

tb_status tb_obj_assemble(tb_obj *obj, tb_log *log) {
    obj->material_numbers = json_object();
    assembler self = {obj, &obj->model->arena, "g", {.material = -1}};
    each_statement(&self, survey);
    each_statement(&self, cut_stretches);
    end_stretch(&self, (uint32_t)tb_obj_total(obj, OBJ_FACE));
    size_t count = self.stretches.size / sizeof(stretch);
    tb_buffer_append(&self.stretches, &self.current, sizeof self.current);
    self.failed |= self.stretches.failed;
    if (!self.failed) {
        add_meshes(&self, (stretch *)self.stretches.data, count);
        add_materials(&self);
        each_statement(&self, read_tag);
    }
    tb_buffer_free(&self.stretches);
    return self.failed ? tb_out_of_memory(log) : TB_OK;
}
