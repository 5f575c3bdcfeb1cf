/* Binds a Unity material's textures by the names of its properties. A material keeps the values of
 * every shader that it has ever had, so a map counts only where its switch shows that it is in use.
 */
#include "recognise/binding.h"
#include "recognise/engine_values.h"

/* Words that a property's name may have besides its kind. Any other, as in _DetailNormalMap or
 * _OutlineColorTex, makes it the map of some other effect. */
#define PLAIN_WORDS "main 1 st first packed multi toon body hair face add mt metal specular"

static tb_use use_by_property(const tb_property *property) {
    tb_name_words name = tb_words_of_name(property->name);
    tb_name_words subject = tb_words_subject(&name);
    if (!tb_words_are_among(&subject, PLAIN_WORDS)) {
        return TB_USE_COUNT;
    }
    tb_use use = tb_use_by_words(&name);
    if (tb_words_texture_kind(&name) == TB_TEXTURE_UNKNOWN &&
        tb_words_are_among(&subject, "main")) {
        return TB_USE_BASE;
    }
    /* Only the first kind in _EmissionColorTex and _DetailAlbedoMap says what it is for. */
    if (tb_words_have(&name, "detail") && use != TB_USE_DETAIL) {
        return TB_USE_COUNT;
    }
    if (use == TB_USE_BASE && tb_words_have(&name, "emission emissive")) {
        return TB_USE_EMISSION;
    }
    bool of_other_effect = tb_words_have(&name, "spec specular matcap mask");
    return of_other_effect && (use == TB_USE_BASE || use == TB_USE_NORMAL) ? TB_USE_COUNT : use;
}

/* The use, and how sure that is: 0 to 3. Shaders swap a face's two maps about, and call a ramp
 * anything, so for a game's maps the file's own name has the last word. */
static int use_of(const tb_engine_material *engine, const tb_property *property, tb_use *use) {
    tb_name_words file = tb_words_of_file(property->path);
    tb_use by_file = tb_use_by_words(&file);
    tb_use by_property = use_by_property(property);
    const float sdf_mask_type = 2; /* lilToon's */
    if (strcmp(property->name, "_ShadowStrengthMask") == 0) {
        *use = TB_USE_FACE_MAP;
        return tb_engine_number(engine, "_ShadowMaskType", 0) == sdf_mask_type ? 3 : 0;
    }
    bool file_decides =
        by_file >= TB_USE_LIGHTMAP && by_file < TB_USE_DETAIL && by_property != TB_USE_BASE;
    tb_name_words name = tb_words_of_name(property->name);
    bool is_unplaced_base = by_property == TB_USE_COUNT && by_file == TB_USE_BASE &&
                            !tb_words_have(&name, "outline rim emission detail shade shadow");
    *use = file_decides || is_unplaced_base ? by_file : by_property;
    if (*use == TB_USE_COUNT) {
        return 0;
    }
    return 2 * (*use == by_property) + (*use == by_file);
}

/* Our own shader's names need no guessing. */
static const tb_property *our_property_for(const tb_engine_material *engine, tb_use use) {
    static const char *const names[TB_USE_COUNT] = {[TB_USE_BASE] = "_BaseMap",
                                                    [TB_USE_SHADE] = "_ShadeMap",
                                                    [TB_USE_NORMAL] = "_NormalMap",
                                                    [TB_USE_EMISSION] = "_EmissionMap",
                                                    [TB_USE_MATCAP] = "_MatcapMap",
                                                    [TB_USE_LIGHTMAP] = "_Lightmap",
                                                    [TB_USE_RAMP] = "_Ramp",
                                                    [TB_USE_SPECULAR_RAMP] = "_SpecularRamp",
                                                    [TB_USE_FACE_MAP] = "_FaceMap",
                                                    [TB_USE_FACE_MASK] = "_FaceMask",
                                                    [TB_USE_METAL_MATCAP] = "_MetalMatcap",
                                                    [TB_USE_DETAIL] = "_DetailMap"};
    return names[use] ? tb_property_find(engine, TB_TEXTURE_PROPERTY, names[use]) : NULL;
}

/* Of equals the first is taken, so _BaseMap comes before the _MainTex that it has replaced. */
static const tb_property *property_for(const tb_engine_material *engine, tb_use wanted) {
    if (tb_is_our_material(engine)) {
        return our_property_for(engine, wanted);
    }
    const tb_property *best = NULL;
    int most = 0;
    for (size_t i = 0; i < engine->property_count; i++) {
        const tb_property *property = &engine->properties[i];
        tb_use use = TB_USE_COUNT;
        int sureness = property->type == TB_TEXTURE_PROPERTY ? use_of(engine, property, &use) : 0;
        sureness = sureness > 0 ? 2 * sureness + (property->path != NULL) : 0;
        if (use == wanted && sureness > most) {
            best = property;
            most = sureness;
        }
    }
    return best;
}

const tb_property *tb_engine_base_map(const tb_engine_material *engine) {
    return property_for(engine, TB_USE_BASE);
}

int tb_name_likeness(const char *first, const char *second) {
    const int shared_word = 4; /* is worth so many that only one of them has */
    tb_name_words words[] = {tb_words_of_name(first), tb_words_of_name(second)};
    int shared = tb_words_shared(&words[0], &words[1]);
    return shared_word * shared - (words[0].count + words[1].count - 2 * shared);
}

