#include "conventions/tag.h"
#include "jobs/command.h"
#include "jobs/job_output.h"
#include "jobs/lightmap/texture_sets.h"
#include "jobs/picture_kinds.h"
#include "lightmap/bake.h"
#include "lightmap/lightmap.h"
#include "mesh/selection.h"

#define USUAL_SIDE 1024
#define LEAST_SIDE 256 /* a smaller base map is a swatch, whose size says nothing */
#define MOST_SIDE 2048

/* What is made for a texture set. The first three can be asked for alone, and follow tb_measure. */
enum { LIGHTMAP, OCCLUSION, THICKNESS, SHADOW, IDS, MAP_COUNT };
static const char *const map_names[MAP_COUNT] = {"lightmap", "occlusion", "thickness", "shadow",
                                                 "material"};

static const char *map_name(int map) {
    return map < SHADOW ? map_names[map] : NULL;
}

typedef struct settings {
    const char *input;
    const char *output;
    int map;
    int size[2];
    tb_bake_options bake;
    tb_lightmap_layout layout;
    tb_ramp_layout materials;
    model_choice choice;
    character_settings assets;
} settings;

static const option options[] = {
    {"input", OPTION_INPUT, offsetof(settings, input), "CHARACTER",
     "A model, or a folder that holds one", .positional = true, .required = true},
    {"output", OPTION_OUTPUT, offsetof(settings, output), "IMAGE|FOLDER",
     "An image for one texture set, or a folder for the layers of each", .letter = 'o',
     .required = true},
    {"map", OPTION_CHOICE, offsetof(settings, map), "NAME",
     "The one map to bake; a folder then gets an image for each texture set",
     "lightmap for an image, and all for a folder", .choices = map_name},
    {"size", OPTION_SIZE, offsetof(settings, size), "N|WxH", "The size of each image",
     "the base map's, up to 2048; or 1024", .low = 1, .high = TB_MAX_SIDE},
    {"shadow", OPTION_FLOAT, offsetof(settings, bake.shadow), "F",
     "A place that gets less than this share of its light is in fixed shadow", .low = 0, .high = 1},
    {"softness", OPTION_FLOAT, offsetof(settings, bake.softness), "F",
     "The range of that share over which the shadow fades", .low = 0, .high = 1},
    {"distance", OPTION_FLOAT, offsetof(settings, bake.distance), "METRES",
     "How far away a thing still casts a shadow, and the thickness that is white",
     "an eighth of the height", .low = 0, .high = 1e9},
    {"layout", OPTION_CHOICE, offsetof(settings, layout), "NAME", "What each channel means",
     "ilm in the guilty-gear look, or genshin", .choices = tb_lightmap_layout_name},
    {"materials", OPTION_CHOICE, offsetof(settings, materials), "NAME",
     "The ramp layout whose material ids to write; plain has none",
     "starrail in that look, or genshin", .choices = tb_ramp_layout_name},
    {"choice", OPTION_INCLUDE, offsetof(settings, choice), .members = model_choice_options},
    {"assets", OPTION_INCLUDE, offsetof(settings, assets), .members = character_options},
    {0},
};

static void defaults(void *given) {
    ((settings *)given)->bake = tb_bake_defaults();
}

typedef struct baking {
    job *work;
    settings chosen;
    bool to_image;
    bool to_layers;
    character figure;
    tb_selection selection;
    texture_sets sets;
    const tb_image **base_maps; /* by material */
    tb_subject subject;
    tb_lattice lattice;
    tb_image (*maps)[MAP_COUNT]; /* by set */
} baking;

static void follow_look(baking *self) {
    settings *chosen = &self->chosen;
    tb_look look = self->figure.look.look;
    if (!job_given(self->work, "layout")) {
        chosen->layout = look == TB_LOOK_GUILTY_GEAR ? TB_LIGHTMAP_ILM : TB_LIGHTMAP_GENSHIN;
    }
    if (chosen->layout == TB_LIGHTMAP_ILM) {
        chosen->materials = TB_RAMP_PLAIN;
    } else if (!job_given(self->work, "materials")) {
        chosen->materials = look == TB_LOOK_STARRAIL ? TB_RAMP_STARRAIL : TB_RAMP_GENSHIN;
    }
}

