/* Lists what a view draws, and projects it. A part's outline is a second draw of its back faces,
 * with each vertex moved outward. */
#include "render/view.h"

#include "base/parallel.h"

#define STRETCH 8192 /* vertices in one task */

TB_KERNEL static void project_surface(projection lens, const tb_vec3 *positions, size_t count,
                                      clip_point *restrict points) {
    for (size_t i = 0; i < count; i++) {
        points[i] = project(&lens, positions[i]);
    }
}

/* A width in metres moves the vertex in space. A width in pixels moves it across the picture by
 * exactly that much, along the projected direction. It then moves back along its own ray, as far as
 * the same step would move it in depth. It never moves toward the camera, or a back face whose
 * normal was edited to point there would come through the surface. */
TB_KERNEL static void project_hull(projection lens, tb_line_style style, const tb_vec3 *positions,
                                   const hull_vertex *hull, size_t count,
                                   clip_point *restrict points) {
    float pixels = style.width * (style.units == TB_SHARE_UNITS ? (float)lens.port.height : 1);
    bool in_space = style.units == TB_WORLD_UNITS;
    bool biased = style.outline == TB_DEPTH_BIAS;
    float recess = biased ? 0 : style.recess;
    float perspective = lens.port.ortho ? 0 : 1;
    for (size_t i = 0; i < count; i++) {
        clip_point point = project(&lens, positions[i]);
        float pixel = tb_max(point.w, lens.port.near_depth * perspective) / lens.focal;
        float thinned = tb_min(style.thin_from / tb_max(point.depth, style.thin_from), 1);
        float metres = tb_max(in_space ? style.width : pixels * pixel, style.least_pixels * pixel) *
                       hull[i].width * tb_mix(1, thinned, hull[i].thinning * perspective);
        tb_vec3 way = hull[i].direction;
        tb_vec3 ray = tb_mix3(lens.forward,
                              tb_scale(tb_sub(positions[i], lens.eye), 1 / (pixel * lens.focal)),
                              perspective);
        float deeper = tb_dot(way, lens.forward);
        tb_vec3 across = tb_add_scaled(way, ray, -deeper);
        across = in_space ? across : unit(across);
        float back = ((biased ? -1 : fabsf(deeper)) + recess) * metres + hull[i].push * style.push;
        tb_vec3 moved = tb_add_scaled(positions[i], across, biased ? 0 : metres);
        tb_vec3 new_ray = tb_add_scaled(ray, tb_sub(moved, positions[i]),
                                        in_space ? 0 : perspective / (pixel * lens.focal));
        points[i] = project(&lens, tb_add_scaled(moved, new_ray, back));
    }
}

/* The draws' points lie end to end, and a task takes a stretch of them, of one draw or several. */
typedef struct projecting {
    const view *seen;
    clip_point *points;
    const uint32_t *starts; /* by draw, and the end */
} projecting;

static tb_status project_stretch(void *context, tb_range range, tb_log *log) {
    (void)log;
    const projecting *self = context;
    for (size_t i = 0; self->starts[i] < range.end; i++) {
        uint32_t from = self->starts[i] > range.first ? self->starts[i] : range.first;
        uint32_t to = self->starts[i + 1] < range.end ? self->starts[i + 1] : range.end;
        if (from >= to) {
            continue;
        }
        const draw_purpose *purpose = &self->seen->purposes[i];
        const stage_part *part = purpose->part;
        uint32_t first = from - self->starts[i];
        if (purpose->role == HULL_DRAW) {
            project_hull(self->seen->lens, part->style.lines, part->positions + first,
                         part->hull + first, to - from, self->points + from);
        } else {
            project_surface(self->seen->lens, part->positions + first, to - from,
                            self->points + from);
        }
    }
    return TB_OK;
}

static tb_status project_draws(view *self, tb_log *log) {
    uint32_t *starts = TB_NEW(&self->arena, uint32_t, self->draw_count + 1);
    if (!starts) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < self->draw_count; i++) {
        starts[i + 1] = starts[i] + self->draws[i].vertex_count;
    }
    uint32_t total = starts[self->draw_count];
    projecting task = {self, TB_NEW_UNSET(&self->arena, clip_point, total), starts};
    if (!task.points) {
        return tb_out_of_memory(log);
    }
    for (size_t i = 0; i < self->draw_count; i++) {
        self->draws[i].points = task.points + starts[i];
    }
    return tb_parallel_tasks(total, STRETCH, project_stretch, &task, log);
}

static bool is_drawn(const stage_part *part, draw_role role, view_content content) {
    if (role == HULL_DRAW) {
        return content == SURFACES_AND_LINES && part->style.lines.outline != TB_NO_OUTLINE &&
               part->style.lines.width > 0;
    }
    if (role == THROUGH_HAIR_DRAW) {
        return content == SURFACES_AND_LINES && part->style.eye.through_hair > 0;
    }
    if (content == HAIR_ONLY) {
        return part->style.kind == TB_HAIR;
    }
    return content != SOLIDS_ONLY || part->style.alpha_mode != TB_BLEND;
}

static tb_alpha_mode alpha_mode_of(const stage_part *part, draw_role role, view_content content) {
    if (role == THROUGH_HAIR_DRAW) {
        return TB_BLEND;
    }
    bool cannot_blend = role == HULL_DRAW || content == HAIR_ONLY;
    return part->style.alpha_mode == TB_BLEND && cannot_blend ? TB_CUTOUT : part->style.alpha_mode;
}

/* A later draw wins a tie in depth, so hulls come before their surfaces. */
static void list_draws(const tb_stage *stage, view_content content, tb_alpha_mode mode, view *out) {
    static const draw_role roles[] = {HULL_DRAW, SURFACE_DRAW, THROUGH_HAIR_DRAW};
    for (size_t k = 0; k < TB_COUNT(roles); k++) {
        for (size_t i = 0; i < stage->part_count; i++) {
            const stage_part *part = &stage->parts[i];
            if (part->triangle_count == 0 || !is_drawn(part, roles[k], content) ||
                alpha_mode_of(part, roles[k], content) != mode) {
                continue;
            }
            bool both = part->style.double_sided || content == SOLIDS_ONLY;
            int faces = both ? FRONT_FACES | BACK_FACES : FRONT_FACES;
            out->purposes[out->draw_count] = (draw_purpose){part, roles[k], mode};
            out->draws[out->draw_count++] =
                (draw){.indices = part->indices,
                       .vertex_count = part->vertex_count,
                       .triangle_count = part->triangle_count,
                       .faces = roles[k] == HULL_DRAW ? BACK_FACES : faces};
        }
    }
}

tb_status tb_view_create(const tb_stage *stage, const projection *lens, view_content content,
                         view *out, tb_log *log) {
    const size_t role_count = 3;
    *out = (view){.lens = *lens};
    out->draws = TB_NEW(&out->arena, draw, role_count * stage->part_count);
    out->purposes = TB_NEW(&out->arena, draw_purpose, role_count * stage->part_count);
    if (!out->draws || !out->purposes) {
        return tb_out_of_memory(log);
    }
    list_draws(stage, content, TB_OPAQUE, out);
    list_draws(stage, content, TB_CUTOUT, out);
    list_draws(stage, content, TB_BLEND, out);
    TB_TRY(project_draws(out, log));
    return tb_bin_draws(&lens->port, out->draws, out->draw_count, &out->tiles, log);
}

void tb_view_free(view *self) {
    tb_arena_free(&self->tiles.arena);
    tb_arena_free(&self->arena);
}
