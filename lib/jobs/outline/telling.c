#include "jobs/outline/telling.h"

#include <string.h>

#define MTOON_ADVICE                                                                               \
    "MToon reads only the normals, so VRM viewers draw it as before; `target` mtoon closes "       \
    "MToon's own outline."

static void record(job *self, const outline_report *report) {
    const tb_outline_encoding *encoding = &report->options->encoding;
    const tb_outline_counts *counts = report->counts;
    json_array_append_new(
        json_object_get(self->result, "models"),
        json_pack("{so so ss ss ss sI sI sI sI}", "input", job_json_text(report->model->path),
                  "output", job_json_text(report->output), "store",
                  tb_outline_store_name((int)encoding->store), "space",
                  tb_outline_space_name((int)encoding->space), "channels", encoding->channels,
                  "meshes", (json_int_t)counts->meshes, "corners", (json_int_t)counts->corners,
                  "two_sided", (json_int_t)counts->two_sided, "fallbacks",
                  (json_int_t)counts->fallbacks));
}

static bool reads(const tb_outline_target *target, const tb_outline_encoding *encoding) {
    const tb_outline_encoding *own = &target->encoding;
    bool same_store = own->store == encoding->store ||
                      (tb_is_uv_store(own->store) && tb_is_uv_store(encoding->store));
    return same_store && own->space == encoding->space &&
           strcmp(own->channels, encoding->channels) == 0;
}

/* The user's target if it reads the bake, or else the first that does, or NULL. */
static const tb_outline_target *reading_target(const outline_report *report) {
    const tb_outline_encoding *encoding = &report->options->encoding;
    const tb_outline_target *target = tb_outline_target_at(report->target);
    if (reads(target, encoding)) {
        return target;
    }
    for (int i = 0; tb_outline_target_at(i); i++) {
        target = tb_outline_target_at(i);
        if (!target->encoding.y_down && reads(target, encoding)) {
            return target;
        }
    }
    return NULL;
}

static void add_sentence(tb_buffer *line, const char *sentence) {
    if (sentence && sentence[0]) {
        tb_buffer_print(line, " %s", sentence);
    }
}

static void add_advice(const job *self, const outline_report *report, tb_buffer *line) {
    const tb_outline_options *options = report->options;
    const tb_outline_encoding *encoding = &options->encoding;
    const tb_outline_target *target = reading_target(report);
    bool beside_mtoon = report->model->scene.vrm && encoding->store < TB_STORE_TANGENT;
    if (beside_mtoon && !job_given(self, "target")) {
        add_sentence(line, MTOON_ADVICE);
        add_sentence(line, tb_outline_writes_width(options)
                               ? "It takes its width from a texture, which -o width.png writes."
                               : NULL);
        return;
    }
    const char *own_shader = encoding->channels[2]
                                 ? "In your shader, the direction is value * 2 - 1."
                                 : "In your shader, decode value * 2 - 1 as an octahedron.";
    add_sentence(line, target ? target->advice : own_shader);
    if (report->counts->imported > 0) {
        add_sentence(line, "In Unity set the model's Tangents to Import.");
    }
    if (report->counts->foreign_tangents > 0) {
        add_sentence(line, "The file's tangents hold another baker's directions, so let the engine "
                           "calculate its own.");
    }
    if (tb_outline_writes_width(options) && report->model->scene.edge_scales) {
        add_sentence(line, "The width is in each vertex's edge scale.");
        return;
    }
    if (tb_outline_writes_width(options) && target) {
        add_sentence(line, target->width_advice);
    }
    if (options->miter) {
        add_sentence(line, "Double the outline width of each material that reads the alpha.");
    }
}

static void tell_of_counts(job *self, const tb_outline_counts *counts) {
    if (counts->fallbacks > 0) {
        job_say(self,
                "%zu of %zu corners have missing or degenerate UVs, and use the fallback tangent, "
                "+X.",
                counts->fallbacks, counts->corners);
    }
    if (counts->uncolored > 0) {
        job_say(self,
                "Left out %zu part%s that viewers would tint, for lack of MToon; `target` univrm "
                "colours all.",
                counts->uncolored, tb_plural(counts->uncolored));
    }
    if (counts->unfaded > 0) {
        job_say(self,
                "Gave no width to %zu see-through part%s, since glTF would take it for opacity; "
                "naming a shader's `target` writes it.",
                counts->unfaded, tb_plural(counts->unfaded));
    }
    if (counts->redone > 0) {
        job_say(self, "Redid the earlier bakes whose normals or tangents have changed.");
    }
}

void outline_tell(job *self, const outline_report *report, bool *told_of_tint) {
    const tb_outline_options *options = report->options;
    const tb_outline_encoding *encoding = &options->encoding;
    size_t meshes = report->counts->meshes;
    record(self, report);
    if (meshes == 0) {
        job_say(self, "Wrote %s unchanged: it has no faces, so there is nothing to bake.",
                report->output);
        return;
    }
    bool spared = report->model->scene.vrm && !options->recolors_vrm;
    if (!*told_of_tint && options->file.gltf && encoding->store == TB_STORE_COLOR && !spared) {
        job_say(self, "Plain glTF viewers tint the model with COLOR_0; `store` uv1 avoids that.");
        *told_of_tint = true;
    }
    tell_of_counts(self, report->counts);
    tb_buffer advice = {0};
    add_advice(self, report, &advice);
    job_say(self, "Wrote %s: outline normals of %zu mesh%s, in %s %s, %s space.%s", report->output,
            meshes, meshes == 1 ? "" : "es", tb_outline_store_name((int)encoding->store),
            encoding->channels, tb_outline_space_name((int)encoding->space),
            tb_buffer_text(&advice));
    tb_buffer_free(&advice);
}
