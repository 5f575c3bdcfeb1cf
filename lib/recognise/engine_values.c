#include "recognise/engine_values.h"

#include "conventions/mtoon.h"
#include "image/color.h"

#include <string.h>

/* Unity's numbers for its own shaders. */
enum {
    STANDARD_SPECULAR = 45,
    STANDARD = 46,
    UNLIT_TRANSPARENT = 10750,
    UNLIT_CUTOUT = 10751,
    UNLIT_TEXTURE = 10752
};

/* Unity's blend factors, and its cull mode for none. */
enum { ONE_MINUS_SOURCE_ALPHA = 10, CULL_OFF = 0 };

/* The first of several names, parted by spaces, that the material has. */
static const tb_property *first_of(const tb_engine_material *engine, tb_property_type type,
                                   const char *names) {
    while (*names) {
        size_t length = strcspn(names, " ");
        for (size_t i = 0; i < engine->property_count; i++) {
            const tb_property *property = &engine->properties[i];
            if (property->type == type && strncmp(property->name, names, length) == 0 &&
                property->name[length] == 0) {
                return property;
            }
        }
        names += length + (names[length] == ' ');
    }
    return NULL;
}

float tb_engine_number(const tb_engine_material *engine, const char *names, float otherwise) {
    const tb_property *found = first_of(engine, TB_NUMBER_PROPERTY, names);
    return found ? found->value.x : otherwise;
}

bool tb_engine_is_mtoon(const tb_engine_material *engine) {
    return first_of(engine, TB_NUMBER_PROPERTY, "_ShadeToony _ShadingToonyFactor") != NULL;
}

static tb_vec3 linear_color(const tb_engine_material *engine, const char *names,
                            tb_vec3 otherwise) {
    const tb_property *found = first_of(engine, TB_COLOR_PROPERTY, names);
    return found ? tb_srgb_to_linear3(tb_max3(tb_xyz(found->value), (tb_vec3){0})) : otherwise;
}

static bool is_white(const tb_property *color) {
    return !color || (color->value.x == 1 && color->value.y == 1 && color->value.z == 1 &&
                      color->value.w == 1);
}

static tb_vec4 base_color_of(const tb_engine_material *engine, const tb_property *base_map) {
    const tb_property *old = first_of(engine, TB_COLOR_PROPERTY, "_Color _MainColor");
    const tb_property *color = first_of(engine, TB_COLOR_PROPERTY, "_BaseColor _Base_Color");
    bool old_names = base_map ? strcmp(base_map->name, "_MainTex") == 0 : is_white(color);
    /* Unity Toon Shader has _BaseColor beside _MainTex. */
    if (!color || (old && old_names && !first_of(engine, TB_NUMBER_PROPERTY, "_BaseColor_Step"))) {
        color = old;
    }
    bool has_no_tint =
        engine->built_in_shader >= UNLIT_TRANSPARENT && engine->built_in_shader <= UNLIT_TEXTURE;
    if (!color || has_no_tint) {
        return (tb_vec4){1, 1, 1, 1};
    }
    tb_vec3 linear = tb_srgb_to_linear3(tb_max3(tb_xyz(color->value), (tb_vec3){0}));
    return (tb_vec4){linear.x, linear.y, linear.z, tb_saturate(color->value.w)};
}

/* A tb_alpha_mode, or -1 where the material does not say. */
static int alpha_mode_of(const tb_engine_material *engine) {
    const int last_opaque_queue = 2500;
    int shader = engine->built_in_shader;
    if (shader == STANDARD || shader == STANDARD_SPECULAR) {
        float mode = tb_engine_number(engine, "_Mode", 0);
        return mode == 0 ? -1 : mode == 1 ? TB_CUTOUT : TB_BLEND;
    }
    if (shader != 0) {
        return shader == UNLIT_TRANSPARENT ? TB_BLEND : shader == UNLIT_CUTOUT ? TB_CUTOUT : -1;
    }
    float mtoon =
        tb_engine_is_mtoon(engine) ? tb_engine_number(engine, "_AlphaMode _BlendMode", 0) : -1;
    if (mtoon >= 0) {
        return mtoon == 0 ? TB_OPAQUE : mtoon == 1 ? TB_CUTOUT : TB_BLEND;
    }
    bool clips = tb_engine_number(
                     engine, "_EnableAlphaClip _UseAlphaClipping _AlphaTest _AlphaClip", 0) != 0 ||
                 tb_engine_number(engine, "_MainTexAlphaUse", 0) == 1 ||
                 strstr(engine->keywords, "_ALPHATEST_ON") ||
                 strcmp(engine->render_type, "TransparentCutout") == 0;
    bool blends = tb_engine_number(engine, "_DstBlend", 0) == ONE_MINUS_SOURCE_ALPHA;
    /* A late queue alone may only be there to draw brows over the hair. */
    bool says_no_blend =
        tb_engine_number(engine, "_DestBlend _DstBlend", 1) == 0 && engine->has_shader;
    if ((engine->queue > last_opaque_queue && !says_no_blend) ||
        (blends && (engine->queue < 0 || engine->queue >= TB_ALPHA_TEST_QUEUE))) {
        return TB_BLEND;
    }
    if (clips || engine->queue == TB_ALPHA_TEST_QUEUE) {
        return TB_CUTOUT;
    }
    return engine->queue >= 0 ? TB_OPAQUE : -1;
}

