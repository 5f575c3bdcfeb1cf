#include "jobs/preview/settings.h"

#include "conventions/face_target.h"
#include "conventions/outline_encoding.h"
#include "conventions/ramp_layout.h"

#define MOST_FRAMES 1024
#define AT(field) offsetof(preview_settings, field)

const char *preview_asset_name(int asset) {
    static const char *const names[] = {"face",     "ramp",  "lut",     "paint",
                                        "lightmap", "lines", "texture", NULL};
    return names[asset];
}

static void light_defaults(void *light) {
    *(tb_light *)light = tb_render_defaults().key;
}

static const option light_options[] = {
    {"direction", OPTION_VECTOR, offsetof(tb_light, direction), "AZIMUTH,ELEVATION",
     "Where the light comes from", .count = 2, .required = true},
    {"color", OPTION_COLOR, offsetof(tb_light, color), "COLOR", "Its colour", .count = 3,
     .linear = true},
    {"weight", OPTION_FLOAT, offsetof(tb_light, weight), "W", "Its weight, where the key's is 1",
     .high = 1000},
    {0},
};

static const option pose_options[] = {
    {"bones", OPTION_JSON, AT(bones), "OBJECT",
     "From a bone's name to its turn, [X, Y, Z] in degrees about the world's axes"},
    {"shapes", OPTION_JSON, AT(shapes), "OBJECT", "From a blend shape's name to its weight"},
    {0},
};

static const option camera_options[] = {
    {"size", OPTION_SIZE, AT(size), "N|WxH", "Pixels in one frame",
     "1024, or less for many frames"},
    {"view", OPTION_VECTOR, AT(framing.yaw), "YAW,PITCH",
     "Where the camera stands; 0,0 is in front", .count = 2},
    {"ortho", OPTION_FLAG, AT(framing.ortho), NULL, "Draw without perspective"},
    {"fov", OPTION_FLOAT, AT(framing.fov), "DEGREES", "The camera's vertical angle", .low = 1,
     .high = 150},
    {"zoom", OPTION_FLOAT, AT(framing.zoom), "FACTOR", "Enlarge the middle of the picture",
     .low = 0.01, .high = 1000},
    {"distance", OPTION_FLOAT, AT(framing.distance), "METRES", "How far away the camera stands",
     "where all fits", .low = 1e-6, .high = 1e9},
    {"target", OPTION_VECTOR, AT(target), "X,Y,Z", "The point that it looks at", "the middle",
     .count = 3},
    {"pan", OPTION_VECTOR, AT(pan), "RIGHT,DOWN", "Shift the picture, in shares of its height",
     .count = 2},
    {"focus", OPTION_TEXTS, AT(focus), "NAME", "Frame this part or role, and draw all; may repeat"},
    {0},
};

static const option look_options[] = {
    {"face-map", OPTION_INPUT, AT(look.face_map), "MAP",
     "A face shadow map, for the `part` or else the face's skin"},
    {"face-target", OPTION_CHOICE, AT(look.face_target), "NAME", "How to read it",
     "its tag, or linear", .choices = tb_face_target_name},
    {"ramp", OPTION_INPUT, AT(look.ramp), "ATLAS", "A ramp atlas or a 2-D ramp"},
    {"band", OPTION_INT, AT(look.band), "N", "The ramp's band, from 0 at the top",
     "by the lightmap, or the part's role; all on a stand-in", .high = TB_MAX_BANDS - 1},
    {"night", OPTION_FLAG, AT(look.night), NULL, "Use the ramp's night bands"},
    {"lightmap", OPTION_INPUT, AT(look.lightmap), "IMAGE", "A lightmap"},
    {"skin-lut", OPTION_INPUT, AT(look.skin_lut), "LUT", "A skin LUT, for the skin"},
    {"paint-lut", OPTION_INPUT, AT(look.paint_lut), "LUT", "A paint LUT, for the skin"},
    {"skin-mask", OPTION_INPUT, AT(look.skin_mask), "IMAGE[:CHANNEL]", "Where those LUTs apply",
     "by the lightmap's ids, or all of the skin"},
    {"curvature-map", OPTION_INPUT, AT(look.curvature_map), "IMAGE",
     "Curvature that was baked to a texture"},
    {"lines-map", OPTION_INPUT, AT(look.lines_map), "SDF", "Inner lines, for the `part`"},
    {"model", OPTION_CHOICE, AT(look.model), "NAME", "The diffuse model of every part",
     "what its maps call for", .choices = tb_diffuse_name},
    {"outline", OPTION_CHOICE, AT(look.outline), "STYLE", "How outlines are drawn",
     "the material's, or hull", .choices = tb_outline_style_name},
    {"outline-width", OPTION_FLOAT, AT(look.outline_width), "PIXELS", "Their width; 0 for none",
     "the material's, or 1/600 of the height", .high = 1000},
    {"outline-target", OPTION_CHOICE, AT(look.outline_target), "NAME",
     "Read outline directions as this shader does", "by the model's tags",
     .choices = tb_outline_target_name},
    {"outline-map", OPTION_INPUT, AT(look.outline_map), "IMAGE",
     "Outline directions that were baked to a texture"},
    {"unbaked", OPTION_FLAG, AT(look.unbaked), NULL, "Draw outlines as if there were no bake"},
    {0},
};

