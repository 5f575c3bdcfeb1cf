#include "conventions/tag.h"
#include "jobs/command.h"
#include "jobs/ramp/atlas_file.h"
#include "ramp/restore.h"

#define SURE_CODES 3 /* an uncertainty above this can be seen, and so earns a warning */

typedef struct settings {
    const char *input;
    const char *output;
    tb_ramp_restore_options restore;
    int height;
    bool in_place;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "IMAGE", "An atlas that was resized",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "ATLAS",
     "The atlas to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"bands", OPTION_INT, offsetof(settings, restore.bands), "N", "How many bands it had",
     "the fewest that fit", .low = 1, .high = TB_MAX_BANDS},
    {"kernel", OPTION_CHOICE, offsetof(settings, restore.filter), "NAME",
     "The kernel that resized it", "whichever fits best", .choices = tb_filter_name},
    {"height", OPTION_INT, offsetof(settings, height), "N", "The exact number of rows to write",
     "a power of two", .low = 1, .high = TB_MAX_SIDE},
    {"estimate", OPTION_FLAG, offsetof(settings, restore.estimate), NULL,
     "Write a best guess, labelled so, where the damage cannot be inverted"},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL, "Let the output be the input"},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->restore = tb_ramp_restore_defaults();
}

static void report(job *work, const tb_ramp_analysis *found, int height, bool guessed) {
    const tb_resampler *how = &found->resampler;
    bool resized = found->source_height != height;
    const char *kernel = tb_filter_name((int)how->filter);
    job_set(work, "state", json_string(tb_ramp_state_name((int)found->state)));
    job_set(work, "estimate", json_boolean(guessed));
    job_set(work, "uncertainty",
            found->uncertainty < 0 ? json_null() : json_integer(found->uncertainty));
    job_set(work, "damage", json_integer(found->damage));
    job_set(work, "residual", json_real(round(found->residual * 1000.0) / 1000));
    job_set(work, "source_height", json_integer(found->source_height));
    job_set(work, "kernel", resized ? json_string(kernel) : json_null());
    job_set(work, "linear_light", json_boolean(how->linear_light));
    job_set(work, "sideways", json_boolean(found->sideways));
    job_set(work, "fits", json_integer(found->fits));
    if (found->state == TB_RAMP_CLEAN) {
        job_say(work, "The bands are intact, and are copied as they are.");
    } else if (found->state == TB_RAMP_BLURRED) {
        job_say(work,
                "Best of %d fit%s: %d bands in %d rows, resized by %s in %s. Taps were up to %d "
                "codes off; the restored bands should be within %d.",
                found->fits, tb_plural(found->fits), found->shape.bands, found->source_height,
                kernel, how->linear_light ? "linear light" : "sRGB", found->damage,
                found->uncertainty);
    }
    if (!guessed && found->uncertainty > SURE_CODES) {
        tb_warn(&work->log,
                "the restored colours may be up to %d codes off; pass `kernel` if you know what "
                "resized the atlas",
                found->uncertainty);
    }
}

static tb_status restore(job *work, const settings *chosen, const tb_image *image, tb_image *strip,
                         tb_image *atlas) {
    tb_log *log = &work->log;
    tb_ramp_analysis found = {0};
    TB_TRY(
        tb_blame(log, tb_ramp_analyze(image, &chosen->restore, &found, strip, log), chosen->input));
    tb_log cause = {0};
    bool guessed = tb_ramp_explain(&found, image->height, &cause) != TB_OK;
    if (guessed && !chosen->restore.estimate) {
        return tb_fail(log, TB_BAD_INPUT, "%s: %s. `estimate` writes a best guess", chosen->input,
                       cause.error);
    }
    TB_TRY(tb_blame(log, tb_ramp_lay_out(strip, NULL, found.shape, chosen->height, atlas, log),
                    chosen->input));
    if (guessed) {
        tb_tag_set(&atlas->tag, "estimate", "yes");
        tb_warn(log, "the output is only an estimate; %s: %s", chosen->input, cause.error);
    }
    report(work, &found, image->height, guessed);
    return ramp_write(work, chosen->output, atlas);
}

static tb_status run(job *work, const void *given) {
    const settings *chosen = given;
    work->in_place = chosen->in_place;
    tb_image image = {0};
    tb_image strip = {0};
    tb_image atlas = {0};
    TB_TRY(ramp_read_atlas(work, chosen->input, chosen->restore.bands, &image));
    tb_status status = restore(work, chosen, &image, &strip, &atlas);
    tb_image_free(&image);
    tb_image_free(&strip);
    tb_image_free(&atlas);
    return status;
}

const command ramp_restore_command = {
    .name = "ramp restore",
    .summary = "Recover the bands of an atlas that was resized",
    .details = "It finds the band count and the kernel by itself, says how sure it is, and refuses "
               "damage that cannot be inverted.",
    .example = "ramp restore out/ramp.png -o try/restored.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
