#include "jobs/command.h"
#include "jobs/job_output.h"
#include "lines/lines.h"

typedef struct settings {
    const char *input;
    const char *output;
    tb_lines_options lines;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "IMAGE",
     "Line art, on paper or on transparency", .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "SDF",
     "The distance texture to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"size", OPTION_INT, offsetof(settings, lines.size), "N", "The texture's longer side",
     "the art's", .low = 1, .high = INT32_MAX},
    {"spread", OPTION_FLOAT, offsetof(settings, lines.spread), "TEXELS",
     "How far from a stroke's edge the texture reaches white, or black", .low = 1, .high = 256},
    {"strokes", OPTION_CHOICE, offsetof(settings, lines.strokes), "TONE",
     "Whether the strokes are darker or lighter than their paper", .choices = tb_strokes_name},
    {"threshold", OPTION_FLOAT, offsetof(settings, lines.threshold), "F",
     "The share of the ink's strength at which a stroke ends", .low = 0.05, .high = 0.95},
    {"depth", OPTION_CHOICE, offsetof(settings, lines.depth), "DEPTH", "Bits for each sample",
     .choices = tb_depth_name},
    {0},
};

static void defaults(void *memory) {
    ((settings *)memory)->lines = tb_lines_defaults();
}

static tb_status write_texture(job *work, const settings *chosen, const tb_image *texture,
                               tb_strokes strokes) {
    TB_TRY(job_write_image(work, chosen->output, texture));
    job_set(work, "width", json_integer(texture->width));
    job_set(work, "height", json_integer(texture->height));
    job_set(work, "spread", json_real(chosen->lines.spread));
    job_set(work, "strokes", json_string(tb_strokes_name((int)strokes)));
    job_say(work,
            "Wrote %s: %dx%d, from %s strokes, spread %g. Import it with sRGB off and no "
            "compression; ink is where it is below 0.5.",
            chosen->output, texture->width, texture->height, tb_strokes_name((int)strokes),
            chosen->lines.spread);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    tb_lines_options lines = chosen->lines;
    lines.may_drop_pale = job_given(work, "threshold");
    TB_TRY(job_image_depth(work, chosen->output, &lines.depth));
    tb_image art = {0};
    TB_TRY(job_read_image(work, chosen->input, &art, &work->log));
    tb_image texture = {0};
    tb_strokes strokes = TB_STROKES_AUTO;
    tb_status status = tb_lines_bake(&art, &lines, &texture, &strokes, &work->log);
    tb_image_free(&art);
    TB_TRY(tb_blame(&work->log, status, chosen->input));
    status = write_texture(work, chosen, &texture, strokes);
    tb_image_free(&texture);
    return status;
}

const command lines_command = {
    .name = "lines",
    .summary = "Turn line art into a distance texture, for inner lines that stay crisp up close",
    .details = "The texture is 0.5 on a stroke's edge and darker inside it. Strokes too thin for "
               "the texture are widened to a texel and a half.",
    .example = "lines textures/lines.png -o try/lines.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