static void take_alpha(tb_binder *self, int material) {
    tb_binding *binding = &self->bindings[material];
    tb_material *surface = &self->scene->materials[material];
    const tb_engine_material *engine = binding->engine;
    int mode = alpha_mode_of(engine);
    binding->alpha_is_stated = mode >= 0;
    binding->alpha_evidence = tb_binder_text(self, "%s %s", tb_path_name(engine->path),
                                             mode >= 0 ? "says so" : "asks for no transparency");
    surface->alpha_mode = mode >= 0 ? (tb_alpha_mode)mode : TB_OPAQUE;
    surface->base_color.w = mode > TB_OPAQUE ? surface->base_color.w : 1;
    surface->alpha_cutoff =
        tb_engine_number(engine, "_MainTexAlphaCutoff _Cutoff", surface->alpha_cutoff);
    surface->draw_order = engine->queue >= 0 ? engine->queue - TB_TRANSPARENT_QUEUE : 0;
}

static void take_mtoon(const tb_engine_material *engine, tb_material *surface) {
    const tb_vec3 black = {0};
    bool is_old = first_of(engine, TB_NUMBER_PROPERTY, "_ShadingToonyFactor") == NULL;
    surface->toon = true;
    surface->shade_color = linear_color(engine, "_ShadeColor", (tb_vec3){1, 1, 1});
    surface->rim_color = linear_color(engine, "_RimColor", black);
    surface->rim_power = tb_engine_number(engine, "_RimFresnelPower", surface->rim_power);
    surface->rim_lift = tb_engine_number(engine, "_RimLift", 0);
    surface->toony = tb_engine_number(engine, "_ShadingToonyFactor", surface->toony);
    surface->shade_shift = tb_engine_number(engine, "_ShadingShiftFactor", 0);
    float mode = tb_engine_number(engine, "_OutlineWidthMode", 0);
    surface->outline_mode = mode == 1 ? TB_WORLD_WIDTH : mode == 2 ? TB_SCREEN_WIDTH : TB_NO_WIDTH;
    surface->outline_width = tb_engine_number(engine, "_OutlineWidth", 0);
    if (is_old) {
        tb_mtoon_from_old(surface, tb_engine_number(engine, "_ShadeShift", 0),
                          tb_engine_number(engine, "_ShadeToony", 0));
    }
}

/* _RampIndex0 to 4 count rows from 1, and go by falling alpha. */
static void take_bands(const tb_engine_material *engine, int *bands) {
    static const char *const names[] = {"_RampIndex4", "_RampIndex3", "_RampIndex2", "_RampIndex1",
                                        "_RampIndex0"};
    const int day_bands = (int)TB_COUNT(names);
    bool has_one_id = tb_engine_number(engine, "_UseCustomMaterialType", 0) != 0;
    int only = tb_ramp_band_for((tb_ramp_shape){TB_RAMP_BANDS, TB_RAMP_GENSHIN, 2 * day_bands},
                                tb_engine_number(engine, "_CustomMaterialType", 1), false);
    for (int id = 0; id < day_bands; id++) {
        float row = tb_engine_number(engine, names[id], 0);
        if (has_one_id || (row >= 1 && row <= (float)day_bands)) {
            bands[id] = has_one_id ? only : (int)row - 1;
        }
    }
}

void tb_take_engine_values(tb_binder *self, int material, const tb_property *base_map) {
    tb_binding *binding = &self->bindings[material];
    tb_material *surface = &self->scene->materials[material];
    const tb_engine_material *engine = binding->engine;
    const tb_property *glow = first_of(engine, TB_COLOR_PROPERTY, "_EmissionColor");
    bool glows = glow && binding->maps[TB_USE_EMISSION].picture >= 0;
    surface->emission = glows ? tb_xyz(glow->value) : (tb_vec3){0};
    surface->base_color = base_color_of(engine, base_map);
    surface->outline_color =
        linear_color(engine, "_Outline_Color _OutlineColor", surface->outline_color);
    bool has_cull_switch = engine->built_in_shader == 0;
    surface->double_sided =
        engine->never_culls ||
        (has_cull_switch &&
         (tb_engine_number(engine, "_CullMode _Cull _Culling _M_CullMode", 2) == CULL_OFF ||
          tb_engine_number(engine, "_DoubleSided", 0) != 0));
    take_alpha(self, material);
    take_bands(engine, binding->bands);
    if (tb_engine_is_mtoon(engine)) {
        take_mtoon(engine, surface);
    }
}
