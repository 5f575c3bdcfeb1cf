#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/lightmap/lightmap_input.h"
#include "jobs/lightmap/sources.h"

typedef struct settings {
    const char *input;
    const char *output;
    lightmap_choice choice;
    const char *roles[TB_ROLE_COUNT];
    int size[2];
    tb_depth depth;
    bool in_place;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "FOLDER|FILE.psd|LIGHTMAP",
     "Images or layers named for their roles, or a lightmap to change", .positional = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "LIGHTMAP",
     "The lightmap to write: .png, .tga or .exr", .letter = 'o', .required = true},
    {"choice", OPTION_INCLUDE, offsetof(settings, choice), .members = lightmap_choice_options},
    {"specular", OPTION_TEXT, offsetof(settings, roles[TB_ROLE_SPECULAR]), "SOURCE",
     "R: the specular type, or in ilm its strength", "0"},
    {"shadow", OPTION_TEXT, offsetof(settings, roles[TB_ROLE_SHADOW]), "SOURCE",
     "G: 0 is always dark, 0.5 follows the light, 1 is always lit", "0.5"},
    {"shape", OPTION_TEXT, offsetof(settings, roles[TB_ROLE_SPECULAR_SHAPE]), "SOURCE",
     "B: the specular shape, or in ilm its size", "0"},
    {"material", OPTION_TEXT, offsetof(settings, roles[TB_ROLE_MATERIAL]), "SOURCE",
     "A in genshin: the material id, which may be a name such as metal", "1, which is skin"},
    {"lines", OPTION_TEXT, offsetof(settings, roles[TB_ROLE_LINES]), "SOURCE",
     "A in ilm: inner lines, black on white", "1"},
    {"size", OPTION_SIZE, offsetof(settings, size), "N|WxH", "Resize every source to this",
     "the sources'"},
    {"depth", OPTION_CHOICE, offsetof(settings, depth), "DEPTH", "Bits for each sample",
     "the deepest source's", .choices = tb_depth_name},
    {"in-place", OPTION_FLAG, offsetof(settings, in_place), NULL,
     "Let the output replace an input"},
    {0},
};

static void defaults(void *memory) {
    tb_lightmap_options usual = tb_lightmap_defaults(TB_LIGHTMAP_GENSHIN);
    ((settings *)memory)->choice = (lightmap_choice){usual.layout, usual.materials};
}

typedef struct packing {
    tb_lightmap_options options;
    source_file files[4];
    tb_image images[4];
    tb_image base;
    tb_image lightmap;
} packing;

/* Only ilm has lines, so a folder or a PSD that holds them is ilm's. */
static tb_status find_inputs(job *work, settings *chosen, source_file files[4]) {
    source_file found[TB_ROLE_COUNT] = {{0}};
    TB_TRY(sources_find(work, chosen->input, found));
    if (found[TB_ROLE_LINES].path && !job_given(work, "layout")) {
        if (found[TB_ROLE_MATERIAL].path) {
            return tb_fail(&work->log, TB_BAD_INPUT,
                           "%s: it holds both material and lines; choose one with `layout`",
                           chosen->input);
        }
        chosen->choice.layout = TB_LIGHTMAP_ILM;
    }
    for (int c = 0; c < 4; c++) {
        tb_lightmap_role role = tb_lightmap_channels(chosen->choice.layout)[c].role;
        files[c] = found[role];
        if (!files[c].path && !chosen->roles[role]) {
            job_say(work, "%s has nothing named %s, so that channel is neutral.", chosen->input,
                    tb_lightmap_role_name((int)role));
        }
    }
    return TB_OK;
}

