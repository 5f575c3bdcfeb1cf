#include "mesh/tangents.h"

#include "base/parallel.h"
#include "mesh/tangent_work.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static tb_vec4 fallback_tangent(tb_vec3 normal, bool square) {
    normal = tb_normalize(normal);
    tb_vec3 axis = fabsf(normal.x) < TB_ALONG_NORMAL ? (tb_vec3){1, 0, 0} : (tb_vec3){0, 1, 0};
    if (square) {
        axis = tb_normalize(tb_add_scaled(axis, normal, -tb_dot(axis, normal)));
    }
    return (tb_vec4){axis.x, axis.y, axis.z, -1};
}

tb_vec4 tb_any_tangent(tb_vec3 normal) {
    return fallback_tangent(normal, true);
}

/* Lists of groups on their way between corners and triangle corners. */
typedef struct regrouping {
    const tb_tangent_work *work;
    uint32_t *by_corner;
} regrouping;

static void spread_range(const void *context, uint32_t first, uint32_t end) {
    const regrouping *self = context;
    for (size_t t = (size_t)3 * first; t < (size_t)3 * end; t++) {
        self->work->groups[t] = self->by_corner[self->work->triangles.corners[t]];
    }
}

/* Lists by triangle corner what `groups` has by corner. The old list is kept for the way back. */
static bool spread_to_triangles(tb_tangent_work *work, tb_arena *scratch) {
    regrouping lists = {work, work->groups};
    work->groups = TB_NEW_UNSET(scratch, uint32_t, (size_t)3 * work->triangles.count);
    if (work->groups) {
        tb_parallel_ranges(work->triangles.count, TB_ITEMS_PER_RANGE, spread_range, &lists);
    }
    return work->groups != NULL;
}

/* A corner takes the fan of its best triangle. In a quad that is really a triangle, the doubled
 * corner follows its twin. */
static void collect_face(const tb_tangent_work *work, uint32_t face, uint32_t *indices) {
    const uint32_t *corners = work->triangles.corners;
    uint32_t first = tb_face_triangle(work->mesh, face);
    uint32_t end = tb_face_triangle(work->mesh, face + 1);
    for (int flat = 1; flat >= 0; flat--) {
        for (uint32_t t = 3 * first; t < 3 * end; t++) {
            if (work->windings[t / 3] / TB_FLAT == flat) {
                indices[corners[t]] = work->groups[t];
            }
        }
    }
    const uint8_t *halves = work->windings + first;
    if (end - first != 2 || (halves[0] == TB_COLLAPSED) == (halves[1] == TB_COLLAPSED)) {
        return;
    }
    const uint32_t *whole = corners + (size_t)3 * (first + (halves[0] == TB_COLLAPSED));
    uint32_t start = tb_face_start(work->mesh, face);
    uint32_t doubled = 4 * start + 6 - whole[0] - whole[1] - whole[2];
    for (int k = 0; k < 3; k++) {
        if (tb_same_position(tb_corner_position(work->mesh, doubled),
                             tb_corner_position(work->mesh, whole[k])) &&
            tb_same_position(tb_attribute_vec3(work->normals, doubled),
                             tb_attribute_vec3(work->normals, whole[k]))) {
            indices[doubled] = indices[whole[k]];
        }
    }
}

static void collect_range(const void *context, uint32_t first, uint32_t end) {
    const regrouping *self = context;
    const tb_tangent_work *work = self->work;
    size_t start = tb_face_triangle(work->mesh, first);
    size_t stop = tb_face_triangle(work->mesh, end);
    unsigned windings = 0;
    for (size_t triangle = start; triangle < stop; triangle++) {
        windings |= work->windings[triangle];
    }
    bool all_sound = windings < TB_FLAT;
    for (size_t t = 3 * start; all_sound && t < 3 * stop; t++) {
        self->by_corner[work->triangles.corners[t]] = work->groups[t];
    }
    for (uint32_t face = first; !all_sound && face < end; face++) {
        collect_face(work, face, self->by_corner);
    }
}

/* A corner on a quad's diagonal, whose halves are in different fans. It takes their mean. */
typedef struct blend {
    uint32_t corner;
    uint32_t fans[2];
    uint32_t group;
} blend;

static bool find_blends(tb_tangent_work *work, tb_buffer *blends) {
    const uint32_t *corners = work->triangles.corners;
    for (uint32_t face = 0; corners && face < work->mesh->face_count; face++) {
        uint32_t first = tb_face_triangle(work->mesh, face);
        if (tb_face_triangle(work->mesh, face + 1) != first + 2 ||
            (work->windings[first] | work->windings[first + 1]) / TB_FLAT != 1) {
            continue;
        }
        for (uint32_t pair = 0; pair < 9; pair++) {
            uint32_t a = 3 * first + pair / 3;
            uint32_t b = 3 * first + 3 + pair % 3;
            if (corners[a] == corners[b] && work->groups[a] != work->groups[b]) {
                blend found = {
                    corners[a], {work->groups[a], work->groups[b]}, tb_add_group(work, corners[a])};
                tb_buffer_append(blends, &found, sizeof found);
            }
        }
    }
    return !blends->failed && !work->firsts.failed;
}

