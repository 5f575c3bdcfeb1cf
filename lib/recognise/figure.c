/* Poses and triangulates what a scene shows. */
#include "recognise/figure.h"

#include "mesh/selection.h"
#include "mesh/surface.h"
#include "mesh/weld.h"
#include "recognise/outline_guess.h"

#include <string.h>

/* Looser than a bake's, since one face is often several meshes under different transforms. */
#define WELD_SHARE 1e-5F

/* Further out than this, a place is a broken transform's, and its square would overflow. */
#define FARTHEST 1e15F

static bool is_shown(const tb_node *node) {
    return node->mesh >= 0 && !node->hidden;
}

static tb_status allocate(figure *self) {
    const tb_scene *scene = self->scene;
    size_t points = 0;
    size_t triangles = 0;
    size_t parts = 0;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        if (is_shown(&scene->nodes[i])) {
            const tb_mesh *mesh = &scene->meshes[scene->nodes[i].mesh];
            points += mesh->vertex_count;
            triangles += mesh->corner_count - 2 * (size_t)mesh->face_count;
            parts += mesh->run_count;
        }
    }
    bool too_many_parts = parts > TB_MAX_BYTES / sizeof(tb_anatomy_part);
    if (triangles > TB_MAX_TRIANGLES || points > 3 * (size_t)TB_MAX_TRIANGLES || too_many_parts) {
        return tb_fail(self->log, TB_UNSUPPORTED,
                       "with its instances, the model is over the limit of %d triangles",
                       TB_MAX_TRIANGLES);
    }
    tb_arena *scratch = &self->scratch;
    self->points = TB_NEW_UNSET(scratch, tb_vec3, points);
    self->first_points = TB_NEW(scratch, uint32_t, scene->node_count);
    self->triangles = TB_NEW_UNSET(scratch, figure_triangle, triangles);
    self->features = TB_NEW(scratch, uint8_t, triangles);
    self->reasons = TB_NEW(scratch, uint8_t, triangles);
    self->parts = TB_NEW(scratch, figure_part, parts);
    self->anatomy->parts = TB_NEW(self->arena, tb_anatomy_part, parts);
    self->base_maps = TB_NEW(scratch, const tb_image *, scene->material_count + 1);
    self->asked = TB_NEW(scratch, bool, scene->material_count + 1);
    bool allocated = self->points && self->first_points && self->triangles && self->features &&
                     self->reasons && self->parts && self->anatomy->parts && self->base_maps &&
                     self->asked;
    return allocated ? TB_OK : tb_out_of_memory(self->log);
}

/* One node on its way into the figure. */
typedef struct shown_node {
    uint32_t index;
    const tb_mesh *mesh;
    tb_posed_mesh posed;
    tb_triangles cut;
    tb_hint hint;
    bool is_painted;
} shown_node;

/* Our own bakes are tagged, and other bakers' outlines are told by their values. */
static bool is_painted(const tb_mesh *mesh) {
    static const char *const bakes[] = {"outline", "curvature", "width"};

    const tb_attribute *colors = &mesh->attributes[TB_COLOR];
    for (size_t i = 0; colors->values && i < TB_COUNT(bakes); i++) {
        tb_channels taken = tb_channels_of(colors, bakes[i]);
        if (taken.count > 1 || (taken.count == 1 && taken.places[0] != TB_ALPHA)) {
            return false;
        }
    }
    tb_outline_encoding encoding;
    return colors->values &&
           !(tb_recognise_outline(mesh, &encoding) && encoding.store == TB_STORE_COLOR);
}

static bool is_mirrored(const shown_node *node, const tb_mesh_run *run) {
    if (run->face_count == 0) {
        return false;
    }
    uint32_t vertex = node->mesh->corner_vertices[tb_run_start(node->mesh, run)];
    tb_affine transform = tb_posed_transform(&node->posed, vertex);
    transform = (tb_affine){tb_normalize(transform.x), tb_normalize(transform.y),
                            tb_normalize(transform.z)};
    return tb_affine_determinant(&transform) < 0;
}