static const char *label_of(baking *self, int material) {
    const char *label = tb_material_label(&self->figure.model.scene, material, &self->work->arena);
    return label ? label : "";
}

/* Materials with no base map go onto the one image too, since nothing says that they lie apart. */
static tb_status join_sets(baking *self) {
    texture_sets *sets = &self->sets;
    const texture_set *textured = NULL;
    for (const texture_set *set = sets->items; set < sets->items + sets->count; set++) {
        if (textured && set->picture >= 0) {
            return tb_fail(&self->work->log, TB_BAD_INPUT,
                           "%s: it has %d texture sets, such as %s and %s, and an image holds one; "
                           "give a folder as `output`, or choose with `role` or `part`, as in "
                           "`part` '%s'",
                           self->figure.model.path, sets->count, textured->name, set->name,
                           label_of(self, textured->material));
        }
        textured = set->picture >= 0 ? set : textured;
    }
    sets->items[0] = textured ? *textured : sets->items[0];
    sets->count = 1;
    for (uint32_t i = 0; i <= self->figure.model.scene.material_count; i++) {
        sets->of_material[i] = tb_min_int(sets->of_material[i], 0);
    }
    return TB_OK;
}

static tb_status choose_sets(baking *self) {
    job *work = self->work;
    character *figure = &self->figure;
    TB_TRY(model_choice_select(work, &self->chosen.choice, figure->anatomy, &figure->model,
                               &self->selection));
    TB_TRY(texture_sets_find(work, figure, &self->selection, &self->sets));
    if (self->sets.count == 0) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: none of the chosen parts is drawn and has UVs; unwrap them and export "
                       "with UVs, or bring back a hidden part with `show`",
                       figure->model.path);
    }
    return self->to_image ? join_sets(self) : TB_OK;
}

/* Base maps give the holes in cards, the size, and the colours that ids are told by. */
static tb_status read_base_maps(void *context, tb_range range, tb_log *log) {
    baking *self = context;
    const tb_model *model = &self->figure.model;
    for (uint32_t i = range.first; i < range.end; i++) {
        const tb_material *material = &model->scene.materials[i];
        int picture = material->textures[TB_BASE_MAP].picture;
        unsigned roles = tb_material_roles(self->figure.anatomy, (int)i);
        bool is_needed = self->sets.of_material[i + 1] != TB_NO_SHEET ||
                         (roles && material->alpha_mode != TB_OPAQUE) ||
                         (roles & (1U << TB_ROLE_FACE | 1U << TB_ROLE_SKIN));
        if (picture >= 0 && is_needed) {
            TB_TRY(character_image(self->work, model, picture, &self->base_maps[i], log));
        }
    }
    return TB_OK;
}

static tb_sheet size_of(const baking *self, const texture_set *set) {
    if (self->chosen.size[0] > 0) {
        return (tb_sheet){self->chosen.size[0], self->chosen.size[1]};
    }
    const tb_image *base = set->picture >= 0 ? self->base_maps[set->material] : NULL;
    if (!base || tb_max_int(base->width, base->height) < LEAST_SIDE) {
        return (tb_sheet){USUAL_SIDE, USUAL_SIDE};
    }
    tb_sheet size = {LEAST_SIDE, LEAST_SIDE}; /* in powers of two, which no importer rescales */
    while (size.width < tb_min_int(base->width, MOST_SIDE)) {
        size.width *= 2;
    }
    while (size.height < tb_min_int(base->height, MOST_SIDE)) {
        size.height *= 2;
    }
    return size;
}

