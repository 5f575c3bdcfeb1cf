#include "command.h"
#include "lightmap/lightmap_input.h"
#include "toonbake/rearrange.h"

typedef struct settings {
    const char *input;
    const char *output;
    lightmap_choice choice;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "LIGHTMAP", "The lightmap to take apart",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "FOLDER",
     "Where to write a grey image for each role", .letter = 'o', .required = true},
    {"choice", OPTION_INCLUDE, offsetof(settings, choice), .members = lightmap_layout_options},
    {0},
};

static tb_status encode_channel(const tb_image *lightmap, int channel, tb_buffer *file) {
    tb_rearrangement how = {.channels = (char[]){"rgba"[channel], 0}, .depth = lightmap->depth};
    tb_image grey = {0};
    TB_TRY(tb_image_rearrange(lightmap, &how, &grey, NULL));
    grey.tag = (tb_tag){{0}};
    grey.transfer = TB_UNTAGGED;
    tb_status status = tb_image_encode(&grey, grey.depth >= TB_HALF ? TB_EXR : TB_PNG, file, NULL);
    tb_image_free(&grey);
    return status;
}

static tb_status unpack(job *work, settings *chosen, tb_image *lightmap, tb_buffer files[4]) {
    TB_TRY(lightmap_read(work, chosen->input, &chosen->choice, lightmap));
    tb_span bytes[4];
    tb_output outputs[4];
    const char *names[4];
    for (int c = 0; c < 4; c++) {
        int role = (int)tb_lightmap_channels(chosen->choice.layout)[c].role;
        names[c] = tb_arena_format(&work->arena, "%s.%s", tb_lightmap_role_name(role),
                                   lightmap->depth >= TB_HALF ? "exr" : "png");
        const char *path = names[c] ? tb_path_join(&work->arena, chosen->output, names[c]) : NULL;
        if (!path || encode_channel(lightmap, c, &files[c]) != TB_OK) {
            return tb_out_of_memory(&work->log);
        }
        bytes[c] = tb_buffer_span(&files[c]);
        outputs[c] = (tb_output){path, &bytes[c], 1};
    }
    TB_TRY(job_write_all(work, outputs, 4));
    job_set(work, "layout", json_string(tb_lightmap_layout_name((int)chosen->choice.layout)));
    job_say(work, "Wrote %s, %s, %s and %s in %s. lightmap pack takes that folder back.", names[0],
            names[1], names[2], names[3], chosen->output);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    settings chosen = *(const settings *)given;
    tb_image lightmap = {0};
    tb_buffer files[4] = {{0}};
    tb_status status = unpack(work, &chosen, &lightmap, files);
    for (int c = 0; c < 4; c++) {
        tb_buffer_free(&files[c]);
    }
    tb_image_free(&lightmap);
    return status;
}

const command lightmap_unpack_command = {
    .name = "lightmap unpack",
    .summary = "Write each channel of a lightmap as a grey image, named for its role",
    .example = "lightmap unpack textures/lightmap.png -o try/channels",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
