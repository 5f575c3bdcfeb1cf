/* Gathers a face from a scene and stands it in its own frame. */
#include "face/mesh_surface.h"

#include "base/box.h"
#include "face/projection.h"

#define LOPSIDED 0.02F /* of the face's width */

tb_status tb_face_pose(const tb_scene *scene, uint32_t mesh, tb_arena *arena, tb_posed_mesh *posed,
                       tb_log *log) {
    tb_node found = tb_node_defaults();
    found.mesh = (int)mesh;
    found.world = scene->root;
    found.hidden = true;
    for (uint32_t i = 0; i < scene->node_count && found.hidden; i++) {
        found = scene->nodes[i].mesh == (int)mesh ? scene->nodes[i] : found;
    }
    return tb_node_pose(scene, &found, arena, posed, log);
}

tb_status tb_face_gather_corners(const tb_scene *scene, const tb_uv_layout *layout, tb_arena *arena,
                                 tb_vec3 **corners, tb_log *log) {
    *corners = TB_NEW(arena, tb_vec3, 3 * (size_t)layout->count);
    if (!*corners) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < layout->count;) {
        uint32_t mesh = layout->meshes[i];
        tb_posed_mesh posed;
        TB_TRY(tb_face_pose(scene, mesh, arena, &posed, log));
        for (; i < layout->count && layout->meshes[i] == mesh; i++) {
            for (size_t k = 3 * i; k < 3 * i + 3; k++) {
                uint32_t vertex = scene->meshes[mesh].corner_vertices[layout->corners[k]];
                (*corners)[k] = posed.positions[vertex];
            }
        }
    }
    return TB_OK;
}

/* Moves the surface, and its tree, which is cheaper than building another. */
static void move(face_surface *surface, tb_affine transform) {
    for (size_t i = 0; i < 3 * (size_t)surface->layout.count; i++) {
        surface->corners[i] = tb_transform_point(&transform, surface->corners[i]);
    }
    surface->from_world = tb_affine_multiply(transform, surface->from_world);
    tb_tree_refit(&surface->tree);
}

/* Scales the surface into a box of 1 about the origin, and tells where that box was. */
static tb_status normalize(face_surface *surface, tb_vec3 *centre, float *size, tb_log *log) {
    tb_box bounds = {surface->tree.nodes->low, surface->tree.nodes->high};
    *centre = tb_box_centre(bounds);
    *size = tb_box_longest_side(bounds);
    float scale = 1 / *size;
    bool finite = isnormal(scale);
    for (size_t i = 0; i < 3 * (size_t)surface->layout.count; i++) {
        finite &= isfinite(tb_dot(surface->corners[i], (tb_vec3){1, 1, 1}));
    }
    if (!finite) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the chosen parts have no size, or an endless one; check their scale");
    }
    move(surface,
         (tb_affine){{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, tb_scale(*centre, -scale)});
    return TB_OK;
}

/* The frame whose origin is the plane's point nearest to the box's centre. */
static tb_affine frame_of(face_plane plane) {
    tb_vec3 forward = tb_normalize(tb_cross(plane.normal, (tb_vec3){0, 1, 0}));
    return (tb_affine){plane.normal, tb_cross(forward, plane.normal), forward,
                       tb_scale(plane.normal, tb_dot(plane.point, plane.normal))};
}

/* The head's frame is the first guess at the symmetry plane. Mirroring texels needs that plane to a
 * fraction of a texel, so it is then fitted to the skin itself. */
static tb_status stand_up(face_surface *surface, const tb_affine *head, float *gap, tb_log *log) {
    surface->from_world = (tb_affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    if (head) {
        move(surface, tb_affine_inverse(*head));
    }
    tb_vec3 centre;
    float size = 0;
    TB_TRY(normalize(surface, &centre, &size, log));
    face_plane plane =
        tb_face_find_plane(&surface->tree, surface->layout.count, tb_scale(centre, -1 / size));
    move(surface, tb_affine_inverse(frame_of(plane)));
    surface->width = surface->tree.nodes->high.x - surface->tree.nodes->low.x;
    *gap = plane.gap;
    return TB_OK;
}

tb_status tb_face_mesh_of(const tb_scene *scene, const tb_anatomy *anatomy,
                          const tb_selection *skin, tb_arena *arena, tb_face_mesh *face,
                          tb_log *log) {
    face_surface *surface = TB_NEW(arena, face_surface, 1);
    *face = (tb_face_mesh){.surface = surface};
    if (!surface) {
        return tb_out_of_memory(log);
    }
    face->uv_set = tb_face_projected_set(scene, skin, &face->projected);
    tb_status status = tb_uv_layout_gather(scene, skin, face->uv_set, arena, &surface->layout, log);
    if (status == TB_BAD_INPUT) {
        return tb_fail(log, status, "the face has no UVs; unwrap it, or " FACE_PROJECT_ADVICE);
    }
    TB_TRY(status);
    surface->skin_count = surface->layout.count;
    TB_TRY(tb_face_gather_corners(scene, &surface->layout, arena, &surface->corners, log));
    TB_TRY(tb_tree_build(surface->corners, surface->layout.count, arena, &surface->tree, log));
    float gap = 0;
    bool has_head = anatomy && !anatomy->doubt;
    TB_TRY(stand_up(surface, has_head ? &anatomy->head.frame : NULL, &gap, log));
    surface->head_z = has_head
                          ? tb_transform_point(&surface->from_world, anatomy->head.frame.origin).z
                          : -INFINITY;
    TB_TRY(tb_face_survey(surface, face, log));
    if (anatomy && anatomy->is_overlaid && face->uv_set == 0) {
        tb_warn(log,
                "solid cards, such as a blush, lie on the face and will hide its shadow; leave "
                "them out with `hide`, or " FACE_PROJECT_ADVICE);
    }
    if (face->reversed) {
        move(surface, (tb_affine){{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    }
    face->centre = tb_affine_inverse(surface->from_world).origin;
    face->asymmetry = gap / surface->width;
    if (face->asymmetry > LOPSIDED) {
        tb_warn(log,
                "the face's two sides differ by %.0f%% of its width, so mirroring is rough; check "
                "`part` and `forward`, or paint the other side too",
                100 * face->asymmetry);
    }
    return TB_OK;
}

tb_status tb_face_mesh_island(const tb_face_mesh *face, int width, int height, tb_image *island,
                              tb_log *log) {
    tb_uv_raster raster;
    *island = (tb_image){0};
    TB_TRY(tb_uv_rasterize(&face->surface->layout, width, height, &raster, log));
    uint8_t *counts = raster.counts;
    for (size_t i = 0; i < (size_t)width * height; i++) {
        counts[i] = counts[i] ? UINT8_MAX : 0;
    }
    *island = (tb_image){width, height, 1, TB_U8, counts};
    raster.counts = NULL;
    tb_uv_raster_free(&raster);
    return TB_OK;
}
