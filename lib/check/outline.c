/* What to say of a model's outlines, once they have been surveyed. */
#include "check/outline_meshes.h"
#include "conventions/curvature_store.h"
#include "mesh/surface.h"

#include <string.h>

/* Of a mesh. Hair and faces whose normals were edited for shading have a few reversed ones, on the
 * sides that nobody sees. */
#define REVERSED_PERCENT 8.0

static tb_place place_of(outline_check *self, uint32_t number, uint32_t corner) {
    const tb_scene *scene = self->subject->scene;
    const tb_node *node = self->meshes[number].node;
    tb_posed_mesh posed;
    tb_status status = node ? tb_node_pose(scene, node, &self->arena, &posed, NULL) : TB_BAD_INPUT;
    self->out_of_memory |= status == TB_OUT_OF_MEMORY;
    if (status != TB_OK) {
        return (tb_place){0};
    }
    tb_vec3 point = posed.positions[scene->meshes[number].corner_vertices[corner]];
    return isfinite(point.x + point.y + point.z) ? tb_place_point(point) : (tb_place){0};
}

/* The sum over the meshes where a fault is more than a trace, placed in the one with the most. */
static faults sum_faults(const outline_check *self, fault_kind kind) {
    faults sum = {0};
    size_t most = 0;
    for (uint32_t i = 0; i < self->subject->scene->mesh_count; i++) {
        const faults *found = &self->meshes[i].found[kind];
        sum.of += found->of;
        double least = kind == FAULT_REVERSED ? REVERSED_PERCENT : FAULTY_PERCENT;
        if (percent_of(found->count, found->of) <= least) {
            continue;
        }
        sum.count += found->count;
        if (found->count > most) {
            most = found->count;
            sum = (faults){sum.count, sum.of, found->worst, i, found->corner};
        }
    }
    return sum;
}

static void tell_vectors(outline_check *self) {
    static const struct {
        fault_kind kind;
        tb_code code;
        const char *what;
    } rows[] = {
        {FAULT_SRGB, TB_CODE_OUTLINE_SRGB,
         "point the wrong way because the sRGB curve has bent their colours"},
        {FAULT_FLIPPED, TB_CODE_OUTLINE_V_FLIPPED,
         "point the wrong way because they were baked with V the other way up"},
        {FAULT_NOT_UNIT, TB_CODE_OUTLINE_NOT_UNIT, "hold no unit vector"},
        {FAULT_INWARD, TB_CODE_OUTLINE_INWARD, "point into the model"},
        {FAULT_REVERSED, TB_CODE_OUTLINE_INWARD,
         "have normals that point into the model, and no bake"},
        {FAULT_NO_NORMAL, TB_CODE_OUTLINE_NO_NORMALS, "have a zero normal, and so no line"},
    };
    for (size_t i = 0; i < TB_COUNT(rows); i++) {
        faults sum = sum_faults(self, rows[i].kind);
        if (sum.count > 0) {
            tb_findings_add(self->findings, rows[i].code, place_of(self, sum.mesh, sum.corner),
                            "%zu of %zu corners %s, most of all in mesh '%s'", sum.count, sum.of,
                            rows[i].what, self->subject->scene->meshes[sum.mesh].name);
        }
    }
}

/* Artists take the width to 0 on whole parts, such as the eyes, but never everywhere. */
static void tell_of_no_width(outline_check *self) {
    faults sum = sum_faults(self, FAULT_NO_WIDTH);
    if (sum.count > 0 && sum.count == sum.of) {
        tb_findings_add(
            self->findings, TB_CODE_OUTLINE_NO_WIDTH, place_of(self, sum.mesh, sum.corner),
            "the width in vertex alpha is 0 at all %zu corners, so no line is drawn", sum.of);
    }
}