static tb_status prepare(baking *self) {
    job *work = self->work;
    const tb_scene *scene = &self->figure.model.scene;
    tb_sheet *sheets = TB_NEW(&work->arena, tb_sheet, self->sets.count);
    self->base_maps = TB_NEW(&work->arena, const tb_image *, scene->material_count);
    self->maps = (void *)TB_NEW(&work->arena, tb_image, (size_t)self->sets.count * MAP_COUNT);
    if (!sheets || !self->base_maps || !self->maps) {
        return tb_out_of_memory(&work->log);
    }
    TB_TRY(tb_parallel_tasks(scene->material_count, 1, read_base_maps, self, &work->log));
    for (int i = 0; i < self->sets.count; i++) {
        sheets[i] = size_of(self, &self->sets.items[i]);
    }
    self->chosen.bake.sheets = sheets;
    tb_subject_source source = {scene, self->figure.anatomy, &self->selection, self->base_maps,
                                self->sets.of_material};
    return tb_blame(&work->log,
                    tb_subject_gather(&source, &work->arena, &self->subject, &work->log),
                    self->figure.model.path);
}

static tb_status paint_lightmap(baking *self, int set) {
    const settings *chosen = &self->chosen;
    tb_image *maps = self->maps[set];
    tb_log *log = &self->work->log;
    TB_TRY(tb_bake_layers(&self->subject, &self->lattice, &chosen->bake, set, chosen->materials,
                          &maps[SHADOW], &maps[IDS], log));
    tb_lightmap_options packing = tb_lightmap_defaults(chosen->layout);
    packing.sources[tb_lightmap_find_role(chosen->layout, TB_ROLE_SHADOW)].image = &maps[SHADOW];
    packing.sources[3].image = &maps[IDS];
    tb_log quiet = {0}; /* packing would start the progress anew */
    tb_status status = tb_lightmap_pack(&packing, &maps[LIGHTMAP], &quiet);
    tb_log_merge(log, &quiet);
    if (chosen->layout != TB_LIGHTMAP_ILM) {
        const char *materials = tb_ramp_layout_name((int)chosen->materials);
        tb_tag_set(&maps[LIGHTMAP].tag, "materials", "%s", materials);
        tb_tag_set(&maps[IDS].tag, "materials", "%s", materials);
    }
    return status;
}

static tb_status bake_map(baking *self, int map) {
    tb_bake_options *bake = &self->chosen.bake;
    tb_log *log = &self->work->log;
    if (self->to_layers) {
        bake->progress[0] = (float)map / SHADOW;
        bake->progress[1] = (float)(map + 1) / SHADOW;
    }
    tb_lattice_free(&self->lattice);
    TB_TRY(tb_bake_measure(&self->subject, bake, (tb_measure)map, &self->lattice, log));
    for (int set = 0; set < self->sets.count; set++) {
        TB_TRY(map == LIGHTMAP
                   ? paint_lightmap(self, set)
                   : tb_bake_paint(&self->subject, &self->lattice, set, bake->sheets[set],
                                   &self->maps[set][map], NULL, log));
    }
    tb_progress(log, bake->progress[1]);
    return TB_OK;
}

/* Where a set's files go: its image, or the folder of its layers. */
static const char *place_of(const baking *self, int set) {
    tb_arena *arena = &self->work->arena;
    if (self->to_image || (self->to_layers && self->sets.count == 1)) {
        return self->chosen.output;
    }
    const texture_set *own = &self->sets.items[set];
    return self->to_layers ? tb_path_join(arena, self->chosen.output, own->name)
                           : texture_set_image(arena, self->chosen.output, own);
}

static const char *layer_path(const baking *self, const char *folder, int map) {
    bool is_lines = map == IDS && self->chosen.layout == TB_LIGHTMAP_ILM;
    const char *name =
        tb_arena_format(&self->work->arena, "%s.png", is_lines ? "lines" : map_names[map]);
    return folder && name ? tb_path_join(&self->work->arena, folder, name) : NULL;
}

