/* Judges a face's UVs by what shows from the front before the ears, since shared ears or teeth do
 * little harm. */
#include "face/mesh_surface.h"

#include <stdlib.h>

#define VIEW_SIDE 32
#define VIEW_CELLS (VIEW_SIDE * VIEW_SIDE)
#define RASTER_SIDE 384
#define ELSEWHERE 0.05F    /* two surfaces on one texel that are this far apart need two values */
#define REFUSED_SHARE 0.2F /* of the front view */
#define WARNED_SHARE 0.01F
#define BEFORE_THE_EARS 0.27F /* the cotangent of 75 degrees round the head */
#define SAME_UV 0.01F
#define FLIPPING_SHARE 0.8F

typedef enum sharing { ALONE, MIRRORED, STACKED, COLLAPSED, SHARING_COUNT } sharing;

typedef struct sight {
    tb_vec3 point;
    tb_vec2 uv;
    tb_vec2 twin_uv; /* of its reflection */
    sharing shared;
} sight;

/* The raster tells the first triangle on each texel. `backwards` tells that its list is reversed.
 */
static void find_sharing(const face_surface *surface, const tb_uv_raster *raster, bool backwards,
                         sight *seen) {
    int x = (int)tb_clamp(seen->uv.x * RASTER_SIDE, 0, RASTER_SIDE - 1);
    int y = (int)tb_clamp(seen->uv.y * RASTER_SIDE, 0, RASTER_SIDE - 1);
    if (raster->counts[y * RASTER_SIDE + x] < 2) {
        return;
    }
    uint32_t triangle = raster->triangles[y * RASTER_SIDE + x];
    tb_vec3 other =
        tb_tree_point(&surface->tree, backwards ? surface->layout.count - 1 - triangle : triangle,
                      tb_uv_raster_weights(raster, x, y));
    if (tb_length(tb_sub(other, seen->point)) > ELSEWHERE) {
        float gap = fabsf(seen->twin_uv.x - seen->uv.x) + fabsf(seen->twin_uv.y - seen->uv.y);
        seen->shared = gap < SAME_UV ? MIRRORED : STACKED;
    }
}

static tb_status find_overlaps(const face_surface *surface, sight *sights, int count, tb_log *log) {
    size_t corners = 3 * (size_t)surface->layout.count;
    tb_uv_layout reversed = {surface->layout.count, .uvs = tb_alloc(corners, sizeof(tb_vec2))};
    if (!reversed.uvs) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < corners; i++) {
        reversed.uvs[i] = surface->layout.uvs[corners - 3 - i / 3 * 3 + i % 3];
    }
    tb_status status = TB_OK;
    bool overlaps = true;
    for (int backwards = 0; backwards < 2 && overlaps; backwards++) {
        tb_uv_raster raster;
        status = tb_uv_rasterize(backwards ? &reversed : &surface->layout, RASTER_SIDE, RASTER_SIDE,
                                 &raster, log);
        overlaps = raster.overlapped > 0;
        for (int i = 0; overlaps && i < count; i++) {
            find_sharing(surface, &raster, backwards, &sights[i]);
        }
        tb_uv_raster_free(&raster);
    }
    free(reversed.uvs);
    return status;
}

static tb_status judge_overlaps(const sight *sights, int count, tb_face_mesh *face, tb_log *log) {
    static const char *const causes[] = {
        [MIRRORED] = "its left and right halves are mirrored onto the same texels. Unwrap the two "
                     "halves side by side",
        [STACKED] = "different surfaces lie on the same texels. Give the face's skin texels of its "
                    "own, or if "
                    "some of it is no skin, say so with `assign`",
        [COLLAPSED] = "its triangles have no area on the texture. Unwrap the face"};
    int counts[SHARING_COUNT] = {0};
    for (int i = 0; i < count; i++) {
        counts[sights[i].shared]++;
    }
    int cause = counts[MIRRORED] >= counts[STACKED] ? MIRRORED : STACKED;
    cause = counts[COLLAPSED] > counts[cause] ? COLLAPSED : cause;
    float share = (float)(count - counts[ALONE]) / (float)count;
    face->overlap = share;
    face->overlap_cause = share > WARNED_SHARE ? causes[cause] : NULL;
    if (share > REFUSED_SHARE) {
        return tb_fail(log, TB_BAD_INPUT,
                       "the UVs overlap on %.0f%% of the face, so no face map can work there: %s, "
                       "or " FACE_PROJECT_ADVICE,
                       100 * share, causes[cause]);
    }
    if (share > WARNED_SHARE) {
        tb_warn(log,
                "the UVs overlap on %.0f%% of the face, where the shadow will be wrong: %s, "
                "or " FACE_PROJECT_ADVICE,
                100 * share, causes[cause]);
    }
    return TB_OK;
}