static const option picture_options[] = {
    {"light", OPTION_VECTOR, AT(light), "AZIMUTH,ELEVATION", "Where the key light comes from",
     "45 right of the camera, 30 up", .count = 2},
    {"light-color", OPTION_COLOR, AT(render.key.color), "COLOR", "Its colour", .count = 3,
     .linear = true},
    {"ambient", OPTION_COLOR, AT(render.ambient), "COLOR", "Light from everywhere", .count = 3,
     .linear = true},
    {"lights", OPTION_LIST, AT(render.lights), "LIST", "Further lights", .members = light_options,
     .item_size = sizeof(tb_light), .item_defaults = light_defaults},
    {"shadows", OPTION_FLAG, AT(render.cast_shadows), NULL, "Draw cast shadows"},
    {"edges", OPTION_CHOICE, AT(render.edges), "FILTER", "Lines where depth or normals jump",
     .choices = tb_edge_filter_name},
    {"edge-color", OPTION_COLOR, AT(render.edge_color), "COLOR", "Their colour", .count = 3,
     .linear = true},
    {"edge-depth", OPTION_FLOAT, AT(render.edge_depth), "METRES", "The jump that makes one",
     "1/53 of the model's height", .low = 1e-6, .high = 1e6},
    {"edge-normal", OPTION_FLOAT, AT(render.edge_normal), "DEGREES", "The turn that makes one",
     .low = 1, .high = 180},
    {"bloom-radius", OPTION_FLOAT, AT(render.bloom_radius), "SHARE",
     "How far bloom spreads, as a share of the height", .high = 1},
    {"background", OPTION_COLOR, AT(render.background), "COLOR", "What lies behind the model",
     "transparent", .count = 4, .linear = true},
    {"pass", OPTION_CHOICE, AT(render.pass), "NAME", "Show one thing", .choices = tb_pass_name},
    {"aliased", OPTION_FLAG, AT(render.aliased), NULL,
     "One sample for each pixel, instead of four"},
    {"depth", OPTION_CHOICE, AT(render.depth), "DEPTH", "Bits for each sample", "8, or half in EXR",
     .choices = tb_depth_name},
    {0},
};

static const option series_options[] = {
    {"sweep", OPTION_INT, AT(sweep), "N", "So many frames, with the light going round", "none",
     .low = 1, .high = MOST_FRAMES},
    {"turntable", OPTION_INT, AT(turntable), "N", "So many frames, with the model going round",
     "none", .low = 1, .high = MOST_FRAMES},
    {"columns", OPTION_INT, AT(columns), "N", "Frames in a row of the contact sheet",
     "near a square", .low = 1, .high = MOST_FRAMES},
    {"animate", OPTION_FLAG, AT(animate), NULL, "Write an animated PNG instead of a sheet"},
    {"fps", OPTION_INT, AT(fps), "N", "Its frames for each second", .low = 1, .high = 100},
    {"no-labels", OPTION_FLAG, AT(no_labels), NULL, "Leave the frames unlabelled"},
    {"careless", OPTION_TEXTS, AT(careless), "MISTAKES",
     "Show a careless import beside the right one: all, or some of rescale,bc1,repeat,srgb,8-bit"},
    {0},
};