static tb_status write_maps(baking *self) {
    job *work = self->work;
    size_t most = (size_t)self->sets.count * MAP_COUNT;
    const char **paths = TB_NEW(&work->arena, const char *, most);
    tb_image *images = TB_NEW(&work->arena, tb_image, most);
    if (!paths || !images) {
        return tb_out_of_memory(&work->log);
    }
    size_t count = 0;
    for (int set = 0; set < self->sets.count; set++) {
        const char *place = place_of(self, set);
        for (int map = 0; map < MAP_COUNT; map++) {
            if (self->to_layers || map == self->chosen.map) {
                paths[count] = self->to_layers ? layer_path(self, place, map) : place;
                images[count++] = self->maps[set][map];
            }
        }
    }
    return job_write_images(work, paths, images, count);
}

static void tell(baking *self) {
    job *work = self->work;
    json_t *sets = json_array();
    for (int set = 0; set < self->sets.count; set++) {
        json_t *materials = json_array();
        for (uint32_t i = 0; i < self->figure.model.scene.material_count; i++) {
            if (self->sets.of_material[i + 1] == set) {
                json_array_append_new(materials, job_json_text(label_of(self, (int)i)));
            }
        }
        const char *place = place_of(self, set);
        tb_sheet size = self->chosen.bake.sheets[set];
        json_array_append_new(sets, json_pack("{so so so s[ii]}", "name",
                                              job_json_text(self->sets.items[set].name), "output",
                                              job_json_text(place ? place : ""), "materials",
                                              materials, "size", size.width, size.height));
    }
    job_set(work, "sets", sets);
    job_set(work, "distance", json_real(tb_bake_distance(&self->subject, &self->chosen.bake)));
    const char *plural = tb_plural(self->sets.count);
    if (self->to_layers) {
        job_say(work,
                "Wrote the layers of %d texture set%s in %s. Paint on them, and give a set's "
                "folder to lightmap pack.",
                self->sets.count, plural, self->chosen.output);
    } else {
        job_say(work, "Wrote the %s of %s%d texture set%s to %s. Import with sRGB off%s.",
                map_names[self->chosen.map], self->sets.count == 1 ? "" : "each of ",
                self->sets.count, plural, self->chosen.output,
                self->chosen.map == LIGHTMAP ? ", Alpha Is Transparency off and no compression"
                                             : "");
    }
}

static tb_status bake(baking *self) {
    job *work = self->work;
    settings *chosen = &self->chosen;
    self->to_image = picture_kind_of(chosen->output) != NO_PICTURE;
    self->to_layers = !self->to_image && !job_given(work, "map");
    if (self->to_image) {
        TB_TRY(job_image_depth(work, chosen->output, &(tb_depth){TB_U8}));
    }
    TB_TRY(character_load(work, chosen->input, &chosen->choice, &chosen->assets, CHARACTER_TEXTURES,
                          &self->figure));
    follow_look(self);
    TB_TRY(choose_sets(self));
    TB_TRY(prepare(self));
    for (int map = 0; map_name(map); map++) {
        if (self->to_layers || map == chosen->map) {
            TB_TRY(bake_map(self, map));
        }
    }
    TB_TRY(write_maps(self));
    tell(self);
    return TB_OK;
}

static tb_status run(job *work, const void *given) {
    baking self = {work, *(const settings *)given};
    tb_status status = bake(&self);
    for (int i = 0; self.maps && i < self.sets.count * MAP_COUNT; i++) {
        tb_image_free(&self.maps[i / MAP_COUNT][i % MAP_COUNT]);
    }
    tb_lattice_free(&self.lattice);
    character_free(&self.figure);
    return status;
}

const command lightmap_bake_command = {
    .name = "lightmap bake",
    .summary = "Bake a first lightmap from a character, or its occlusion or thickness",
    .details =
        "G holds a fixed shadow wherever little light arrives from above, as under the chin, "
        "the fringe and a skirt. A holds material ids, told by roles and colours. The whole "
        "character casts shadows, whichever parts are baked.",
    .example = "lightmap bake character.glb --part skin --size 128 -o try/layers",
    .options = options,
    .settings_size = sizeof(settings),
    .defaults = defaults,
    .run = run,
};
