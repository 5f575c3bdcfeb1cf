#include "jobs/job_output.h"
#include "jobs/reference/reference.h"

typedef struct settings {
    int form;
    const char *output;
} settings;

static const struct {
    const char *name;
    void (*print)(tb_buffer *text);
} forms[] = {
    {"markdown", reference_markdown}, {"man", reference_man},
    {"schema", reference_schema},     {"controls", reference_controls},
    {"bash", reference_bash},         {"zsh", reference_zsh},
    {"fish", reference_fish},         {NULL},
};

static const char *form_name(int index) {
    return forms[index].name;
}

static const option options[] = {
    {"form", OPTION_CHOICE, offsetof(settings, form), "FORM", "What to write", .positional = true,
     .required = true, .choices = form_name},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "FILE", "The file to write",
     "standard output", .letter = 'o'},
    {0},
};

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    forms[chosen->form].print(&work->answer);
    if (work->answer.failed) {
        return tb_out_of_memory(&work->log);
    }
    if (!chosen->output) {
        return TB_OK;
    }
    tb_status status = job_write(work, chosen->output, tb_buffer_span(&work->answer));
    tb_buffer_free(&work->answer);
    return status;
}

const command reference_command = {
    .name = "reference",
    .summary =
        "Print the manual, the manifest's JSON schema, the options as JSON, or shell completions",
    .example = "reference schema -o try/toonbake.schema.json",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