static tb_status add_triangles(figure *self, const shown_node *node, const tb_mesh_run *run,
                               uint32_t part) {
    const tb_mesh *mesh = node->mesh;
    bool mirrored = is_mirrored(node, run);
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        for (uint32_t i = tb_face_triangle(mesh, face); i < tb_face_triangle(mesh, face + 1); i++) {
            TB_TRY(carry_on_at(self, self->triangle_count));
            figure_triangle triangle = {.face = face, .part = part};
            for (int k = 0; k < 3; k++) {
                triangle.corners[k] = tb_triangle_corner(&node->cut, i, mirrored ? 2 - k : k);
                triangle.points[k] =
                    self->first_points[node->index] + mesh->corner_vertices[triangle.corners[k]];
            }
            self->features[self->triangle_count] = UNDECIDED;
            self->triangles[self->triangle_count++] = triangle;
        }
    }
    return TB_OK;
}

/* `hints` is by material. "Skin" in a mesh named "Face" is the face's. */
static tb_status add_part(figure *self, const shown_node *node, uint32_t run,
                          const tb_material *plain, const tb_hint *hints) {
    const tb_scene *scene = self->scene;
    int material = tb_run_material(&scene->nodes[node->index], &node->mesh->runs[run]);
    uint32_t index = (uint32_t)self->anatomy->part_count++;
    self->anatomy->parts[index] = (tb_anatomy_part){node->index, run, material};
    figure_part *part = &self->parts[index];
    *part = (figure_part){node->mesh, plain, scene->material_count, self->triangle_count};
    part->is_painted = node->is_painted;
    if (material >= 0) {
        part->material = &scene->materials[material];
        part->look = (uint32_t)material;
        part->hint = hints[material];
    }
    bool node_tells_more = part->hint <= TB_HINT_SKIN && node->hint > TB_HINT_SKIN;
    part->hint = part->hint == TB_HINT_NONE || node_tells_more ? node->hint : part->hint;
    TB_TRY(add_triangles(self, node, &node->mesh->runs[run], index));
    part->end = self->triangle_count;
    return TB_OK;
}

static tb_status add_node(figure *self, uint32_t index, const tb_material *plain,
                          const tb_hint *hints) {
    const tb_node *source = &self->scene->nodes[index];
    shown_node node = {index, &self->scene->meshes[source->mesh]};
    node.is_painted = is_painted(node.mesh);
    node.hint = tb_name_hint(source->name);
    node.hint = node.hint ? node.hint : tb_name_hint(node.mesh->name);
    TB_TRY(tb_node_pose(self->scene, source, &self->scratch, &node.posed, self->log));
    TB_TRY(tb_mesh_triangulate(node.mesh, &self->scratch, &node.cut, self->log));
    self->first_points[index] = self->point_count;
    for (uint32_t i = 0; i < node.mesh->vertex_count; i++) {
        tb_vec3 at = node.posed.positions[i];
        bool sound = fabsf(at.x) + fabsf(at.y) + fabsf(at.z) < FARTHEST;
        self->points[self->point_count++] = sound ? at : (tb_vec3){0, 0, 0};
    }
    for (uint32_t run = 0; run < node.mesh->run_count; run++) {
        TB_TRY(add_part(self, &node, run, plain, hints));
    }
    return TB_OK;
}

/* A vertex that no triangle uses must not stretch the box, nor the radius of the weld. */
static void normalise(figure *self) {
    tb_box bounds = tb_box_empty();
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        for (int k = 0; k < 3; k++) {
            tb_box_grow(&bounds, triangle_point(self, i, k));
        }
    }
    float size = tb_box_longest_side(bounds);
    self->size = size > 1 / FARTHEST ? size : 1;
    self->centre = self->triangle_count > 0 ? tb_box_centre(bounds) : (tb_vec3){0, 0, 0};
    for (uint32_t i = 0; i < self->point_count; i++) {
        tb_vec3 at = figure_point(self, self->points[i]);
        self->points[i] = tb_min3(tb_max3(at, (tb_vec3){-1, -1, -1}), (tb_vec3){1, 1, 1});
    }
    for (uint32_t i = 0; i < self->triangle_count; i++) {
        self->triangles[i].area = tb_length(triangle_normal(self, i)) / 2;
    }
}