static void apply_blends(const tb_buffer *blends, tb_vec4 *sums, uint32_t *indices) {
    for (size_t i = 0; i < blends->size / sizeof(blend); i++) {
        const blend *each = (const blend *)blends->data + i;
        tb_vec4 a = sums[each->fans[0]];
        tb_vec4 b = sums[each->fans[1]];
        tb_vec3 mean = tb_add(tb_normalize(tb_xyz(a)), tb_normalize(tb_xyz(b)));
        sums[each->group] = (tb_vec4){mean.x, mean.y, mean.z, b.w != 0 ? b.w : a.w};
        indices[each->corner] = each->group;
    }
}

/* Gives a corner its own vertex's number where that is free, since formats are fastest then.
 * True if every corner has it. */
static bool prefer_vertices(const tb_tangent_work *work, uint32_t *indices, tb_vec4 *tangents) {
    const uint32_t *vertices = work->mesh->corner_vertices;
    uint32_t *firsts = tb_group_firsts(work);
    uint32_t count = work->mesh->corner_count;
    bool all = true;
    for (uint32_t corner = 0; corner < count; corner++) {
        uint32_t vertex = vertices[corner];
        uint32_t fan = indices[corner];
        if (fan == vertex) {
            continue;
        }
        /* Past the last corner, `firsts` tells which fan a free number has been lent to. */
        if (firsts[vertex] == TB_NO_CORNER) {
            firsts[vertex] = count + fan;
            tangents[vertex] = tangents[fan];
        }
        indices[corner] = firsts[vertex] == count + fan ? vertex : fan;
        all = all && indices[corner] == vertex;
    }
    return all;
}

typedef struct normalizer {
    const uint32_t *firsts;
    tb_vec4 *tangents;
    atomic_bool *any_fallback;
} normalizer;

/* A fallback is marked by a w of 0 until the corners are counted. */
static void normalize_range(const void *context, uint32_t first, uint32_t end) {
    const normalizer *self = context;
    tb_vec4 *tangents = self->tangents;
    for (uint32_t i = first; i < end; i++) {
        tb_vec3 unit = tb_normalize(tb_xyz(tangents[i]));
        bool found = tb_dot(unit, unit) > 0.5F;
        tangents[i] = (tb_vec4){unit.x, unit.y, unit.z, found ? tangents[i].w : 0};
        if (self->firsts[i] == TB_NO_CORNER) {
            tangents[i] = (tb_vec4){1, 0, 0, 1};
        }
        if (tangents[i].w == 0 && !*self->any_fallback) {
            *self->any_fallback = true;
        }
    }
}

/* Turns the sums into tangents, and returns how many computed corners have the fallback. */
static uint32_t finish(const tb_tangent_work *work, const uint32_t *indices, const bool *computed,
                       bool has_uvs, tb_vec4 *tangents) {
    const tb_mesh *mesh = work->mesh;
    const uint32_t *firsts = tb_group_firsts(work);
    uint32_t count = tb_group_count(work);
    atomic_bool found = false;
    tb_parallel_ranges(count, TB_ITEMS_PER_RANGE, normalize_range,
                       &(normalizer){firsts, tangents, &found});
    bool any = found;
    uint32_t fallbacks = 0;
    for (uint32_t i = 0; any && i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        uint32_t end = computed[i] ? tb_run_end(mesh, run) : 0;
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner++) {
            fallbacks += tangents[indices[corner]].w == 0;
        }
    }
    for (uint32_t i = 0; any && i < count; i++) {
        if (tangents[i].w == 0) {
            tangents[i] = fallback_tangent(tb_attribute_vec3(work->normals, firsts[i]), !has_uvs);
        }
    }
    return fallbacks;
}

/* `indices` is by corner, and comes from malloc. It is `work->groups` to begin with. */
static tb_vec4 *sum_tangents(tb_tangent_work *work, uint32_t *indices, tb_arena *arena) {
    tb_arena scratch = {0};
    tb_buffer blends = {0};
    bool found = tb_find_triangles(work, &scratch) && tb_find_points(work) &&
                 (!work->triangles.corners || spread_to_triangles(work, &scratch)) &&
                 tb_find_fans(work) && find_blends(work, &blends);
    tb_vec4 *sums = found ? TB_NEW(arena, tb_vec4, tb_group_count(work)) : NULL;
    found = sums && tb_sum_fans(work, sums);
    if (found && work->triangles.corners) {
        tb_parallel_ranges(work->mesh->face_count, TB_ITEMS_PER_RANGE, collect_range,
                           &(regrouping){work, indices});
        apply_blends(&blends, sums, indices);
    }
    tb_buffer_free(&blends);
    tb_arena_free(&scratch);
    return found ? sums : NULL;
}

