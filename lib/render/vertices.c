/* From a node's mesh to posed vertices that triangles share, as a vertex shader would make them. */
#include "render/stage.h"

#include "base/parallel.h"
#include "conventions/outline_encoding.h"
#include "mesh/surface.h"

#include <stdlib.h>
#include <string.h>

#define NONE UINT32_MAX
#define LONGEST_SEARCH 16 /* vertices at one position; beyond it, a corner gets its own */
#define VERTICES_PER_TASK 2048

/* What the parts of a node share. */
typedef struct node_source {
    const tb_scene *scene;
    const tb_mesh *mesh;
    tb_posed_mesh posed;
    tb_triangles triangles;
    tb_outline_reader outline;
    const stage_part *opened_for;
    tb_frames frames;
    uint32_t *latest; /* by position, the last vertex made there */
    tb_arena scratch;
} node_source;

typedef struct made_vertex {
    uint32_t corner;
    uint32_t earlier; /* at the same position */
} made_vertex;

typedef struct part_source {
    const node_source *node;
    const tb_mesh_run *run;
    bool covered;
    bool has_uv[2];
    const made_vertex *made;
    stage_part *part;
} part_source;

uint32_t tb_part_triangle_count(const tb_mesh *mesh, const tb_part *part) {
    const tb_mesh_run *run = &mesh->runs[part->run];
    uint32_t end = run->first_face + run->face_count;
    uint32_t count = tb_face_triangle(mesh, end) - tb_face_triangle(mesh, run->first_face);
    for (uint32_t face = run->first_face; part->labels && face < end; face++) {
        count -= is_in_part(part, face)
                     ? 0
                     : tb_face_triangle(mesh, face + 1) - tb_face_triangle(mesh, face);
    }
    return count;
}

bool tb_part_needs_tangents(const stage_part *part) {
    return part->maps[TB_NORMAL_MAP] || part->style.specular.strand > 0 ||
           part->style.eye.parallax != 0;
}

static tb_status open_outline(node_source *node, const stage_part *part, tb_log *log) {
    const stage_map *map = part->maps[TB_HULL_MAP];
    int target = part->style.lines.target;
    if (node->opened_for && node->opened_for->maps[TB_HULL_MAP] == map &&
        node->opened_for->style.lines.target == target) {
        return TB_OK;
    }
    node->opened_for = part;
    tb_outline_encoding stated = {TB_STORE_TEXTURE, TB_TANGENT_SPACE, "rgb"};
    if (map) {
        tb_outline_from_tag(&map->sampled.image.tag, TB_STORE_TEXTURE, &stated);
    } else if (target >= 0) {
        stated = tb_outline_target_at(target)->encoding;
    }
    return tb_outline_open(node->scene, node->mesh, map || target >= 0 ? &stated : NULL,
                           map ? &map->sampled.image : NULL, &node->scratch, &node->outline, log);
}

static tb_status open_frames(node_source *node, const stage_part *part, tb_log *log) {
    TB_TRY(open_outline(node, part, log));
    if (!tb_part_needs_tangents(part) || node->frames.tangents.values) {
        return TB_OK;
    }
    bool overwritten = node->outline.found && node->outline.encoding.store == TB_STORE_TANGENT;
    return tb_mesh_frames(node->scene, node->mesh, overwritten, &node->scratch, &node->frames, log);
}

/* Lists the attributes that may differ between the corners of one position. */
static int list_splitting(const node_source *node, const tb_attribute **list) {
    const tb_attribute *all[TB_SLOT_COUNT + 3] = {
        &node->outline.frames.normals, &node->outline.frames.tangents, &node->frames.tangents};
    for (int slot = TB_NORMAL + 1; slot < TB_SLOT_COUNT; slot++) {
        all[slot + 3] = &node->mesh->attributes[slot];
    }
    int count = 0;
    for (size_t i = 0; i < TB_COUNT(all); i++) {
        if (all[i] && all[i]->values && all[i]->indices != node->mesh->corner_vertices) {
            list[count++] = all[i];
        }
    }
    return count;
}

static bool corners_agree(const tb_attribute **list, int count, uint32_t a, uint32_t b) {
    for (int i = 0; i < count; i++) {
        const float *first = tb_attribute_at(list[i], a);
        const float *second = tb_attribute_at(list[i], b);
        for (int k = 0; first != second && k < list[i]->width; k++) {
            if (first[k] != second[k]) {
                return false;
            }
        }
    }
    return true;
}

