#include "command.h"

typedef struct settings {
    const char *input;
    const char *output;
    tb_depth depth;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "IMAGE", "The image to convert",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "IMAGE",
     "The image to write: .png, .tga, .exr or .jpg", .letter = 'o', .required = true},
    {"depth", OPTION_CHOICE, offsetof(settings, depth), "DEPTH", "Bits for each sample",
     "the input's", .choices = tb_depth_name},
    {0},
};

static tb_status write_converted(job *self, const settings *chosen, const tb_image *image) {
    tb_depth depth = job_given(self, "depth") ? chosen->depth : image->depth;
    TB_TRY(job_image_depth(self, chosen->output, &depth));
    tb_image copy = {0};
    TB_TRY(tb_image_convert(image, image->channels, depth, &copy, &self->log));
    tb_status status = job_write_image(self, chosen->output, &copy);
    tb_image_free(&copy);
    TB_TRY(status);
    job_say(self, "Wrote %s: %dx%d, depth %s.", chosen->output, image->width, image->height,
            tb_depth_name((int)depth));
    return TB_OK;
}

static tb_status run(job *self, const void *given) {
    const settings *chosen = given;
    tb_image image = {0};
    TB_TRY(job_read_image(self, chosen->input, &image, &self->log));
    tb_status status = write_converted(self, chosen, &image);
    tb_image_free(&image);
    return status;
}

const command convert_command = {
    .name = "convert",
    .summary = "Change an image's format or depth",
    .example = "convert masks/01.png -o mask.tga",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
