#include "lightmap/subject.h"

#include "image/color.h"
#include "mesh/long_loops.h"
#include "mesh/selection.h"
#include "mesh/surface.h"

#include <string.h>

#define FARTHEST_TILE 32.0F
#define HALF_CLEAR 0.5F /* a blended surface casts a shadow where it is more opaque than this */

/* The cosine of the most that a normal may lean from its face. One that was edited further would
 * send most of its rays into its own surface. */
#define STEEPEST_LEAN 0.3F

static bool is_selected(const tb_scene *scene, const tb_selection *selection,
                        const tb_anatomy_part *part) {
    uint32_t index = (uint32_t)scene->nodes[part->node].mesh;
    return tb_run_selected(selection, index, part->run);
}

bool tb_subject_takes(const tb_scene *scene, const tb_selection *selection,
                      const tb_anatomy_part *part) {
    const tb_mesh *mesh = &scene->meshes[scene->nodes[part->node].mesh];
    const tb_mesh_run *run = &mesh->runs[part->run];
    return !part->hidden && run->face_count > 0 && tb_run_has(mesh, run, TB_UV0) &&
           is_selected(scene, selection, part);
}

/* One node's mesh, ready to be cut into triangles. */
typedef struct shown_mesh {
    const tb_mesh *mesh;
    tb_posed_mesh posed;
    tb_triangles triangles;
    tb_attribute normals;
} shown_mesh;

static tb_status show_mesh(const tb_scene *scene, const tb_node *node, tb_arena *arena,
                           shown_mesh *shown, tb_log *log) {
    shown->mesh = &scene->meshes[node->mesh];
    TB_TRY(tb_node_pose(scene, node, arena, &shown->posed, log));
    TB_TRY(tb_mesh_triangulate(shown->mesh, arena, &shown->triangles, log));
    return tb_mesh_shading_normals(shown->mesh, arena, &shown->normals, log);
}

/* False for a triangle with no area. */
static bool place(const shown_mesh *shown, const uint32_t corners[3], tb_subject_triangle *made) {
    bool mirrored = false;
    for (int k = 0; k < 3; k++) {
        uint32_t vertex = shown->mesh->corner_vertices[corners[k]];
        tb_affine transform = tb_posed_transform(&shown->posed, vertex);
        mirrored = tb_affine_determinant(&transform) < 0;
        transform = tb_affine_for_normals(transform);
        made->corners[k] = shown->posed.positions[vertex];
        made->normals[k] = tb_normalize(
            tb_transform_vector(&transform, tb_attribute_vec3(&shown->normals, corners[k])));
    }
    tb_vec3 front =
        tb_normalize(tb_cross(tb_normalize(tb_sub(made->corners[1], made->corners[0])),
                              tb_normalize(tb_sub(made->corners[2], made->corners[0]))));
    front = tb_scale(front, mirrored ? -1 : 1);
    for (int k = 0; k < 3; k++) {
        made->normals[k] =
            tb_dot(made->normals[k], front) > STEEPEST_LEAN ? made->normals[k] : front;
    }
    return tb_dot(front, front) > 0;
}

static tb_vec2 tap_of(const tb_scene *scene, const tb_mesh *mesh, const tb_texture *texture,
                      uint32_t corner) {
    int set = texture->uv_set;
    bool has_set = set >= 0 && set < TB_MAX_UV_SETS && mesh->attributes[TB_UV0 + set].values;
    return tb_texture_place(texture, tb_corner_uv(scene, mesh, has_set ? set : 0, corner));
}

/* False where the UVs are not numbers. */
static bool unwrap(const tb_scene *scene, const tb_mesh *mesh, const uint32_t corners[3],
                   tb_subject_triangle *made) {
    tb_vec2 *uvs = made->uvs;
    for (int k = 0; k < 3; k++) {
        uvs[k] = tb_corner_uv(scene, mesh, 0, corners[k]);
        if (made->material >= 0) {
            const tb_texture *base = &scene->materials[made->material].textures[TB_BASE_MAP];
            made->taps[k] = tap_of(scene, mesh, base, corners[k]);
        }
    }
    tb_vec2 tile = {floorf((uvs[0].x + uvs[1].x + uvs[2].x) / 3),
                    floorf((uvs[0].y + uvs[1].y + uvs[2].y) / 3)};
    for (int k = 0; k < 3; k++) {
        uvs[k] = (tb_vec2){tb_clamp(uvs[k].x - tile.x, -FARTHEST_TILE, FARTHEST_TILE),
                           tb_clamp(uvs[k].y - tile.y, -FARTHEST_TILE, FARTHEST_TILE)};
    }
    return isfinite(tile.x) && isfinite(tile.y);
}