/* A shader that reads a bake takes missing colours for white, which is a direction too. */
static void tell_of_unbaked(outline_check *self) {
    const tb_scene *scene = self->subject->scene;
    bool any_baked = false;
    faults unbaked = {0};
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        const outline_mesh *item = &self->meshes[i];
        const tb_mesh *mesh = &scene->meshes[i];
        any_baked |= item->reader.tagged && item->reader.encoding.store < TB_STORE_TANGENT;
        for (uint32_t k = 0; k < mesh->run_count; k++) {
            unbaked.of += item->judged[k];
            if (item->judged[k] && !item->covered[k] && mesh->runs[k].face_count > 0) {
                unbaked = (faults){unbaked.count + 1, unbaked.of, 0, i,
                                   tb_run_start(mesh, &mesh->runs[k])};
            }
        }
    }
    if (any_baked && unbaked.count > 0) {
        tb_findings_add(self->findings, TB_CODE_OUTLINE_UNBAKED,
                        place_of(self, unbaked.mesh, unbaked.corner),
                        "%zu of %zu outlined parts have no bake, as in mesh '%s', so a shader that "
                        "reads one distorts their line",
                        unbaked.count, unbaked.of, scene->meshes[unbaked.mesh].name);
    }
}

/* Most seams lie under a collar or hair, so one counts only if a render shows it. */
static tb_status tell_seams(outline_check *self, tb_log *log) {
    const tb_scene *scene = self->subject->scene;
    faults found = {0};
    TB_TRY(tb_find_outline_seams(scene, self->meshes, &found, log));
    outline_gaps gaps = {0};
    if (found.count > 0) {
        TB_TRY(tb_find_outline_gaps(scene, self->meshes, &self->parts, true, &gaps, log));
    }
    if (gaps.percent > 0) {
        tb_findings_add(
            self->findings, TB_CODE_OUTLINE_SEAM, place_of(self, found.mesh, found.corner),
            "the hull parts at %zu of the %zu positions where meshes meet, by up to %.0f degrees "
            "at mesh '%s'; from `view` %g,%g, %.1f%% of the line is missing",
            found.count, found.of, found.worst, scene->meshes[found.mesh].name, gaps.view.x,
            gaps.view.y, gaps.percent);
    }
    return TB_OK;
}

static tb_status tell_tears(outline_check *self, tb_log *log) {
    const tb_scene *scene = self->subject->scene;
    faults sum = sum_faults(self, FAULT_TORN);
    if (sum.count == 0) {
        return TB_OK;
    }
    tb_place place = place_of(self, sum.mesh, sum.corner);
    tb_findings_add(self->findings, TB_CODE_OUTLINE_TORN, place,
                    "the hull tears at %zu of %zu positions, most of all in mesh '%s', whose %s "
                    "part by up to %.0f degrees",
                    sum.count, sum.of, scene->meshes[sum.mesh].name,
                    self->meshes[sum.mesh].reader.found ? "baked directions" : "unbaked normals",
                    sum.worst);
    outline_gaps gaps;
    TB_TRY(tb_find_outline_gaps(scene, self->meshes, &self->parts, false, &gaps, log));
    if (gaps.percent > 0) {
        tb_findings_add(self->findings, TB_CODE_OUTLINE_GAPS, place,
                        "in a render from `view` %g,%g, %.1f%% of the line around it is missing",
                        gaps.view.x, gaps.view.y, gaps.percent);
    }
    return TB_OK;
}

static bool shares_channels(const tb_outline_reader *reader, const tb_mesh_run *run,
                            const char *bake) {
    tb_slot slot = tb_outline_slot(reader->encoding.store);
    tb_channels theirs = tb_channels_of(&reader->mesh->attributes[slot], bake);
    bool shared = false;
    for (int k = 0; k < theirs.count; k++) {
        shared = shared || strchr(reader->encoding.channels, TB_CHANNEL_LETTERS[theirs.places[k]]);
    }
    return shared && tb_channels_cover(reader->mesh, slot, bake, run);
}