static bool is_switched_on(const tb_engine_material *engine, tb_use use) {
    if (tb_is_our_material(engine)) {
        return true;
    }
    switch (use) {
    case TB_USE_NORMAL:
        return tb_engine_number(engine, "_UseNormalMap _UseBumpMap _EnableNormalMap", 1) != 0;
    case TB_USE_MATCAP: /* its blend is unknown but for MToon's, and for those that have a switch */
        return tb_engine_is_mtoon(engine) || tb_engine_number(engine, "_MatCap", 0) != 0;
    case TB_USE_EMISSION:
        return tb_engine_is_mtoon(engine) ||
               tb_engine_number(engine, "_UseEmission _EnableEmission", 0) != 0 ||
               strstr(engine->keywords, " _EMISSION");
    case TB_USE_DETAIL:
        return property_for(engine, TB_USE_LIGHTMAP) != NULL;
    case TB_USE_SHADE:
        return tb_engine_number(engine, "_Use_BaseAs1st", 0) == 0;
    default:
        return true;
    }
}

static int face_target_of(const tb_engine_material *engine, const tb_property *map) {
    static const struct {
        const char *property;
        tb_face_target_id target;
    } targets[] = {{"_FaceMapTex", TB_FACE_HOYOTOON},
                   {"_FaceLightMap", TB_FACE_COSINE},
                   {"_ShadowStrengthMask", TB_FACE_LILTOON}};
    for (size_t i = 0; i < TB_COUNT(targets); i++) {
        if (strcmp(map->name, targets[i].property) == 0) {
            return (int)targets[i].target;
        }
    }
    if (tb_is_our_material(engine)) {
        return (int)tb_clamp(tb_engine_number(engine, "_FaceTarget", 0), 0,
                             TB_FACE_TARGET_COUNT - 1);
    }
    bool swapped =
        strcmp(map->name, "_LightMapTex") == 0 && tb_engine_number(engine, "_LightArea", 0) > 0;
    return swapped ? TB_FACE_PRIMOTOON : -1;
}

static void bind_map(tb_binder *self, int material, tb_use use, const tb_property *map) {
    tb_binding *binding = &self->bindings[material];
    const char *file = tb_path_name(binding->engine->path);
    if (!map->path) {
        if (binding->maps[use].picture < 0) {
            binding->maps[use] =
                (tb_bound){-1, tb_binder_text(self, "%s links it as %s", file, map->name),
                           tb_binder_text(self, "with the guid %s", map->guid)};
        }
        return;
    }
    tb_binder_set(self, material, use, tb_binder_picture(self, map->path),
                  tb_binder_text(self, "%s links it as %s", file, map->name));
    if (use == TB_USE_FACE_MAP) {
        binding->face_target = face_target_of(binding->engine, map);
    }
}

/* Unity's v runs up the image, and ours down. Shaders tile all their maps as the base map. */
static void tile_maps(tb_material *surface, tb_vec4 tiling) {
    static const tb_texture_role roles[] = {TB_BASE_MAP, TB_SHADE_MAP, TB_NORMAL_MAP,
                                            TB_EMISSION_MAP};
    const float rows[2][3] = {{tiling.x, 0, tiling.z}, {0, tiling.y, 1 - tiling.y - tiling.w}};
    for (size_t i = 0; i < TB_COUNT(roles); i++) {
        memcpy(surface->textures[roles[i]].transform, rows, sizeof rows);
    }
}

/* A style of our own shader has more maps than there are uses. */
static void add_all_pictures(tb_binder *self, const tb_engine_material *engine) {
    for (size_t i = 0; tb_is_our_material(engine) && i < engine->property_count; i++) {
        if (engine->properties[i].path) {
            tb_binder_picture(self, engine->properties[i].path);
        }
    }
}

void tb_bind_engine_material(tb_binder *self, int material, const tb_engine_material *engine,
                             const char *evidence) {
    tb_binding *binding = &self->bindings[material];
    tb_material *surface = &self->scene->materials[material];
    binding->engine = engine;
    binding->engine_evidence = evidence;
    const tb_property *base_map = tb_engine_base_map(engine);
    tb_binder_set(self, material, TB_USE_NORMAL, -1, NULL);
    tb_binder_set(self, material, TB_USE_EMISSION, -1, NULL);
    surface->emission = (tb_vec3){0};
    /* A material that was never given its texture says nothing of the model's. */
    if (!base_map && binding->maps[TB_USE_BASE].picture >= 0 && engine->built_in_shader != 0) {
        return;
    }
    for (int use = 0; use < TB_USE_COUNT; use++) {
        const tb_property *map = is_switched_on(engine, use) ? property_for(engine, use) : NULL;
        bool repeats_base =
            use == TB_USE_NORMAL && map && base_map && strcmp(map->guid, base_map->guid) == 0;
        if (map && !repeats_base) {
            bind_map(self, material, use, map);
        }
    }
    add_all_pictures(self, engine);
    if (base_map) {
        tile_maps(surface, base_map->value);
    }
    tb_take_engine_values(self, material, base_map);
}