static void sorted_places(const figure *self, uint32_t triangle, uint32_t places[3]) {
    const uint32_t *points = self->triangles[triangle].points;
    uint32_t a = self->welded[points[0]];
    uint32_t b = self->welded[points[1]];
    uint32_t c = self->welded[points[2]];
    uint32_t least = a < b ? a : b;
    uint32_t most = a < b ? b : a;
    places[0] = c < least ? c : least;
    places[2] = c > most ? c : most;
    places[1] = a + b + c - places[0] - places[2];
}

static bool is_second_layer(const figure *self, uint32_t part) {
    const figure_part *own = &self->parts[part];
    return own->material->alpha_mode == TB_BLEND || own->hint >= TB_HINT_BLUSH ||
           is_hidden(self, part);
}

tb_status tb_figure_find_copies(figure *self) {
    size_t capacity = 1;
    while (capacity < 2 * (size_t)self->triangle_count) {
        capacity *= 2;
    }
    uint32_t *slots = TB_NEW(&self->scratch, uint32_t, capacity); /* a triangle + 1, or 0 */
    if (!slots) {
        return tb_out_of_memory(self->log);
    }
    for (int layer = 0; layer < 2; layer++) {
        for (uint32_t i = 0; i < self->triangle_count; i++) {
            TB_TRY(carry_on_at(self, i));
            if (is_second_layer(self, self->triangles[i].part) != layer) {
                continue;
            }
            uint32_t own[3];
            uint32_t other[3];
            sorted_places(self, i, own);
            uint32_t hash = own[0] * 0x9E3779B1U + own[1] * 0x85EBCA77U + own[2] * 0xC2B2AE3DU;
            size_t slot = (hash ^ hash >> 15) & (capacity - 1);
            for (; slots[slot]; slot = (slot + 1) & (capacity - 1)) {
                sorted_places(self, slots[slot] - 1, other);
                if (memcmp(own, other, sizeof own) == 0) {
                    break;
                }
            }
            slots[slot] = slots[slot] ? slots[slot] : i + 1;
            self->triangles[i].original = slots[slot] - 1;
        }
    }
    return TB_OK;
}

tb_status tb_figure_gather(figure *self) {
    const tb_scene *scene = self->scene;
    TB_TRY(allocate(self));
    tb_material *plain = TB_NEW(&self->scratch, tb_material, 1);
    tb_hint *hints = TB_NEW(&self->scratch, tb_hint, scene->material_count);
    if (!plain || !hints) {
        return tb_out_of_memory(self->log);
    }
    *plain = tb_material_defaults();
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const tb_material *material = &scene->materials[i];
        hints[i] = tb_name_hint(material->name);
        if (hints[i] == TB_HINT_NONE && material->other_name) {
            hints[i] = tb_name_hint(material->other_name);
        }
    }
    for (uint32_t i = 0; i < scene->node_count; i++) {
        TB_TRY(is_shown(&scene->nodes[i]) ? add_node(self, i, plain, hints) : TB_OK);
    }
    normalise(self);
    tb_welding welding;
    TB_TRY(
        tb_weld(self->points, self->point_count, WELD_SHARE, &self->scratch, &welding, self->log));
    self->welded = welding.leaders;
    return TB_OK;
}

const char *tb_figure_part_name(const figure *self, uint32_t part) {
    const tb_anatomy_part *shown = &self->anatomy->parts[part];
    const char *node = self->scene->nodes[shown->node].name;
    if (shown->material < 0) {
        return node[0] ? node : self->parts[part].mesh->name;
    }
    const char *label = tb_material_label(self->scene, shown->material, self->arena);
    return label ? label : self->parts[part].material->name;
}

bool tb_figure_selects(const figure *self, const tb_selection *selection, uint32_t triangle) {
    const tb_anatomy_part *part = &self->anatomy->parts[self->triangles[triangle].part];
    return tb_face_selected(selection, (uint32_t)self->scene->nodes[part->node].mesh, part->run,
                            self->triangles[triangle].face);
}
