/* A modelling program makes a normal from the faces around its position, so it lies among theirs,
 * with hard edges or soft. A normal that leans further from their mean than any of them does was
 * put there by hand, or taken from another shape. */
#include "recognise/edited_normals.h"

#include "mesh/selection.h"
#include "mesh/surface.h"
#include "mesh/weld.h"

/* This allows for the ways in which programs weigh faces, and for later sculpting. */
#define SLACK_DEGREES 8.0F
#define EDITED_SHARE 0.05 /* of the area */

typedef struct fan {
    tb_vec3 mean;
    float widest; /* the least cosine between that and one of its faces' normals */
} fan;

typedef struct tally {
    double area;
    double edited;
} tally;

static void find_fans(const tb_mesh *mesh, const uint32_t *leaders, const tb_vec3 *facings,
                      fan *fans) {
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        for (uint32_t c = tb_face_start(mesh, face); c < tb_face_start(mesh, face + 1); c++) {
            fan *at = &fans[leaders[mesh->corner_vertices[c]]];
            *at = (fan){tb_add(at->mean, facings[face]), 1};
        }
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        for (uint32_t c = tb_face_start(mesh, face); c < tb_face_start(mesh, face + 1); c++) {
            fan *at = &fans[leaders[mesh->corner_vertices[c]]];
            at->widest = tb_min(tb_dot(tb_normalize(at->mean), facings[face]), at->widest);
        }
    }
}

static bool lies_outside(fan around, tb_vec3 normal) {
    float cosine = tb_dot(tb_normalize(around.mean), tb_normalize(normal));
    return acosf(tb_clamp(cosine, -1, 1)) >
           acosf(tb_clamp(around.widest, -1, 1)) + tb_radians(SLACK_DEGREES);
}

static tb_status tally_mesh(const tb_mesh *mesh, const tb_selection *chosen, uint32_t index,
                            tb_arena *arena, tally *sum, tb_log *log) {
    tb_welding welding = {0};
    TB_TRY(tb_weld_mesh(mesh, TB_WELD_SHARE, arena, &welding, log));
    tb_vec3 *facings = TB_NEW(arena, tb_vec3, mesh->face_count);
    fan *fans = TB_NEW(arena, fan, mesh->vertex_count);
    if (!facings || !fans) {
        return tb_out_of_memory(log);
    }
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        facings[face] = tb_normalize(tb_face_normal(mesh, face));
    }
    find_fans(mesh, welding.leaders, facings, fans);
    for (uint32_t i = 0; i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        uint32_t end = tb_run_has(mesh, run, TB_NORMAL) ? run->first_face + run->face_count : 0;
        for (uint32_t face = run->first_face; face < end; face++) {
            uint32_t first = tb_face_start(mesh, face);
            uint32_t count = tb_face_start(mesh, face + 1) - first;
            double share = (double)tb_length(tb_face_normal(mesh, face)) / count;
            for (uint32_t c = first; c < first + count && tb_face_selected(chosen, index, i, face);
                 c++) {
                sum->area += share;
                sum->edited +=
                    share * lies_outside(fans[welding.leaders[mesh->corner_vertices[c]]],
                                         tb_attribute_vec3(&mesh->attributes[TB_NORMAL], c));
            }
        }
    }
    return TB_OK;
}

tb_status tb_normals_are_edited(const tb_scene *scene, const tb_anatomy *anatomy,
                                tb_feature feature, bool *edited, tb_log *log) {
    tb_arena scratch = {0};
    tb_selection chosen = {0};
    tally sum = {0};
    tb_status status =
        tb_anatomy_select(scene, anatomy, 1U << feature, NULL, &scratch, &chosen, log);
    for (uint32_t i = 0; status == TB_OK && i < scene->mesh_count; i++) {
        if (chosen.runs[i]) {
            status = tally_mesh(&scene->meshes[i], &chosen, i, &scratch, &sum, log);
        }
    }
    tb_arena_free(&scratch);
    *edited = sum.edited > EDITED_SHARE * sum.area;
    return status;
}
