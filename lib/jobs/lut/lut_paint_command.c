#include "jobs/command.h"
#include "jobs/lut/lut_options.h"
#include "jobs/lut/paint_spec.h"

#include <string.h>

typedef struct settings {
    const char *input;
    const char *output;
    paint_spec spec;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "SPEC.json|IMAGE",
     "A spec of these options, or a painted LUT to give `impasto`", .positional = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "LUT",
     "The LUT to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"format", OPTION_INCLUDE, offsetof(settings, spec.paint.format),
     .members = lut_format_options},
    {"look", OPTION_INCLUDE, offsetof(settings, spec), .members = paint_look_options},
    {0},
};

static void defaults(void *memory) {
    paint_spec_defaults(&((settings *)memory)->spec);
}

static tb_status add_highlight(job *work, tb_paint_lut_options *paint) {
    tb_paint_dot *dots = TB_NEW(&work->arena, tb_paint_dot, paint->dot_count + 1);
    if (!dots) {
        return tb_out_of_memory(&work->log);
    }
    for (size_t i = 0; i <= paint->dot_count; i++) {
        dots[i] = i < paint->dot_count ? paint->dots[i] : tb_paint_dot_defaults();
    }
    paint->dots = dots;
    paint->dot_count++;
    return TB_OK;
}

static tb_status from_spec(job *work, settings *chosen, tb_image *table, tb_image *lut) {
    paint_spec *spec = &chosen->spec;
    if (chosen->input) {
        TB_TRY(job_read_spec(work, chosen->input, paint_spec_options, spec));
        option_source flags = {&work->arena, &work->log, work->folder}; /* they win over the spec */
        TB_TRY(options_apply(options, work->given, &flags, chosen));
    }
    TB_TRY(lut_format_settle(work, chosen->output, &spec->paint.format));
    if (spec->highlight) {
        TB_TRY(add_highlight(work, &spec->paint));
    }
    if (spec->impasto.cells == 0) {
        return tb_paint_lut_bake(&spec->paint, lut, &work->log);
    }
    tb_paint_lut_options smooth = spec->paint;
    smooth.format = tb_lut_format_defaults(TB_LUT_PAINT);
    memcpy(smooth.format.size, spec->paint.format.size, sizeof smooth.format.size);
    TB_TRY(tb_paint_lut_bake(&smooth, table, &work->log));
    return tb_lut_impasto(table, &spec->impasto, &spec->paint.format, lut, &work->log);
}

/* The output is like the painted LUT in all that no flag names. */
static tb_status repaint(job *work, const settings *chosen, const tb_image *painted,
                         tb_image *table, tb_image *lut) {
    for (const option *row = paint_look_options; row->name; row++) {
        bool of_impasto = strcmp(row->name, "impasto") == 0 || strcmp(row->name, "blur") == 0;
        if (!of_impasto && job_given(work, row->name)) {
            return tb_fail(&work->log, TB_BAD_USAGE,
                           "`%s` does not apply to an image; leave out one of them", row->name);
        }
    }
    if (tb_image_has_alpha(painted)) {
        job_say(work, "A LUT has no alpha, so only the colours of %s are used.", chosen->input);
    }
    tb_lut_format format = chosen->spec.paint.format;
    tb_lut_axes axes = {0};
    TB_TRY(tb_lut_axes_read(painted, TB_LUT_PAINT, &axes, &work->log));
    TB_TRY(tb_lut_decode(painted, &axes, table, &work->log));
    axes.encoding = format.axes.encoding;
    axes.flip_v = job_given(work, "flip-v") ? format.axes.flip_v : axes.flip_v;
    format.axes = axes;
    if (!job_given(work, "size")) {
        format.size[0] = painted->width;
        format.size[1] = painted->height;
    }
    TB_TRY(lut_format_settle(work, chosen->output, &format));
    return tb_lut_impasto(table, &chosen->spec.impasto, &format, lut, &work->log);
}

static tb_status from_image(job *work, const settings *chosen, tb_image *table, tb_image *lut) {
    tb_image painted = {0};
    TB_TRY(job_read_image(work, chosen->input, &painted, &work->log));
    tb_status status = repaint(work, chosen, &painted, table, lut);
    tb_image_free(&painted);
    return tb_blame(&work->log, status, chosen->input);
}

static tb_status run(job *work, const void *given) {
    settings chosen = *(const settings *)given;
    tb_image table = {0};
    tb_image lut = {0};
    tb_status status = chosen.input && !tb_path_has_extension(chosen.input, "json")
                           ? from_image(work, &chosen, &table, &lut)
                           : from_spec(work, &chosen, &table, &lut);
    tb_image_free(&table);
    TB_TRY(status);
    return lut_write(work, chosen.output, &lut);
}

const command lut_paint_command = {
    .name = "lut paint",
    .summary = "Paint a colour correction for skin over N.L and N.V",
    .details = "u is N.L * 0.5 + 0.5, and N.V rises from the silhouette at the image's bottom to 1 "
               "at its top. A shader multiplies the skin by it. Flags win over a spec's keys.",
    .example = "lut paint --highlight --impasto 32 -o try/paint.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
    .spec = &(const option){.members = paint_spec_options,
                            .item_size = sizeof(paint_spec),
                            .item_defaults = paint_spec_defaults},
};