static const option question_options[] = {
    {"pick", OPTION_TEXT, AT(asked.pick), "X,Y,...",
     "Add to the JSON answer what lies at these places, from 0,0 at the top left to 1,1"},
    {"pick-among", OPTION_TEXTS, AT(asked.among), "NAME",
     "Look through all but this part or role; may repeat"},
    {"locate", OPTION_TEXT, AT(asked.locate), "X,Y,Z,...",
     "Add to it the places of these points of the world"},
    {"seek", OPTION_JSON, AT(asked.seek), "LIST",
     "Add to it where each of these findings of `check` lies on the model, and a view of it"},
    {"describe", OPTION_FLAG, AT(asked.describe), NULL,
     "Add to it each part's settings as they are drawn, and the blend shapes"},
    {0},
};

const option preview_options[] = {
    {"input", OPTION_INPUT, AT(input), "CHARACTER|IMAGE|toonbake.json",
     "A model or its folder, a baked image to show on a stand-in, or a manifest or its folder",
     .positional = true, .required = true},
    {"output", OPTION_OUTPUT, AT(output), "IMAGE",
     "The picture: .png, .apng, .tga, .exr or .jpg; or for an editor .rgba, the bare bytes",
     "the manifest's", .letter = 'o'},
    {"camera", OPTION_INCLUDE, .members = camera_options},
    {"parts", OPTION_INCLUDE, AT(choice), .members = model_choice_options},
    {"character", OPTION_INCLUDE, AT(assets), .members = character_options},
    {"only", OPTION_FLAG, AT(only), NULL, "Draw the `part` or `role` alone"},
    {"as", OPTION_CHOICE, AT(as), "KIND", "What an input image is", "by its tag or its looks",
     .choices = preview_asset_name},
    {"look", OPTION_INCLUDE, .members = look_options},
    {"picture", OPTION_INCLUDE, .members = picture_options},
    {"series", OPTION_INCLUDE, .members = series_options},
    {"questions", OPTION_INCLUDE, .members = question_options},
    {"materials", OPTION_JSON, AT(materials), "OBJECT",
     "From a part's name, a pattern or a role, to its settings",
     .members = preview_material_options, .item_size = sizeof(preview_material),
     .item_defaults = preview_material_defaults},
    {"pose", OPTION_GROUP, 0, "OBJECT", "Bones and blend shapes", .members = pose_options},
    {0},
};

void preview_defaults(void *settings) {
    const preview_look unset = {.model = PREVIEW_UNSET,
                                .face_target = PREVIEW_UNSET,
                                .band = PREVIEW_UNSET,
                                .outline = PREVIEW_UNSET,
                                .outline_target = PREVIEW_UNSET,
                                .outline_width = PREVIEW_UNSET};
    *(preview_settings *)settings = (preview_settings){.as = PREVIEW_UNSET,
                                                       .framing = tb_framing_defaults(),
                                                       .target = {NAN, NAN, NAN},
                                                       .light = {NAN, NAN},
                                                       .render = tb_render_defaults(),
                                                       .look = unset,
                                                       .flags = unset,
                                                       .fps = 12};
    ((preview_settings *)settings)->render.edge_depth = 0;
}

tb_status preview_read_manifest(job *work, const char *path, preview_settings *settings) {
    json_t *manifest = NULL;
    TB_TRY(job_read_json(work, path, &manifest));
    json_t *section = NULL;
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(manifest, key, value) {
        section = option_key_is(key, "preview") ? value : section;
    }
    if (!section) {
        return tb_fail(&work->log, TB_BAD_INPUT,
                       "%s: it has no \"preview\" section; add \"preview\": {\"input\": MODEL}",
                       path);
    }
    preview_defaults(settings);
    settings->source = path;
    settings->folder = tb_path_folder(&work->arena, path);
    if (!settings->folder) {
        return tb_out_of_memory(&work->log);
    }
    option_source source = {&work->arena, &work->log, settings->folder};
    tb_status status = options_apply(preview_options, section, &source, settings);
    return tb_blame(&work->log, tb_blame(&work->log, status, "\"preview\""), path);
}
