/* Gathers a face from a scene and stands it in its own frame. */
#include "face/mesh_surface.h"

#include "mesh/surface.h"

#define LOPSIDED 0.02F /* of the face's width */

/* The node that shows a mesh: a visible one if there is one. */
static tb_node node_of(const tb_scene *scene, uint32_t mesh) {
    tb_node found = tb_node_defaults();
    found.mesh = (int)mesh;
    found.world = scene->root;
    found.hidden = true;
    for (uint32_t i = 0; i < scene->node_count && found.hidden; i++) {
        found = scene->nodes[i].mesh == (int)mesh ? scene->nodes[i] : found;
    }
    return found;
}

static tb_status gather_corners(const tb_scene *scene, tb_arena *arena, face_surface *surface,
                                tb_log *log) {
    const tb_uv_layout *layout = &surface->layout;
    surface->corners = TB_NEW(arena, tb_vec3, 3 * (size_t)layout->count);
    if (!surface->corners) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < layout->count;) {
        uint32_t mesh = layout->meshes[i];
        tb_node node = node_of(scene, mesh);
        tb_posed_mesh posed;
        TB_TRY(tb_node_pose(scene, &node, arena, &posed, log));
        for (; i < layout->count && layout->meshes[i] == mesh; i++) {
            for (size_t k = 3 * i; k < 3 * i + 3; k++) {
                uint32_t vertex = scene->meshes[mesh].corner_vertices[layout->corners[k]];
                surface->corners[k] = posed.positions[vertex];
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
    tb_tree_refit(&surface->tree);
}

/* Scales the surface into a box of 1 about the origin, and tells where that box was. */
static tb_status normalize(face_surface *surface, tb_vec3 *centre, float *size, tb_log *log) {
    const tb_tree_node *box = surface->tree.nodes;
    tb_vec3 sides = tb_sub(box->high, box->low);
    *centre = tb_mix3(box->low, box->high, 0.5F);
    *size = tb_max(sides.x, tb_max(sides.y, sides.z));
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

tb_status tb_face_mesh_create(const tb_scene *scene, const tb_selection *selection, tb_arena *arena,
                              tb_face_mesh *face, tb_log *log) {
    face_surface *surface = TB_NEW(arena, face_surface, 1);
    *face = (tb_face_mesh){.surface = surface};
    if (!surface) {
        return tb_out_of_memory(log);
    }
    TB_TRY(tb_uv_layout_gather(scene, selection, 0, arena, &surface->layout, log));
    TB_TRY(gather_corners(scene, arena, surface, log));
    TB_TRY(tb_tree_build(surface->corners, surface->layout.count, arena, &surface->tree, log));
    tb_vec3 centre;
    float size = 0;
    TB_TRY(normalize(surface, &centre, &size, log));
    face_plane plane =
        tb_face_find_plane(&surface->tree, surface->layout.count, tb_scale(centre, -1 / size));
    tb_affine frame = frame_of(plane);
    move(surface, tb_affine_inverse(frame));
    bool reversed = false;
    TB_TRY(tb_face_survey(surface, face, &reversed, log));
    if (reversed) {
        move(surface, (tb_affine){{-1, 0, 0}, {0, 1, 0}, {0, 0, 1}});
    }
    face->centre = tb_add_scaled(centre, frame.origin, size);
    face->right = tb_scale(plane.normal, reversed ? -1 : 1);
    face->asymmetry = plane.gap / (surface->tree.nodes->high.x - surface->tree.nodes->low.x);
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