static bool flips_about(const sight *sights, int count, float midline_u) {
    int flipping = 0;
    for (const sight *seen = sights; seen < sights + count; seen++) {
        flipping += fabsf(2 * midline_u - seen->uv.x - seen->twin_uv.x) +
                        fabsf(seen->uv.y - seen->twin_uv.y) <
                    SAME_UV;
    }
    return (float)flipping > FLIPPING_SHARE * (float)count;
}

/* Compares each point's UV with its reflection's. */
static void compare_sides(const sight *sights, int count, tb_face_mesh *face) {
    tb_vec2 rightward = {0};
    float nearest = INFINITY;
    int past_centre = 0;
    for (const sight *seen = sights; seen < sights + count; seen++) {
        tb_vec2 other = seen->twin_uv;
        rightward.x += seen->point.x * (seen->uv.x - other.x);
        rightward.y += seen->point.x * (seen->uv.y - other.y);
        past_centre += seen->uv.x > 0.5F;
        float from_middle = fabsf(seen->point.x) + fabsf(seen->point.y);
        if (from_middle < nearest) {
            nearest = from_middle;
            face->midline_u = (seen->uv.x + other.x) / 2;
        }
    }
    face->flips = flips_about(sights, count, 0.5F);
    face->flips_at_midline = flips_about(sights, count, face->midline_u);
    face->beside_centre = past_centre == 0 || past_centre == count;
    face->reversed = rightward.x < -fabsf(rightward.y);
}

static int look_from_front(const face_surface *surface, sight *sights) {
    int count = 0;
    tb_tree_hit twin = {0};
    for (int cell = 0; cell < VIEW_CELLS; cell++) {
        tb_tree_hit hit = face_look_at_cell(surface, cell % VIEW_SIDE, cell / VIEW_SIDE, VIEW_SIDE);
        if (hit.distance == INFINITY) {
            continue;
        }
        tb_vec3 point = tb_tree_point(&surface->tree, hit.triangle, hit.weights);
        if (point.z - surface->head_z > BEFORE_THE_EARS * fabsf(point.x)) {
            const tb_vec2 *uvs = surface->layout.uvs + 3 * (size_t)hit.triangle;
            bool collapsed = (uvs[1].x - uvs[0].x) * (uvs[2].y - uvs[0].y) ==
                             (uvs[2].x - uvs[0].x) * (uvs[1].y - uvs[0].y);
            twin = tb_tree_nearest(&surface->tree, face_reflect(point), twin.triangle,
                                   FACE_SAME_POINT);
            sights[count++] = (sight){point, face_uv(surface, hit), face_uv(surface, twin),
                                      collapsed ? COLLAPSED : ALONE};
        }
    }
    return count;
}

tb_status tb_face_survey(const face_surface *surface, tb_face_mesh *face, tb_log *log) {
    sight sights[VIEW_CELLS];
    int count = look_from_front(surface, sights);
    if (count == 0) {
        return tb_fail(log, TB_BAD_INPUT,
                       "nothing of the chosen parts shows from the front; check `part` and "
                       "`forward`");
    }
    if (face->projected) {
        face->midline_u = 0.5F;
        face->flips = face->flips_at_midline = true;
        return TB_OK;
    }
    TB_TRY(find_overlaps(surface, sights, count, log));
    TB_TRY(judge_overlaps(sights, count, face, log));
    compare_sides(sights, count, face);
    return TB_OK;
}

tb_status tb_face_flip_about_midline(const tb_face_mesh *mesh, tb_face_convention *convention,
                                     tb_log *log) {
    const tb_face_target *target = tb_face_target_get(convention->target);
    if (!mesh->flips_at_midline) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "the target %s flips u for light from the other side, but this face's halves "
            "are unwrapped differently; use `target` two-sided or liltoon",
            target->name);
    }
    if (!target->packs) {
        return tb_fail(
            log, TB_BAD_INPUT,
            "the target %s reads 1-u for light from the other side, but this face's "
            "midline is at u = %.3f; centre it on the texture, or use `target` two-sided "
            "or liltoon",
            target->name, mesh->midline_u);
    }
    convention->mirror_u = mesh->midline_u;
    tb_warn(log,
            "1-u does not mirror this face, whose midline is at u = %.3f; have the shader read "
            "at %.4f-u, or use `target` two-sided or liltoon",
            mesh->midline_u, 2 * mesh->midline_u);
    return TB_OK;
}