static tb_status apply_roles(job *work, const settings *chosen, packing *self) {
    tb_lightmap_layout layout = chosen->choice.layout;
    for (int role = 0; role < TB_ROLE_COUNT; role++) {
        int channel = tb_lightmap_find_role(layout, (tb_lightmap_role)role);
        if (!chosen->roles[role]) {
            continue;
        }
        if (channel < 0) {
            return tb_fail(&work->log, TB_BAD_USAGE,
                           "the layout %s has no channel for `%s`; choose the other `layout`",
                           tb_lightmap_layout_name((int)layout), tb_lightmap_role_name(role));
        }
        tb_lightmap_source *source = &self->options.sources[channel];
        *source = tb_lightmap_defaults(layout).sources[channel];
        tb_status status = source_parse(work, chosen->roles[role], &self->options, channel, source,
                                        &self->files[channel]);
        TB_TRY(tb_blame(&work->log, status, tb_lightmap_role_name(role)));
    }
    return TB_OK;
}

static tb_status gather(job *work, settings *chosen, packing *self) {
    if (chosen->roles[TB_ROLE_LINES] && !job_given(work, "layout")) {
        chosen->choice.layout = TB_LIGHTMAP_ILM;
    }
    if (chosen->input && sources_are_in(work, chosen->input)) {
        TB_TRY(find_inputs(work, chosen, self->files));
    } else if (chosen->input) {
        TB_TRY(lightmap_read(work, chosen->input, &chosen->choice, &self->base));
    }
    self->options = tb_lightmap_defaults(chosen->choice.layout);
    self->options.materials = chosen->choice.materials;
    self->options.keep_ids = /* since they are only carried over */
        self->base.pixels && !chosen->roles[TB_ROLE_MATERIAL] && !job_given(work, "materials");
    for (int c = 0; c < 4; c++) {
        tb_lightmap_source *source = &self->options.sources[c];
        if (self->base.pixels) {
            *source = (tb_lightmap_source){chosen->input, &self->base, c};
        } else if (self->files[c].path && !self->files[c].layer) {
            source->name = self->files[c].path;
        }
    }
    TB_TRY(apply_roles(work, chosen, self));
    return sources_read(work, self->files, self->images);
}

static tb_status pack(job *work, settings *chosen, packing *self) {
    TB_TRY(gather(work, chosen, self));
    tb_depth depth = TB_U8;
    for (int c = 0; c < 4; c++) {
        tb_lightmap_source *source = &self->options.sources[c];
        source->image = self->files[c].path ? &self->images[c] : source->image;
        depth = source->image && source->image->depth > depth ? source->image->depth : depth;
    }
    self->options.depth = job_given(work, "depth") ? chosen->depth : depth;
    self->options.size[0] = chosen->size[0];
    self->options.size[1] = chosen->size[1];
    TB_TRY(job_image_depth(work, chosen->output, &self->options.depth));
    size_t snapped = 0;
    TB_TRY(tb_lightmap_pack(&self->options, &self->lightmap, &snapped, &work->log));
    work->in_place = chosen->in_place;
    TB_TRY(job_write_image(work, chosen->output, &self->lightmap));
    const char *layout = tb_lightmap_layout_name((int)self->options.layout);
    job_set(work, "layout", json_string(layout));
    job_set(work, "snapped", json_integer((json_int_t)snapped));
    if (snapped > 0) {
        job_say(work, "Snapped the material ids of %zu texels to their codes.", snapped);
    }
    job_say(work,
            "Wrote %s: a %dx%d %s lightmap. Import with sRGB off, Alpha Is Transparency off, and "
            "no compression.",
            chosen->output, self->lightmap.width, self->lightmap.height, layout);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    settings chosen = *(const settings *)given;
    packing self = {0};
    tb_status status = pack(work, &chosen, &self);
    for (int c = 0; c < 4; c++) {
        tb_image_free(&self.images[c]);
    }
    tb_image_free(&self.base);
    tb_image_free(&self.lightmap);
    return status;
}

const command lightmap_pack_command = {
    .name = "lightmap pack",
    .summary = "Pack grey images, PSD layers or constants into a lightmap",
    .details = "A SOURCE is a number from 0 to 1, a grey IMAGE, one channel as IMAGE:r, or a layer "
               "as FILE.psd:LAYER. Material ids are snapped to their codes.",
    .example = "lightmap pack --shadow textures/lightmap.png:g --material skin -o try/lightmap.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
