#include "conventions/tag.h"
#include "image/rearrange.h"
#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/lightmap/lightmap_input.h"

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

static tb_status unpack(job *work, settings *chosen, tb_image *lightmap, tb_image greys[4]) {
    TB_TRY(lightmap_read(work, chosen->input, &chosen->choice, lightmap));
    const char *names[4];
    const char *paths[4];
    for (int c = 0; c < 4; c++) {
        int role = (int)tb_lightmap_channels(chosen->choice.layout)[c].role;
        names[c] = tb_arena_format(&work->arena, "%s.%s", tb_lightmap_role_name(role),
                                   lightmap->depth >= TB_HALF ? "exr" : "png");
        paths[c] = names[c] ? tb_path_join(&work->arena, chosen->output, names[c]) : NULL;
        tb_rearrangement how = {.channels = (char[]){"rgba"[c], 0}, .depth = lightmap->depth};
        TB_TRY(tb_image_rearrange(lightmap, &how, &greys[c], &work->log));
        greys[c].tag = (tb_tag){{0}};
        greys[c].transfer = TB_UNTAGGED;
        if (role == TB_ROLE_MATERIAL) {
            tb_tag_set(&greys[c].tag, "materials", "%s",
                       tb_ramp_layout_name((int)chosen->choice.materials));
        }
    }
    tb_image_free(lightmap);
    TB_TRY(job_write_images(work, paths, greys, 4));
    job_set(work, "layout", json_string(tb_lightmap_layout_name((int)chosen->choice.layout)));
    job_say(work, "Wrote %s, %s, %s and %s in %s. lightmap pack takes that folder back.", names[0],
            names[1], names[2], names[3], chosen->output);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    settings chosen = *(const settings *)given;
    tb_image lightmap = {0};
    tb_image greys[4] = {{0}};
    tb_status status = unpack(work, &chosen, &lightmap, greys);
    for (int c = 0; c < 4; c++) {
        tb_image_free(&greys[c]);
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