static void gather_part(tb_subject *self, const shown_mesh *shown, const tb_anatomy_part *part) {
    const tb_subject_source *source = &self->source;
    const tb_mesh *mesh = shown->mesh;
    uint32_t index = (uint32_t)source->scene->nodes[part->node].mesh;
    const tb_mesh_run *run = &mesh->runs[part->run];
    uint32_t face = run->first_face;
    uint32_t end = tb_face_triangle(mesh, face + run->face_count);
    for (uint32_t t = tb_face_triangle(mesh, face); t < end && tb_loop_goes_on(t); t++) {
        face += t == tb_face_triangle(mesh, face + 1);
        uint32_t corners[3];
        for (int k = 0; k < 3; k++) {
            corners[k] = tb_triangle_corner(&shown->triangles, t, k);
        }
        tb_subject_triangle *made = &self->triangles[self->count];
        *made = (tb_subject_triangle){.material = part->material,
                                      .feature = source->anatomy->features[index][face]};
        bool has_uvs = tb_run_has(mesh, run, TB_UV0) && unwrap(source->scene, mesh, corners, made);
        bool is_baked = has_uvs && tb_face_selected(source->selection, index, part->run, face);
        made->sheet = is_baked ? source->sheets[part->material + 1] : TB_NO_SHEET;
        self->count += place(shown, corners, made);
    }
}

static tb_status gather_parts(tb_subject *self, tb_arena *arena, tb_log *log) {
    const tb_scene *scene = self->source.scene;
    const tb_anatomy *anatomy = self->source.anatomy;
    size_t most = 0;
    for (size_t i = 0; i < anatomy->part_count; i++) {
        const tb_mesh *mesh = &scene->meshes[scene->nodes[anatomy->parts[i].node].mesh];
        const tb_mesh_run *run = &mesh->runs[anatomy->parts[i].run];
        most += tb_run_end(mesh, run) - tb_run_start(mesh, run) - 2 * run->face_count;
    }
    if (most > TB_MAX_TRIANGLES) {
        return tb_fail(log, TB_UNSUPPORTED, "it shows %zu triangles, which is too many", most);
    }
    self->triangles = TB_NEW_UNSET(arena, tb_subject_triangle, most);
    TB_TRY(tb_step_status(self->triangles != NULL, log));
    shown_mesh shown = {0};
    const tb_node *last = NULL;
    for (size_t i = 0; i < anatomy->part_count; i++) {
        const tb_anatomy_part *part = &anatomy->parts[i];
        if (part->hidden) {
            continue;
        }
        if (!last || last != &scene->nodes[part->node]) {
            last = &scene->nodes[part->node];
            TB_TRY(show_mesh(scene, last, arena, &shown, log));
        }
        gather_part(self, &shown, part);
        TB_TRY(tb_carry_on(log));
    }
    return TB_OK;
}

static void bring_to_unit_size(tb_subject *self) {
    const float least_upright = 0.25F; /* of its length: a lower thing lies flat */
    tb_vec3 low = self->triangles[0].corners[0];
    tb_vec3 high = low;
    for (uint32_t i = 0; i < 3 * self->count && tb_loop_goes_on(i); i++) {
        low = tb_min3(low, self->triangles[i / 3].corners[i % 3]);
        high = tb_max3(high, self->triangles[i / 3].corners[i % 3]);
    }
    tb_vec3 sides = tb_sub(high, low);
    float length = tb_max(sides.x, tb_max(sides.y, sides.z));
    float height = self->source.anatomy->height;
    self->size = height > least_upright * length ? height : length;
    tb_vec3 middle = tb_mix3(low, high, 0.5F);
    for (uint32_t i = 0; i < 3 * self->count && tb_loop_goes_on(i); i++) {
        tb_vec3 *corner = &self->triangles[i / 3].corners[i % 3];
        *corner = tb_scale(tb_sub(*corner, middle), 1 / self->size);
    }
}