void tb_part_corners(const tb_mesh *mesh, const tb_triangles *triangles, const tb_part *wanted,
                     bool mirrored, uint32_t *corners) {
    const tb_mesh_run *run = &mesh->runs[wanted->run];
    for (uint32_t face = run->first_face; face < run->first_face + run->face_count; face++) {
        uint32_t end = is_in_part(wanted, face) ? tb_face_triangle(mesh, face + 1) : 0;
        for (uint32_t triangle = tb_face_triangle(mesh, face); triangle < end; triangle++) {
            for (int k = 0; k < 3; k++) {
                *corners++ = tb_triangle_corner(triangles, triangle, mirrored ? 2 - k : k);
            }
        }
    }
}

/* Turns the corners in the part's indices into vertices, one for those that agree in everything. */
static tb_status share_corners(node_source *node, made_vertex *made, stage_part *part,
                               tb_log *log) {
    const tb_attribute *splitting[TB_SLOT_COUNT + 3];
    int splitting_count = list_splitting(node, splitting);
    const uint32_t *positions = node->mesh->corner_vertices;
    uint32_t count = 0;
    for (size_t i = 0; i < (size_t)3 * part->triangle_count; i++) {
        TB_TRY(i % TB_ITEMS_PER_RANGE == 0 ? tb_carry_on(log) : TB_OK);
        uint32_t corner = part->indices[i];
        uint32_t *latest = &node->latest[positions[corner]];
        uint32_t vertex = *latest;
        for (int tries = 0; vertex != NONE &&
                            !corners_agree(splitting, splitting_count, corner, made[vertex].corner);
             tries++) {
            vertex = tries < LONGEST_SEARCH ? made[vertex].earlier : NONE;
        }
        if (vertex == NONE) {
            made[count] = (made_vertex){corner, *latest};
            *latest = vertex = count++;
        }
        part->indices[i] = vertex;
    }
    part->vertex_count = count;
    for (uint32_t i = 0; i < count; i++) {
        node->latest[positions[made[i].corner]] = NONE;
    }
    return TB_OK;
}

static void mark_baked(const tb_channels *channels, bool *painted) {
    for (int k = 0; k < channels->count; k++) {
        painted[channels->places[k]] = false;
    }
}

static void find_paint(const part_source *source, stage_part *part) {
    static const char *const bakes[] = {TB_OUTLINE_BAKE, TB_WIDTH_BAKE, TB_CURVATURE_BAKE};
    const tb_mesh *mesh = source->node->mesh;
    for (int place = 0; place < 4; place++) {
        part->painted[place] = !tb_channel_is_blank(mesh, TB_COLOR, source->run, place);
    }
    for (size_t i = 0; i < TB_COUNT(bakes); i++) {
        if (tb_channels_cover(mesh, TB_COLOR, bakes[i], source->run)) {
            tb_channels channels = tb_channels_of(&mesh->attributes[TB_COLOR], bakes[i]);
            mark_baked(&channels, part->painted);
        }
    }
    part->has_curvature =
        tb_curvature_find(mesh, &part->curvature) &&
        tb_channels_cover(mesh, part->curvature.slot, TB_CURVATURE_BAKE, source->run);
    if (source->covered && source->node->outline.encoding.store == TB_STORE_COLOR) {
        mark_baked(&source->node->outline.channels, part->painted);
    }
}

static tb_vec4 read_paint(const tb_mesh *mesh, const stage_part *part, uint32_t corner) {
    float color[4];
    for (int k = 0; k < 4; k++) {
        color[k] = part->painted[k] ? tb_attribute_at(&mesh->attributes[TB_COLOR], corner)[k] : 1;
    }
    return (tb_vec4){color[0], color[1], color[2], color[3]};
}

/* A tangent frame as skinning leaves it. */
static tb_affine pose_frame(const tb_affine *transform, tb_affine frame, tb_vec3 normal) {
    tb_vec3 tangent = tb_normalize(tb_transform_vector(transform, frame.x));
    float sign = tb_affine_determinant(&frame) * tb_affine_determinant(transform) < 0 ? -1 : 1;
    return (tb_affine){tangent, tb_scale(tb_cross(normal, tangent), sign), normal, grey(0)};
}

static float mapped_width(const stage_part *part, const surface_vertex *vertex) {
    if (!part->maps[TB_OUTLINE_WIDTH_MAP]) {
        return 1;
    }
    const tb_texture *how = &part->style.maps[TB_OUTLINE_WIDTH_MAP];
    tb_vec2 uv = vertex->uv[how->uv_set];
    float place[2];
    for (int k = 0; k < 2; k++) {
        place[k] = how->transform[k][0] * uv.x + how->transform[k][1] * uv.y + how->transform[k][2];
    }
    return tb_image_sample(&part->maps[TB_OUTLINE_WIDTH_MAP]->sampled.image, tb_repeat(place[0]),
                           tb_repeat(place[1]))
        .y;
}