/* A baker may hold a copy of a scene's mesh, with edits of its own. */
static bool is_same_mesh(const tb_mesh *a, const tb_mesh *b) {
    return a->name == b->name && a->positions == b->positions &&
           a->corner_vertices == b->corner_vertices;
}

/* glTF asks for the tangents of the UV set that the normal map lies on. */
static int tangent_uv_set(const tb_scene *scene, const tb_mesh *mesh) {
    bool choice = scene->tangents_used && mesh->attributes[TB_UV0 + 1].values;
    for (uint32_t i = 0; choice && i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        bool shows = node->mesh >= 0 && is_same_mesh(&scene->meshes[node->mesh], mesh);
        for (uint32_t k = 0; shows && k < mesh->run_count; k++) {
            int material = tb_run_material(node, &mesh->runs[k]);
            const tb_texture *map =
                material >= 0 ? &scene->materials[material].textures[TB_NORMAL_MAP] : NULL;
            if (map && map->picture >= 0 && (unsigned)map->uv_set < TB_MAX_UV_SETS) {
                return map->uv_set;
            }
        }
    }
    return 0;
}

static bool compute(const tb_scene *scene, const tb_mesh *mesh, tb_arena *arena,
                    tb_frames *frames) {
    const tb_attribute *uvs = &mesh->attributes[TB_UV0 + tangent_uv_set(scene, mesh)];
    tb_attribute no_uvs = {(float[2]){0, 0}, 1, 0, mesh->corner_vertices};
    uint32_t *indices = tb_alloc(mesh->corner_count, sizeof *indices);
    tb_tangent_work work = {.mesh = mesh,
                            .normals = &frames->normals,
                            .uvs = uvs->values ? uvs : &no_uvs,
                            .v_up = scene->v_up,
                            .runs_apart = scene->tangents_used,
                            .groups = indices};
    tb_vec4 *tangents = indices ? sum_tangents(&work, indices, arena) : NULL;
    tb_attribute *result = &frames->tangents;
    *result = (tb_attribute){(float *)tangents, mesh->vertex_count, 4, mesh->corner_vertices};
    if (tangents) {
        frames->fallbacks = finish(&work, indices, frames->computed, uvs->values, tangents);
    }
    if (tangents && !prefer_vertices(&work, indices, tangents)) {
        result->count = tb_group_count(&work);
        result->indices = tb_arena_adopt(arena, indices);
    } else {
        free(indices);
    }
    tb_buffer_free(&work.firsts);
    return tangents && result->indices;
}

/* Where only some runs have the file's tangents, or they are numbered unlike the normals. */
static bool mix_by_corner(const tb_mesh *mesh, tb_arena *arena, tb_frames *frames) {
    float *values = TB_NEW(arena, float, (size_t)4 * mesh->corner_count);
    for (uint32_t i = 0; values && i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        bool computed = frames->computed && frames->computed[i];
        const tb_attribute *source = computed ? &frames->tangents : &mesh->attributes[TB_TANGENT];
        uint32_t end = tb_run_end(mesh, run);
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner++) {
            memcpy(values + (size_t)4 * corner, tb_attribute_at(source, corner), sizeof(tb_vec4));
        }
    }
    frames->tangents = (tb_attribute){values, mesh->corner_count, 4};
    return values != NULL;
}

static tb_status find_frames(const tb_scene *scene, const tb_mesh *mesh, bool recompute,
                             tb_arena *arena, tb_frames *frames, tb_log *log) {
    *frames = (tb_frames){.tangents = mesh->attributes[TB_TANGENT],
                          .computed = TB_NEW(arena, bool, mesh->run_count)};
    TB_TRY(tb_mesh_shading_normals(mesh, arena, &frames->normals, log));
    if (!frames->computed) {
        return tb_out_of_memory(log);
    }
    uint32_t computed = 0;
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        frames->computed[i] =
            recompute || !tb_run_has(mesh, run, TB_TANGENT) || !tb_run_has(mesh, run, TB_NORMAL);
        computed += frames->computed[i];
    }
    bool done = true;
    if (computed > 0) {
        done = compute(scene, mesh, arena, frames);
    } else {
        frames->computed = NULL;
    }
    if (done && computed < mesh->run_count &&
        (computed > 0 || frames->tangents.indices != frames->normals.indices)) {
        done = mix_by_corner(mesh, arena, frames);
    }
    return tb_step_status(done, log);
}

tb_status tb_mesh_frames(const tb_scene *scene, const tb_mesh *mesh, bool recompute,
                         tb_arena *arena, tb_frames *frames, tb_log *log) {
    return find_frames(scene, mesh, recompute || !scene->tangents_used, arena, frames, log);
}

tb_status tb_mesh_stored_frames(const tb_scene *scene, const tb_mesh *mesh, tb_arena *arena,
                                tb_frames *frames, tb_log *log) {
    return find_frames(scene, mesh, false, arena, frames, log);
}
