/* What lies about a face's skin: the other polygons of its material, and the neck. */
#include "base/parallel.h"
#include "face/mesh_surface.h"
#include "mesh/selection.h"

#include <string.h>

/* In the surface's units, where the skin itself reaches to a half. */
#define ABOUT_THE_HEAD 1.0F

tb_status tb_face_select_material(const tb_scene *scene, const tb_anatomy *anatomy,
                                  const tb_selection *skin, tb_arena *arena, tb_selection *shared,
                                  tb_log *log) {
    const tb_anatomy_part *parts = anatomy->parts;
    const tb_anatomy_part *end = parts + anatomy->part_count;
    bool *of_skin = TB_NEW(arena, bool, scene->material_count);
    *shared = (tb_selection){TB_NEW(arena, bool *, scene->mesh_count)};
    if (!of_skin || !shared->runs) {
        return tb_out_of_memory(log);
    }
    for (const tb_anatomy_part *part = parts; part < end; part++) {
        if (part->material >= 0) {
            of_skin[part->material] |=
                tb_run_selected(skin, (uint32_t)scene->nodes[part->node].mesh, part->run);
        }
    }
    for (const tb_anatomy_part *part = parts; part < end; part++) {
        int mesh = scene->nodes[part->node].mesh;
        if (part->material >= 0 ? of_skin[part->material] : skin->runs[mesh] != NULL) {
            bool **runs = &shared->runs[mesh];
            *runs = *runs ? *runs : TB_NEW(arena, bool, scene->meshes[mesh].run_count);
            if (!*runs) {
                return tb_out_of_memory(log);
            }
            (*runs)[part->run] = true;
        }
    }
    return TB_OK;
}

static bool is_about_the_head(const tb_vec3 corners[3]) {
    bool near = false;
    bool finite = true;
    for (int k = 0; k < 3; k++) {
        near |= tb_length(corners[k]) < ABOUT_THE_HEAD;
        finite &= isfinite(tb_length(corners[k]));
    }
    return near && finite;
}

/* The selected triangles that lie about the head, in the surface's frame. There may be none. */
static tb_status gather_near(const tb_scene *scene, const tb_selection *selection, int uv_set,
                             const face_surface *surface, tb_arena *arena, tb_uv_layout *layout,
                             tb_vec3 **corners, tb_log *log) {
    tb_log attempt = {0};
    tb_status status = tb_uv_layout_gather(scene, selection, uv_set, arena, layout, &attempt);
    if (status != TB_OK) {
        *layout = (tb_uv_layout){0};
        return status == TB_BAD_INPUT ? TB_OK : tb_fail(log, status, "%s", attempt.error);
    }
    TB_TRY(tb_face_gather_corners(scene, layout, arena, corners, log));
    size_t kept = 0;
    for (size_t i = 0; i < layout->count; i++) {
        for (size_t k = 0; k < 3; k++) {
            (*corners)[3 * kept + k] =
                tb_transform_point(&surface->from_world, (*corners)[3 * i + k]);
            layout->corners[3 * kept + k] = layout->corners[3 * i + k];
            layout->uvs[3 * kept + k] = layout->uvs[3 * i + k];
        }
        layout->meshes[kept] = layout->meshes[i];
        kept += is_about_the_head(*corners + 3 * kept);
    }
    layout->count = (uint32_t)kept;
    return TB_OK;
}

static void *joined(tb_arena *arena, const void *first, size_t first_count, const void *second,
                    size_t second_count, size_t size) {
    uint8_t *both = tb_arena_alloc(arena, first_count + second_count, size);
    if (both) {
        memcpy(both, first, first_count * size);
        memcpy(both + first_count * size, second, second_count * size);
    }
    return both;
}