/* White where the material has no base map. */
static tb_vec4 base_texel(const tb_subject *self, const tb_subject_triangle *triangle,
                          tb_vec3 weights) {
    const tb_image *image = self->source.base_maps[triangle->material];
    if (!image) {
        return (tb_vec4){1, 1, 1, 1};
    }
    const tb_texture *texture =
        &self->source.scene->materials[triangle->material].textures[TB_BASE_MAP];
    const tb_vec2 *taps = triangle->taps;
    float u = tb_dot(weights, (tb_vec3){taps[0].x, taps[1].x, taps[2].x});
    float v = tb_dot(weights, (tb_vec3){taps[0].y, taps[1].y, taps[2].y});
    return tb_image_texel(image, tb_wrapped_texel(u, texture->wrap_u, image->width),
                          tb_wrapped_texel(v, texture->wrap_v, image->height));
}

tb_vec3 tb_subject_color(const tb_subject *subject, uint32_t triangle, tb_vec3 weights) {
    const tb_subject_triangle *own = &subject->triangles[triangle];
    if (own->material < 0) {
        return (tb_vec3){1, 1, 1};
    }
    return tb_mul(tb_xyz(base_texel(subject, own, weights)), subject->tints[own->material]);
}

static bool is_opaque(const tb_material *material, float alpha) {
    float cutoff = material->alpha_mode == TB_CUTOUT ? material->alpha_cutoff : HALF_CLEAR;
    return material->alpha_mode == TB_OPAQUE || alpha * material->base_color.w >= cutoff;
}

typedef struct casters {
    const tb_subject *subject;
    uint32_t *triangles; /* the subject's, for each of the obstacles' */
} casters;

static bool is_solid_at(const void *context, uint32_t obstacle, tb_vec3 weights) {
    const casters *self = context;
    const tb_subject_triangle *triangle = &self->subject->triangles[self->triangles[obstacle]];
    return is_opaque(&self->subject->source.scene->materials[triangle->material],
                     base_texel(self->subject, triangle, weights).w);
}

static bool is_clear(const tb_subject *self, int material) {
    return material >= 0 && !is_opaque(&self->source.scene->materials[material], 1);
}

static bool may_have_holes(const tb_subject *self, int material) {
    const tb_image *image = material >= 0 ? self->source.base_maps[material] : NULL;
    return image && tb_image_has_alpha(image) &&
           !is_opaque(&self->source.scene->materials[material], 0);
}

tb_status tb_subject_obstacles(const tb_subject *subject, unsigned features, tb_arena *arena,
                               tb_obstacles *obstacles, tb_log *log) {
    tb_vec3 *corners = TB_NEW_UNSET(arena, tb_vec3, 3 * (size_t)subject->count);
    bool *has_holes = TB_NEW_UNSET(arena, bool, subject->count);
    uint32_t *sources = TB_NEW_UNSET(arena, uint32_t, subject->count);
    casters *context = TB_NEW(arena, casters, 1);
    if (!corners || !has_holes || !sources || !context) {
        return tb_out_of_memory(log);
    }
    *context = (casters){subject, sources};
    uint32_t count = 0;
    for (uint32_t i = 0; i < subject->count && tb_loop_goes_on(i); i++) {
        const tb_subject_triangle *triangle = &subject->triangles[i];
        memcpy(corners + 3 * (size_t)count, triangle->corners, sizeof triangle->corners);
        has_holes[count] = may_have_holes(subject, triangle->material);
        sources[count] = i;
        count += (features >> triangle->feature & 1) && !is_clear(subject, triangle->material);
    }
    TB_TRY(tb_carry_on(log));
    *obstacles =
        (tb_obstacles){.has_holes = has_holes, .is_solid_at = is_solid_at, .context = context};
    return count > 0 ? tb_tree_build(corners, count, arena, &obstacles->tree, log) : TB_OK;
}

tb_status tb_subject_gather(const tb_subject_source *source, tb_arena *arena, tb_subject *subject,
                            tb_log *log) {
    const tb_scene *scene = source->scene;
    *subject = (tb_subject){*source, .tints = TB_NEW(arena, tb_vec3, scene->material_count)};
    TB_TRY(tb_step_status(subject->tints != NULL, log));
    for (uint32_t i = 0; i < scene->material_count; i++) {
        subject->tints[i] = tb_linear_to_srgb3(tb_xyz(scene->materials[i].base_color));
    }
    TB_TRY(gather_parts(subject, arena, log));
    if (subject->count == 0) {
        return tb_fail(log, TB_BAD_INPUT, "none of its polygons has an area; check its scale");
    }
    bring_to_unit_size(subject);
    return tb_carry_on(log);
}