/* One corner of the mesh, as posing leaves it. */
typedef struct posed_corner {
    uint32_t corner;
    tb_affine transform;
    tb_affine for_normals;
    tb_vec3 shaped_normal; /* after blend shapes, and before `transform` */
    tb_vec3 normal;
    tb_vec4 color;
} posed_corner;

static posed_corner pose_corner(const part_source *source, uint32_t corner) {
    const node_source *node = source->node;
    uint32_t position = node->mesh->corner_vertices[corner];
    posed_corner at = {corner, tb_posed_transform(&node->posed, position)};
    at.for_normals = tb_affine_for_normals(at.transform);
    at.shaped_normal = tb_normalize(tb_attribute_vec3(&node->outline.frames.normals, corner));
    if (node->posed.normal_offsets) {
        at.shaped_normal = tb_add(at.shaped_normal, node->posed.normal_offsets[position]);
    }
    at.normal = tb_normalize(tb_transform_vector(&at.for_normals, at.shaped_normal));
    at.color = read_paint(node->mesh, source->part, corner);
    return at;
}

static surface_vertex make_surface(const part_source *source, const posed_corner *at) {
    const node_source *node = source->node;
    const stage_part *part = source->part;
    surface_vertex surface = {.normal = at->normal};
    for (int k = 0; k < 2; k++) {
        if (source->has_uv[k]) {
            surface.uv[k] = tb_corner_uv(node->scene, node->mesh, part->uv_sets[k], at->corner);
        }
    }
    if (part->has_curvature) {
        const tb_attribute *store = &node->mesh->attributes[part->curvature.slot];
        surface.curvature = tb_attribute_at(store, at->corner)[part->curvature.channel];
    }
    return surface;
}

static paint_vertex make_paint(const part_source *source, const posed_corner *at) {
    if (!tb_part_needs_tangents(source->part)) {
        return (paint_vertex){at->color, {0, 0, 0, 1}};
    }
    tb_affine frame =
        pose_frame(&at->transform, tb_frame_at(&source->node->frames, at->corner), at->normal);
    float sign = tb_affine_determinant(&frame) < 0 ? -1 : 1;
    return (paint_vertex){at->color, {frame.x.x, frame.x.y, frame.x.z, sign}};
}

/* A shader decodes after skinning, but before its node's transform, which may stretch. */
static tb_vec3 baked_direction(const node_source *node, const posed_corner *at,
                               tb_outline_corner line) {
    bool skinned = line.in_frame && node->posed.joints;
    tb_vec3 direction = line.vector;
    if (line.in_frame) {
        tb_affine skin = skinned ? at->transform : tb_affine_identity();
        tb_affine frame = pose_frame(&skin, tb_frame_at(&node->outline.frames, at->corner),
                                     skinned ? at->normal : tb_normalize(at->shaped_normal));
        direction = tb_transform_vector(&frame, direction);
    }
    return tb_normalize(skinned ? direction : tb_transform_vector(&at->for_normals, direction));
}

static hull_vertex make_hull(const part_source *source, const posed_corner *at,
                             const surface_vertex *surface) {
    const node_source *node = source->node;
    const stage_part *part = source->part;
    tb_outline_corner line = tb_outline_read(&node->outline, source->covered, at->corner);
    bool baked = source->covered && !part->style.lines.unbaked;
    bool paint_drives = !part->style.vertex_tint;
    bool alpha_is_free = paint_drives || part->style.alpha_mode == TB_OPAQUE;
    if (part->painted[3] && !source->covered && alpha_is_free) {
        line.width = tb_saturate(at->color.w);
    }
    hull_vertex hull = {baked ? baked_direction(node, at, line) : at->normal,
                        line.width * mapped_width(part, surface),
                        paint_drives && part->painted[1] ? tb_saturate(at->color.y) : 0,
                        paint_drives && part->painted[2] ? tb_saturate(at->color.z) : 0,
                        {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX}};
    if (tb_run_has(node->mesh, source->run, TB_COLOR)) {
        tb_samples_store(hull.stored_color, TB_U8,
                         tb_attribute_at(&node->mesh->attributes[TB_COLOR], at->corner), 4);
    }
    return hull;
}

