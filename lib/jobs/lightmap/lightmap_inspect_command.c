#include "base/session.h"
#include "jobs/command.h"
#include "jobs/lightmap/lightmap_input.h"

typedef struct settings {
    const char *input;
    lightmap_choice choice;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "LIGHTMAP", "The lightmap to look into",
     .positional = true, .required = true},
    {"choice", OPTION_INCLUDE, offsetof(settings, choice), .members = lightmap_choice_options},
    {0},
};

typedef struct report {
    tb_buffer *text;
    double texels;
    tb_ramp_layout materials; /* TB_RAMP_PLAIN for a channel of no ids */
} report;

static void tell_band(const report *self, int material, json_t *entry) {
    const tb_ramp_layout_row *layout = tb_ramp_layout_get(self->materials);
    const tb_ramp_material *found = &layout->materials[material];
    json_object_set_new(entry, "material", json_string(found->name));
    json_object_set_new(entry, "band", json_integer(found->band));
    tb_buffer_print(self->text, "  %s: band %d", found->name, found->band);
    if (layout->night > 0) {
        json_object_set_new(entry, "night_band", json_integer(found->band + layout->night));
        tb_buffer_print(self->text, ", at night %d", found->band + layout->night);
    }
}

static int material_of(const report *self, int code) {
    return tb_ramp_material_for(self->materials, (float)code / UINT8_MAX);
}

static json_t *tell_level(const report *self, const tb_level *level) {
    json_t *entry = json_pack("{si si si sI}", "code", level->code, "low", level->low, "high",
                              level->high, "texels", (json_int_t)level->texels);
    tb_buffer_print(self->text, "  %6.2f%%  %3d (%.2f)", 100 * (double)level->texels / self->texels,
                    level->code, level->code / (double)UINT8_MAX);
    if (level->low < level->high) {
        tb_buffer_print(self->text, " with noise from %d to %d", level->low, level->high);
    }
    if (self->materials != TB_RAMP_PLAIN) {
        tell_band(self, material_of(self, level->code), entry);
    }
    tb_buffer_print(self->text, "\n");
    return entry;
}

/* Every texel selects some band, those in gradients and soft edges too. */
static json_t *tell_materials(const report *self, const size_t counts[TB_CODE_COUNT]) {
    size_t texels[TB_MAX_RAMP_MATERIALS] = {0};
    for (int code = 0; code < TB_CODE_COUNT; code++) {
        texels[material_of(self, code)] += counts[code];
    }
    json_t *list = json_array();
    tb_buffer_print(self->text, "Bands selected, in a %s atlas\n",
                    tb_ramp_layout_name((int)self->materials));
    for (int i = 0; i < TB_MAX_RAMP_MATERIALS; i++) {
        if (texels[i] > 0) {
            json_t *entry = json_pack("{sI}", "texels", (json_int_t)texels[i]);
            tb_buffer_print(self->text, "  %6.2f%%", 100 * (double)texels[i] / self->texels);
            tell_band(self, i, entry);
            tb_buffer_print(self->text, "\n");
            json_array_append_new(list, entry);
        }
    }
    return list;
}

static json_t *tell_channel(const report *self, char letter, const tb_lightmap_channel *channel,
                            const size_t counts[TB_CODE_COUNT]) {
    tb_level levels[TB_MAX_LEVELS];
    size_t rest = 0;
    int count = tb_lightmap_levels(counts, levels, &rest);
    tb_buffer_print(self->text, "%c: %s\n", letter, channel->meaning);
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, tell_level(self, &levels[i]));
    }
    if (rest > 0) {
        tb_buffer_print(self->text, "  %6.2f%%  gradients and other values\n",
                        100 * (double)rest / self->texels);
    }
    return json_pack("{ss# ss so sI}", "channel", &letter, 1, "role",
                     tb_lightmap_role_name((int)channel->role), "levels", list, "other_texels",
                     (json_int_t)rest);
}

static tb_status inspect(job *work, settings *chosen, tb_image *lightmap) {
    TB_TRY(lightmap_read(work, chosen->input, &chosen->choice, lightmap));
    size_t counts[4][TB_CODE_COUNT];
    tb_lightmap_histogram(lightmap, counts);
    TB_TRY(tb_carry_on(&work->log));
    const char *layout = tb_lightmap_layout_name((int)chosen->choice.layout);
    tb_buffer_print(&work->answer, "%s: %dx%d, layout %s%s\n", chosen->input, lightmap->width,
                    lightmap->height, layout,
                    tb_image_has_alpha(lightmap) ? "" : ", with no alpha, which reads as 1");
    json_t *channels = json_array();
    job_set(work, "layout", json_string(layout));
    job_set(work, "channels", channels);
    for (int c = 0; c < 4; c++) {
        const tb_lightmap_channel *channel = &tb_lightmap_channels(chosen->choice.layout)[c];
        report self = {&work->answer, (double)lightmap->width * lightmap->height,
                       channel->role == TB_ROLE_MATERIAL ? chosen->choice.materials
                                                         : TB_RAMP_PLAIN};
        json_array_append_new(channels, tell_channel(&self, "RGBA"[c], channel, counts[c]));
        if (self.materials != TB_RAMP_PLAIN) {
            job_set(work, "materials", tell_materials(&self, counts[c]));
        }
    }
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    settings chosen = *(const settings *)given;
    tb_image lightmap = {0};
    tb_status status = inspect(work, &chosen, &lightmap);
    tb_image_free(&lightmap);
    return status;
}

const command lightmap_inspect_command = {
    .name = "lightmap inspect",
    .summary = "List the levels in each channel of a lightmap, and the bands that they select",
    .example = "lightmap inspect textures/lightmap.png",
    .options = options,
    .settings_size = sizeof(settings),
    .run = run,
};
