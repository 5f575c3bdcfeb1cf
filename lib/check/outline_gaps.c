/* Tears as they show: a whole hull is drawn with a thin line, and the model's own with a thick one.
 * Where the thick line fails to cover the thin one around the silhouette, it has a gap. */
#include "check/outline_meshes.h"
#include "toonbake/render.h"

#define SIDE 384 /* pixels */
#define THIN 1.0F
#define THICK 4.0F
#define GAP_PERCENT 0.5 /* of the line in one view */

static const tb_vec2 views[] = {{0, 0}, {40, 20}, {130, -15}, {250, 30}};
#define VIEW_COUNT TB_COUNT(views)

typedef struct drawing {
    const tb_scene *scene;
    const outline_mesh *meshes;
    tb_parts *parts;
    tb_arena *arena;
    tb_camera cameras[VIEW_COUNT];
    tb_image frames[2][VIEW_COUNT]; /* whole, then its own */
    tb_image bodies[VIEW_COUNT];    /* with no lines */
} drawing;

/* Puts the directions to draw with where the normals were. */
static bool set_normals(const outline_mesh *item, bool own, tb_mesh *mesh, tb_arena *arena) {
    tb_vec3 *normals = TB_NEW(arena, tb_vec3, mesh->corner_count);
    for (uint32_t i = 0; normals && i < mesh->run_count; i++) {
        const tb_run *run = &mesh->runs[i];
        uint32_t end = tb_face_start(mesh, run->first_face + run->face_count);
        for (uint32_t corner = tb_face_start(mesh, run->first_face); corner < end; corner++) {
            normals[corner] = own ? tb_outline_direction(&item->reader, item->covered[i], corner)
                                  : tb_attribute_vec3(&item->ideal, corner);
        }
    }
    tb_run *runs = TB_NEW(arena, tb_run, mesh->run_count);
    for (uint32_t i = 0; runs && i < mesh->run_count; i++) {
        runs[i] = mesh->runs[i];
        runs[i].absent &= ~(1U << TB_NORMAL);
    }
    mesh->runs = runs;
    mesh->attributes[TB_NORMAL] = (tb_attribute){(float *)normals, mesh->corner_count, 3};
    return normals && runs;
}

static tb_status stage_hull(const drawing *self, bool own, tb_stage **stage, tb_log *log) {
    tb_scene scene = *self->scene;
    scene.meshes = TB_NEW(self->arena, tb_mesh, scene.mesh_count);
    bool allocated = scene.meshes != NULL;
    for (uint32_t i = 0; allocated && i < scene.mesh_count; i++) {
        scene.meshes[i] = self->scene->meshes[i];
        allocated = !self->meshes[i].ideal.values ||
                    set_normals(&self->meshes[i], own, &scene.meshes[i], self->arena);
    }
    if (!allocated) {
        return tb_out_of_memory(log);
    }
    for (tb_part *part = self->parts->items; part < self->parts->items + self->parts->count;
         part++) {
        tb_line_style *lines = &part->style.lines;
        bool judged = self->meshes[scene.nodes[part->node].mesh].judged[part->run];
        lines->outline = judged && lines->outline != TB_NO_OUTLINE ? TB_HULL : TB_NO_OUTLINE;
        lines->units = TB_PIXEL_UNITS;
        lines->width = own ? THICK : THIN;
        lines->least_pixels = 0;

        lines->unbaked = true;
    }
    return tb_stage_create(&scene, self->parts, &(tb_stage_options){.shapes_only = true}, stage,
                           log);
}

/* Draw its own hull first: the cameras leave room for the thick line. */
static tb_status draw_hull(drawing *self, bool own, tb_log *log) {
    tb_stage *stage = NULL;
    tb_status status = stage_hull(self, own, &stage, log);
    tb_render_options options = tb_render_defaults();
    options.width = options.height = SIDE;
    options.depth = TB_U8;
    options.aliased = true;

    for (size_t view = 0; status == TB_OK && view < VIEW_COUNT; view++) {
        tb_framing framing = tb_framing_defaults();
        framing.yaw = views[view].x;
        framing.pitch = views[view].y;
        if (own) {
            self->cameras[view] = tb_stage_frame(stage, &framing, SIDE, SIDE);
        }
        options.camera = self->cameras[view];
        options.pass = TB_PASS_OUTLINE;
        status = tb_render(stage, &options, &self->frames[own][view], log);
        if (status == TB_OK && !own) {
            options.pass = TB_PASS_UV;
            status = tb_render(stage, &options, &self->bodies[view], log);
        }
    }
    tb_stage_free(stage);
    return status;
}

static double gap_percent(const drawing *self, size_t view) {
    const uint8_t *thin = self->frames[0][view].pixels;
    const uint8_t *thick = self->frames[1][view].pixels;
    const uint8_t *body = self->bodies[view].pixels;
    size_t ink = 0;
    size_t gaps = 0;
    for (size_t alpha = 3; alpha < (size_t)4 * SIDE * SIDE; alpha += 4) {
        bool silhouette = thin[alpha] != 0 && body[alpha] == 0;
        ink += silhouette;
        gaps += silhouette && thick[alpha] == 0;
    }
    return percent_of(gaps, ink);
}

tb_status tb_check_outline_gaps(const tb_scene *scene, const outline_mesh *meshes, tb_parts *parts,
                                tb_place place, tb_arena *arena, tb_findings *findings,
                                tb_log *log) {
    drawing self = {scene, meshes, parts, arena};
    tb_status status = draw_hull(&self, true, log);
    status = status == TB_OK ? draw_hull(&self, false, log) : status;
    size_t worst = 0;
    double most = 0;
    for (size_t view = 0; view < VIEW_COUNT; view++) {
        double percent = status == TB_OK ? gap_percent(&self, view) : 0;
        worst = percent > most ? view : worst;
        most = fmax(most, percent);
        tb_image_free(&self.frames[0][view]);
        tb_image_free(&self.frames[1][view]);
        tb_image_free(&self.bodies[view]);
    }
    if (most > GAP_PERCENT) {
        tb_findings_add(findings, TB_CODE_OUTLINE_GAPS, place,
                        "in a render from --view %g,%g, %.0f%% of the line around it is missing",
                        views[worst].x, views[worst].y, most);
    }
    return status;
}
