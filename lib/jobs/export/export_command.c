#include "conventions/mtoon_shading.h"
#include "jobs/command.h"
#include "jobs/export/unity.h"

#define AT(field) offsetof(export_settings, field)

static const option options[] = {
    {"input", OPTION_INPUT, AT(input), "PROJECT", "A toonbake.json, or its folder",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, AT(output), "FOLDER|FILE", "Where the export goes", .letter = 'o',
     .required = true},
    {"to", OPTION_CHOICE, AT(to), "NAME", "The program or format that it is for", .required = true,
     .choices = export_target_name},
    {"viewer", OPTION_CHOICE, AT(viewer), "NAME",
     "For vrm: the kind of program in which the face is to be most exact",
     .choices = tb_mtoon_viewer_name},
    {"shader", OPTION_CHOICE, AT(shader), "NAME", "For unity: our own URP shader, or lilToon",
     .choices = export_unity_shader_name},
    {"id", OPTION_TEXT, AT(id), "TEXT",
     "For unity: what new guids are made from, so that they are the same on every machine",
     "the project's path"},
    {0},
};

static tb_status write_target(exporter *self) {
    job *work = self->work;
    const export_target *target = export_target_at(self->settings->to);
    TB_TRY(target->write(self));
    TB_TRY(export_write_files(self));
    TB_TRY(export_tell_left_out(self));
    job_set(work, "to", json_string(target->name));
    job_say(work, "Wrote %s for %s. %s", self->settings->output, target->name,
            self->next ? self->next : "");
    return TB_OK;
}

static tb_status run(job *work, const void *settings) {
    exporter self;
    tb_status status = export_open(work, settings, &self);
    status = status == TB_OK ? write_target(&self) : status;
    export_close(&self);
    return status;
}

const command export_command = {
    .name = "export",
    .summary = "Ship a project's look: its model, textures and materials, for an engine",
    .details = "It takes the \"preview\" section of a project that has been built, and writes what "
               "draws the same picture in the other program. It names each setting that it cannot "
               "carry, and keeps any file that was edited since the last export.",
    .example = "export toonbake.json --to godot -o try/godot",
    .options = options,
    .settings_size = sizeof(export_settings),
    .run = run,
};