static tb_status fill_vertex_range(void *context, tb_range range, tb_log *log) {
    (void)log;
    const part_source *source = context;
    const node_source *node = source->node;
    stage_part *part = source->part;
    for (uint32_t i = range.first; i < range.end; i++) {
        posed_corner at = pose_corner(source, source->made[i].corner);
        part->positions[i] = node->posed.positions[node->mesh->corner_vertices[at.corner]];
        part->corners[i] = at.corner;
        part->surface[i] = make_surface(source, &at);
        part->hull[i] = make_hull(source, &at, &part->surface[i]);
        if (part->paint) {
            part->paint[i] = make_paint(source, &at);
        }
    }
    return TB_OK;
}

static tb_status fill_vertices(const node_source *node, const tb_mesh_run *run,
                               const made_vertex *made, stage_part *part, tb_arena *arena,
                               tb_log *log) {
    part_source source = {node, run, tb_outline_covers(&node->outline, run), .made = made,
                          .part = part};
    for (int k = 0; k < 2; k++) {
        source.has_uv[k] = part->uv_sets[k] >= 0 && part->uv_sets[k] < TB_MAX_UV_SETS &&
                           tb_run_has(node->mesh, run, TB_UV0 + part->uv_sets[k]);
    }
    find_paint(&source, part);
    bool paint = tb_part_needs_tangents(part) || part->painted[0] || part->painted[1] ||
                 part->painted[2] || part->painted[3];
    part->positions = TB_NEW_UNSET(arena, tb_vec3, part->vertex_count);
    part->corners = TB_NEW_UNSET(arena, uint32_t, part->vertex_count);
    part->surface = TB_NEW_UNSET(arena, surface_vertex, part->vertex_count);
    part->hull = TB_NEW_UNSET(arena, hull_vertex, part->vertex_count);
    part->paint = paint ? TB_NEW_UNSET(arena, paint_vertex, part->vertex_count) : NULL;
    if (!part->positions || !part->corners || !part->surface || !part->hull ||
        (paint && !part->paint)) {
        return tb_out_of_memory(log);
    }
    return tb_parallel_tasks(part->vertex_count, VERTICES_PER_TASK, fill_vertex_range, &source,
                             log);
}

static tb_status build_part(node_source *node, const tb_part *wanted, stage_part *part,
                            tb_arena *arena, tb_log *log) {
    const tb_mesh_run *run = &node->mesh->runs[wanted->run];
    if (part->style.hidden || run->face_count == 0) {
        return TB_OK;
    }
    TB_TRY(open_frames(node, part, log));
    part->triangle_count = tb_part_triangle_count(node->mesh, wanted);
    part->indices = TB_NEW_UNSET(arena, uint32_t, (size_t)3 * part->triangle_count);
    made_vertex *made = tb_alloc(part->triangle_count, 3 * sizeof *made);
    tb_status status = part->indices && made ? TB_OK : tb_out_of_memory(log);
    if (status == TB_OK) {
        uint32_t position = node->mesh->corner_vertices[tb_run_start(node->mesh, run)];
        tb_affine transform = tb_posed_transform(&node->posed, position);
        tb_part_corners(node->mesh, &node->triangles, wanted, tb_affine_determinant(&transform) < 0,
                        part->indices);
        status = share_corners(node, made, part, log);
    }
    status = status == TB_OK ? fill_vertices(node, run, made, part, arena, log) : status;
    free(made);
    return status;
}

static tb_status build_parts(node_source *node, const tb_part *parts, size_t count,
                             stage_part *built, tb_arena *arena, tb_log *log) {
    const tb_mesh *mesh = node->mesh;
    TB_TRY(tb_node_pose(node->scene, &node->scene->nodes[parts->node], &node->scratch, &node->posed,
                        log));
    TB_TRY(tb_mesh_triangulate(mesh, &node->scratch, &node->triangles, log));
    node->latest = TB_NEW_UNSET(&node->scratch, uint32_t, mesh->vertex_count);
    if (!node->latest) {
        return tb_out_of_memory(log);
    }
    memset(node->latest, 0xFF, mesh->vertex_count * sizeof *node->latest);
    for (size_t i = 0; i < count; i++) {
        TB_TRY(build_part(node, &parts[i], &built[i], arena, log));
    }
    return TB_OK;
}

tb_status tb_stage_build_node(const tb_scene *scene, const tb_part *parts, size_t count,
                              stage_part *built, tb_arena *arena, tb_log *log) {
    node_source node = {scene, &scene->meshes[scene->nodes[parts->node].mesh]};
    tb_status status = build_parts(&node, parts, count, built, arena, log);
    tb_arena_free(&node.scratch);
    return status;
}
