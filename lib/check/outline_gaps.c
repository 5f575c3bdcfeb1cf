/* Tears as they show: a whole hull is drawn with a thin line, and the model's own with a thick one.
 * Where the thick line fails to cover the thin one around the silhouette, it has a gap. */
#include "check/outline_meshes.h"
#include "render/render.h"

#define SIDE 384 /* pixels */
#define THIN 1.0F
#define THICK 4.0F
#define GAP_PERCENT 0.5 /* of the line in one view */

enum { OWN, WHOLE, BODY, FRAME_COUNT };

typedef struct drawing {
    const tb_scene *scene;
    const outline_mesh *meshes;
    tb_parts *parts;
    bool joined; /* the whole hull is closed between meshes too */
    tb_arena *arena;
} drawing;

/* Replaces the normals by the `smoothed` directions, or with NULL by the model's own. */
static bool set_normals(const outline_mesh *item, const tb_attribute *smoothed, tb_mesh *mesh,
                        tb_arena *arena) {
    tb_vec3 *normals = TB_NEW(arena, tb_vec3, mesh->corner_count);
    for (uint32_t i = 0; normals && i < mesh->run_count; i++) {
        const tb_mesh_run *run = &mesh->runs[i];
        for (uint32_t corner = tb_run_start(mesh, run); corner < tb_run_end(mesh, run); corner++) {
            normals[corner] = smoothed
                                  ? tb_attribute_vec3(smoothed, corner)
                                  : tb_outline_direction(&item->reader, item->covered[i], corner);
        }
    }
    tb_mesh_run *runs = TB_NEW(arena, tb_mesh_run, mesh->run_count);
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
        const outline_mesh *item = &self->meshes[i];
        const tb_attribute *whole =
            self->joined && item->joined.values ? &item->joined : &item->ideal;
        allocated = !item->ideal.values ||
                    set_normals(item, own ? NULL : whole, &scene.meshes[i], self->arena);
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

/* The share of the thin line around the body that the thick one leaves bare. */
static double gap_percent(const tb_image frames[FRAME_COUNT]) {
    const uint8_t *thick = frames[OWN].pixels;
    const uint8_t *thin = frames[WHOLE].pixels;
    const uint8_t *body = frames[BODY].pixels;
    size_t ink = 0;
    size_t gaps = 0;
    for (size_t alpha = 3; alpha < (size_t)4 * SIDE * SIDE; alpha += 4) {
        bool silhouette = thin[alpha] != 0 && body[alpha] == 0;
        ink += silhouette;
        gaps += silhouette && thick[alpha] == 0;
    }
    return percent_of(gaps, ink);
}

static tb_status look_from(tb_vec2 view, const tb_stage *own, const tb_stage *whole,
                           double *percent, tb_log *log) {
    tb_framing framing = tb_framing_defaults();
    framing.yaw = view.x;
    framing.pitch = view.y;
    tb_render_options options = tb_render_defaults();
    options.width = options.height = SIDE;
    options.depth = TB_U8;
    options.aliased = true;
    options.camera = tb_stage_frame(own, &framing, SIDE, SIDE);
    tb_image frames[FRAME_COUNT] = {0};
    tb_status status = TB_OK;
    for (int frame = 0; status == TB_OK && frame < FRAME_COUNT; frame++) {
        options.pass = frame == BODY ? TB_PASS_UV : TB_PASS_OUTLINE;
        status = tb_render(frame == OWN ? own : whole, &options, &frames[frame], log);
    }
    *percent = status == TB_OK ? gap_percent(frames) : 0;
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        tb_image_free(&frames[frame]);
    }
    return status;
}

tb_status tb_find_outline_gaps(const tb_scene *scene, const outline_mesh *meshes, tb_parts *parts,
                               bool joined, outline_gaps *gaps, tb_log *log) {
    *gaps = (outline_gaps){0};
    static const tb_vec2 views[] = {{40, 20}, {0, 0}, {130, -15}, {250, 30}};
    tb_stage *stages[2] = {NULL};
    tb_status status = TB_OK;
    for (int hull = OWN; status == TB_OK && hull <= WHOLE; hull++) {
        tb_arena arena = {0};
        status = stage_hull(&(drawing){scene, meshes, parts, joined, &arena}, hull == OWN,
                            &stages[hull], log);
        tb_arena_free(&arena);
    }
    double percent = 0;
    for (size_t i = 0; status == TB_OK && percent <= GAP_PERCENT && i < TB_COUNT(views); i++) {
        status = look_from(views[i], stages[OWN], stages[WHOLE], &percent, log);
        if (percent > GAP_PERCENT) {
            *gaps = (outline_gaps){percent, views[i]};
        }
    }
    tb_stage_free(stages[OWN]);
    tb_stage_free(stages[WHOLE]);
    return status;
}