static tb_status append(face_surface *surface, const tb_uv_layout *more, const tb_vec3 *corners,
                        tb_arena *arena, tb_log *log) {
    tb_uv_layout *own = &surface->layout;
    size_t had = own->count;
    own->meshes = joined(arena, own->meshes, had, more->meshes, more->count, sizeof(uint32_t));
    own->corners =
        joined(arena, own->corners, had, more->corners, more->count, 3 * sizeof(uint32_t));
    own->uvs = joined(arena, own->uvs, had, more->uvs, more->count, 3 * sizeof(tb_vec2));
    surface->corners =
        joined(arena, surface->corners, had, corners, more->count, 3 * sizeof(tb_vec3));
    if (!own->meshes || !own->corners || !own->uvs || !surface->corners) {
        return tb_out_of_memory(log);
    }
    own->count += more->count;
    return tb_tree_build(surface->corners, own->count, arena, &surface->tree, log);
}

tb_status tb_face_mesh_widen(const tb_scene *scene, const tb_anatomy *anatomy,
                             const tb_selection *skin, tb_arena *arena, tb_face_mesh *face,
                             tb_log *log) {
    face_surface *surface = face->surface;
    tb_selection chosen;
    tb_uv_layout layout;
    TB_TRY(tb_anatomy_select(scene, anatomy, 1U << TB_FEATURE_SKIN, NULL, arena, &chosen, log));
    TB_TRY(gather_near(scene, &chosen, 0, surface, arena, &layout, &surface->neck_corners, log));
    surface->neck_count = layout.count;
    /* A neck may have been taken for cloth, so only the hair is left out. */
    unsigned features = tb_role_features(TB_ROLE_EYES) | tb_role_features(TB_ROLE_SKIN) |
                        tb_role_features(TB_ROLE_CLOTH);
    tb_vec3 *corners = NULL;
    TB_TRY(tb_face_select_material(scene, anatomy, skin, arena, &chosen, log));
    TB_TRY(tb_anatomy_select(scene, anatomy, features, &chosen, arena, &chosen, log));
    TB_TRY(gather_near(scene, &chosen, face->uv_set, surface, arena, &layout, &corners, log));
    return layout.count > 0 ? append(surface, &layout, corners, arena, log) : TB_OK;
}

typedef struct neck_search {
    const face_surface *surface;
    tb_triangle_tree neck;
    float reach;
    float *nearness; /* by corner of the face */
} neck_search;

static tb_status measure_corners(void *context, tb_range corners, tb_log *log) {
    (void)log;
    const neck_search *self = context;
    tb_tree_hit hit = {0};
    for (uint32_t i = corners.first; i < corners.end; i++) {
        hit =
            tb_tree_nearest(&self->neck, self->surface->corners[i], hit.triangle, FACE_SAME_POINT);
        float near = 1 - tb_saturate(hit.distance / self->reach);
        self->nearness[i] = tb_smoothstep(0, 1, near);
    }
    return TB_OK;
}

static tb_status paint_neck(const face_surface *surface, float reach, tb_arena *arena,
                            tb_image *plane, tb_log *log) {
    const uint32_t corners_per_range = 1024;
    uint32_t count = 3 * surface->layout.count;
    neck_search self = {surface, .reach = reach * surface->width, TB_NEW(arena, float, count)};
    if (!self.nearness) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_tree_build(surface->neck_corners, surface->neck_count, arena, &self.neck, log));
    TB_TRY(tb_parallel_tasks(count, corners_per_range, measure_corners, &self, log));
    tb_uv_raster raster;
    TB_TRY(tb_uv_rasterize(&surface->layout, plane->width, plane->height, &raster, log));
    tb_status status = tb_uv_raster_paint(&raster, self.nearness, plane, log);
    tb_uv_raster_free(&raster);
    return status;
}

tb_status tb_face_mesh_neck(const tb_face_mesh *face, float reach, int width, int height,
                            tb_image *plane, tb_log *log) {
    TB_TRY(tb_image_create(plane, width, height, 1, TB_FLOAT, log));
    if (face->surface->neck_count == 0 || reach <= 0) {
        return TB_OK;
    }
    tb_arena arena = {0};
    tb_status status = paint_neck(face->surface, reach, &arena, plane, log);
    tb_arena_free(&arena);
    if (status != TB_OK) {
        tb_image_free(plane);
    }
    return status;
}
