#include "conventions/tag.h"
#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/lightmap/lightmap_input.h"
#include "jobs/lightmap/sources.h"
#include "recognise/texture.h"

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
    ((settings *)memory)->choice = (lightmap_choice){TB_LIGHTMAP_GENSHIN, TB_RAMP_GENSHIN};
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
        const tb_ramp_layout *names = role == TB_ROLE_MATERIAL ? &chosen->choice.materials : NULL;
        tb_status status =
            source_parse(work, chosen->roles[role], names, source, &self->files[channel]);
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

/* Snapping rewrites the alpha, which in a face map is the map. */
static tb_status refuse_face_map(job *work, const settings *chosen, const tb_image *base) {
    tb_texture_guess guess = tb_recognise_texture(base, chosen->input, TB_TEXTURE_UNKNOWN);
    return guess.kind == TB_TEXTURE_FACE && guess.sure
               ? tb_fail(&work->log, TB_BAD_INPUT,
                         "%s: this is a face map (%s), and snapping ids would destroy it; drop "
                         "`materials`",
                         chosen->input, guess.evidence)
               : TB_OK;
}

/* A gradient fits no layout, and takes the default one. */
static tb_ramp_layout fitting_materials(const tb_image *lightmap, int channel) {
    tb_ramp_layout best = tb_recognise_lightmap(lightmap, NULL).materials;
    if (best == TB_RAMP_GENSHIN || best == TB_RAMP_PLAIN) {
        return TB_RAMP_GENSHIN;
    }
    size_t counts[4][TB_CODE_COUNT];
    tb_level levels[TB_MAX_LEVELS];
    size_t rest = 0;
    tb_lightmap_histogram(lightmap, counts);
    return tb_lightmap_levels(counts[channel], levels, &rest) > 0 ? best : TB_RAMP_GENSHIN;
}

/* Ids that come from a lightmap, whole or unpacked, stay as they are unless `materials` is given.
 */
static tb_status settle_ids(job *work, const settings *chosen, packing *self, size_t *snapped) {
    int channel = tb_lightmap_find_role(self->options.layout, TB_ROLE_MATERIAL);
    if (channel < 0) {
        return TB_OK;
    }
    const tb_image *ids = self->options.sources[channel].image;
    bool stated = job_given(work, "materials");
    bool painted = chosen->roles[TB_ROLE_MATERIAL] || self->files[channel].layer;
    tb_ramp_layout materials = chosen->choice.materials;
    char word[TB_TAG_SIZE];
    if (ids && !stated) {
        materials = tb_tag_get(&ids->tag, "materials", word)
                        ? tb_lightmap_materials(ids)
                        : fitting_materials(&self->lightmap, channel);
    }
    if (stated && ids == &self->base && materials != TB_RAMP_PLAIN) {
        TB_TRY(refuse_face_map(work, chosen, ids));
    }
    tb_tag_set(&self->lightmap.tag, "materials", "%s", tb_ramp_layout_name((int)materials));
    job_set(work, "materials", json_string(tb_ramp_layout_name((int)materials)));
    return stated || painted ? tb_lightmap_snap_ids(&self->lightmap, materials, snapped, &work->log)
                             : TB_OK;
}

static tb_status pack(job *work, settings *chosen, packing *self) {
    tb_image_format format = TB_PNG;
    TB_TRY(tb_image_format_for(chosen->output, &format, &work->log));
    if (format == TB_JPEG) {
        return tb_fail(&work->log, TB_BAD_USAGE,
                       "%s: JPEG would damage a lightmap; end the name in .png, .tga or .exr",
                       chosen->output);
    }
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
    TB_TRY(tb_lightmap_pack(&self->options, &self->lightmap, &work->log));
    TB_TRY(settle_ids(work, chosen, self, &snapped));
    work->in_place = chosen->in_place;
    TB_TRY(job_write_image(work, chosen->output, &self->lightmap));
    const char *layout = tb_lightmap_layout_name((int)self->options.layout);
    job_set(work, "layout", json_string(layout));
    job_set(work, "snapped", json_integer((json_int_t)snapped));
    if (snapped > 0) {
        job_say(work, "Snapped the material ids of %zu texels to the codes of %s.", snapped,
                tb_ramp_layout_name((int)tb_lightmap_materials(&self->lightmap)));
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
               "as FILE.psd:LAYER. Painted material ids are snapped to their codes. Those of an "
               "input lightmap or folder are snapped only if `materials` is given.",
    .example = "lightmap pack --shadow textures/lightmap.png:g --material skin -o try/lightmap.png",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