/* What else a part needs the outline's channels for, or NULL. */
static const char *other_use(const outline_mesh *item, const tb_part *part) {
    const tb_outline_reader *reader = &item->reader;
    const tb_mesh_run *run = &reader->mesh->runs[part->run];
    tb_slot slot = tb_outline_slot(reader->encoding.store);
    if (shares_channels(reader, run, TB_WIDTH_BAKE)) {
        return "holds the line's width";
    }
    if (shares_channels(reader, run, TB_CURVATURE_BAKE)) {
        return "holds curvature";
    }
    if (slot == TB_TANGENT && reader->tagged && part->style.maps[TB_NORMAL_MAP].picture >= 0) {
        return "is needed by a normal map";
    }
    for (int role = 0; slot > TB_UV0 && role < TB_TEXTURE_ROLE_COUNT; role++) {
        if (part->style.maps[role].picture >= 0 &&
            part->style.maps[role].uv_set == (int)(slot - TB_UV0)) {
            return "lays out a texture";
        }
    }
    const faults *found = item->found;
    bool damaged =
        is_more_than_trace(&found[FAULT_ASTRAY]) || is_more_than_trace(&found[FAULT_NOT_UNIT]);
    bool explained = found[FAULT_SRGB].count + found[FAULT_FLIPPED].count > 0;
    bool painted = reader->tagged && slot == TB_COLOR && damaged && !explained &&
                   !tb_channels_intact(reader->mesh, slot, TB_OUTLINE_BAKE);
    return painted ? "was painted over after the bake" : NULL;
}

static void tell_channels(outline_check *self) {
    const tb_scene *scene = self->subject->scene;
    bool clashed = false;
    bool tints = false;
    for (const tb_part *part = self->parts.items; part < self->parts.items + self->parts.count;
         part++) {
        uint32_t number = (uint32_t)scene->nodes[part->node].mesh;
        const outline_mesh *item = &self->meshes[number];
        const tb_mesh *mesh = &scene->meshes[number];
        if (!item->judged[part->run] || !item->covered[part->run] ||
            mesh->runs[part->run].face_count == 0) {
            continue;
        }
        tints = tints || (item->reader.encoding.store == TB_STORE_COLOR && scene->tangents_used &&
                          !tb_part_is_mtoon(scene, part));
        const char *use = clashed ? NULL : other_use(item, part);
        if (use) {
            clashed = true;
            uint32_t corner = item->found[FAULT_ASTRAY].count > 0
                                  ? item->found[FAULT_ASTRAY].corner
                                  : tb_face_start(mesh, mesh->runs[part->run].first_face);
            tb_findings_add(
                self->findings, TB_CODE_OUTLINE_CHANNEL_CLASH, place_of(self, number, corner),
                "in mesh '%s', the %s attribute has the outline and also %s", mesh->name,
                tb_outline_store_name((int)item->reader.encoding.store), use);
        }
    }
    if (tints) {
        tb_findings_add(self->findings, TB_CODE_OUTLINE_TINT, (tb_place){0},
                        "plain glTF viewers tint the model with the directions in COLOR_0");
    }
}

tb_status tb_check_outline(const tb_outline_subject *subject, tb_findings *findings, tb_log *log) {
    outline_check self = {subject, findings};
    tb_status status = tb_survey_outlines(&self, log);
    if (status == TB_OK) {
        tell_vectors(&self);
        tell_channels(&self);
        tell_of_no_width(&self);
        tell_of_unbaked(&self);
        status = tell_seams(&self, log);
    }
    status = status == TB_OK ? tell_tears(&self, log) : status;
    status = status == TB_OK
                 ? tb_check_stray_ink(subject->scene, &self.anatomy, self.meshes, findings, log)
                 : status;
    tb_arena_free(&self.arena);
    return self.out_of_memory ? tb_out_of_memory(log) : status;
}
