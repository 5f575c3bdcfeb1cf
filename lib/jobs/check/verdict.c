/* Findings as lines, as JSON and as an exit code. */
#include "jobs/check/fix.h"
#include "jobs/check/inspection.h"

typedef struct verdict {
    size_t counts[TB_NOTE + 1];
    size_t waived;
    const asset *first_failing;
    tb_code first_code;
    size_t failing;
} verdict;

/* A point is told in the model's own units, whatever scale a validator saw it at. */
static tb_place place_of(const asset *item, const tb_finding *finding) {
    tb_place place = finding->place;
    place.point = tb_scale(place.point, 1 / item->scale);
    return place;
}

static json_t *place_json(tb_place place) {
    if (place.kind == TB_AT_TEXELS) {
        return json_pack("{s:i, s:i, s:i, s:i}", "x", place.x, "y", place.y, "width", place.width,
                         "height", place.height);
    }
    if (place.kind == TB_AT_POINT) {
        return json_pack("{s:[f, f, f]}", "point", (double)place.point.x, (double)place.point.y,
                         (double)place.point.z);
    }
    return json_null();
}

static const fix *fix_of(const asset *item, const tb_finding *finding) {
    return &item->fixes[finding - item->findings.items];
}

static json_t *finding_json(const asset *item, const tb_finding *finding) {
    const tb_code_row *row = tb_code_get(finding->code);
    const tb_place *place = &finding->place;
    json_t *told = json_pack("{s:s, s:s, s:o, s:o, s:o?, s:o?, s:o*}", "code", row->name,
                             "severity", tb_severity_name((int)row->severity), "file",
                             job_json_text(item->path), "message", job_json_text(finding->message),
                             "place", place_json(place_of(item, finding)), "angle",
                             place->has_angle ? json_real(place->angle) : NULL, "reason",
                             finding->waived ? job_json_text(finding->waived) : NULL);
    fix_describe(fix_of(item, finding), &item->origin, told);
    return told;
}

static void print_finding(tb_buffer *text, const asset *item, const tb_finding *finding) {
    const tb_code_row *row = tb_code_get(finding->code);
    const tb_place *place = &finding->place;
    tb_buffer_print(text, "%s: %s %s: %s", item->path,
                    finding->waived ? "waived" : tb_severity_name((int)row->severity), row->name,
                    finding->message);
    if (place->kind == TB_AT_TEXELS) {
        tb_buffer_print(text, " (%dx%d texels at %d,%d)", place->width, place->height, place->x,
                        place->y);
    } else if (place->kind == TB_AT_POINT) {
        tb_vec3 point = place_of(item, finding).point;
        tb_buffer_print(text, " (at %.3f,%.3f,%.3f)", point.x, point.y, point.z);
    }
    tb_buffer_print(text, "\n    %s %s\n", finding->waived ? "Reason:" : "Fix:",
                    finding->waived ? finding->waived : fix_of(item, finding)->text);
}

static json_t *list_findings(job *work, const inspection *self, bool waived, tb_severity fail_on,
                             verdict *sum) {
    json_t *list = json_array();
    for (size_t number = 0; number < self->count; number++) {
        const asset *item = &self->assets[number];
        for (size_t i = 0; i < item->findings.count; i++) {
            const tb_finding *finding = &item->findings.items[i];
            tb_severity severity = tb_code_get(finding->code)->severity;
            if ((finding->waived != NULL) != waived) {
                continue;
            }
            json_array_append_new(list, finding_json(item, finding));
            print_finding(&work->answer, item, finding);
            sum->waived += waived;
            sum->counts[severity] += !waived;
            if (!waived && severity <= fail_on && sum->failing++ == 0) {
                sum->first_failing = item;
                sum->first_code = finding->code;
            }
        }
    }
    return list;
}

/* Says what was guessed of an image that the user named, or that was judged by its looks. */
static void tell_guess(job *work, const asset *item) {
    bool guessed = !item->tagged && item->hints.as == ASSET_UNSTATED && item->looks.kind;
    if (guessed && item->kind < ASSET_MODEL) {
        job_say(work, "%s has no tag, so it was checked as `as` %s.", item->path,
                asset_kind_name((int)item->kind));
    } else if (guessed && !item->hints.in_folder && !item->hints.by_tag &&
               item->findings.count == 0) {
        job_say(work, "%s was taken for a %s texture, in which there is nothing to check.",
                item->path, tb_texture_kind_name((int)item->looks.kind));
    }
}

static json_t *list_files(job *work, const inspection *self) {
    json_t *files = json_array();
    for (const asset *item = self->assets; item < self->assets + self->count; item++) {
        json_array_append_new(files, json_pack("{s:o, s:s, s:b}", "file", job_json_text(item->path),
                                               "kind", asset_kind_name((int)item->kind), "tagged",
                                               item->tagged));
        tell_guess(work, item);
    }
    return files;
}

tb_status inspection_conclude(job *work, const inspection_settings *settings,
                              const inspection *self) {
    verdict sum = {0};
    job_set(work, "findings", list_findings(work, self, false, settings->fail_on, &sum));
    job_set(work, "waived", list_findings(work, self, true, settings->fail_on, &sum));
    job_set(work, "files", list_files(work, self));
    const size_t *counts = sum.counts;
    job_say(work, "Checked %zu file%s: %zu error%s, %zu warning%s, %zu note%s, %zu waived.",
            self->count, tb_plural(self->count), counts[TB_ERROR], tb_plural(counts[TB_ERROR]),
            counts[TB_WARNING], tb_plural(counts[TB_WARNING]), counts[TB_NOTE],
            tb_plural(counts[TB_NOTE]), sum.waived);
    for (const asset *item = self->assets; item < self->assets + self->count; item++) {
        if (item->trouble != TB_OK) {
            return tb_fail(&work->log, item->trouble, "%s",
                           item->findings.items[item->findings.count - 1].message);
        }
    }
    if (!sum.first_failing) {
        return TB_OK;
    }
    return tb_fail(&work->log, TB_CHECK_FAILED,
                   "%zu finding%s failed the check, starting with %s in %s", sum.failing,
                   tb_plural(sum.failing), tb_code_name((int)sum.first_code),
                   sum.first_failing->path);
}
