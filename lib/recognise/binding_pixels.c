/* What names and slots leave open. Shaders disagree on which slot takes a face's threshold map, and
 * an FBX rarely says whether a texture's alpha is opacity. */
#include "recognise/binding.h"

#define SAMPLES_PER_RUN 512

static tb_status holds_face_map(const tb_binder *self, int picture, tb_picture_source source,
                                bool *holds, tb_log *log) {
    const tb_image *image = NULL;
    TB_TRY(source.read(source.context, &picture, 1, &image, log));
    *holds = image &&
             tb_recognise_texture(image, self->scene->pictures[picture].name, TB_TEXTURE_LIGHTMAP)
                     .kind == TB_TEXTURE_FACE;
    return TB_OK;
}

static tb_status sort_face_maps(tb_binder *self, int material, tb_picture_source source,
                                tb_log *log) {
    static const tb_use others[] = {TB_USE_LIGHTMAP, TB_USE_FACE_MASK};
    tb_bound *maps = self->bindings[material].maps;
    for (size_t i = 0; i < TB_COUNT(others) && maps[TB_USE_FACE_MAP].picture < 0; i++) {
        tb_bound other = maps[others[i]];
        bool holds = false;
        /* A lightmap beside a shade map is an ILM, and decoding it would be wasted. */
        if (other.picture >= 0 && maps[TB_USE_SHADE].picture < 0) {
            TB_TRY(holds_face_map(self, other.picture, source, &holds, log));
        }
        if (holds) {
            maps[TB_USE_FACE_MAP] = other;
            maps[TB_USE_FACE_MAP].evidence =
                tb_binder_text(self, "%s; its pixels are a face map's", other.evidence);
            tb_binder_set(self, material, others[i], -1, NULL);
        }
    }
    return TB_OK;
}

/* The alpha under a material's polygons, and what those are. */
typedef struct coverage {
    int samples;
    int clear;
    int solid;
    float most;
    float card_area; /* of lashes, irises, blushes and other cards laid over the face */
    float area;
} coverage;

static float alpha_at(const tb_image *image, const tb_texture *texture, tb_vec2 uv) {
    tb_vec2 at = tb_texture_place(texture, uv);
    return isfinite(at.x + at.y)
               ? tb_image_sample(image, at.x - floorf(at.x), at.y - floorf(at.y)).w
               : 1;
}

/* Samples lie near one corner after another, since a card is often clear only at its rim. */
static void sample_run(const tb_scene *scene, const tb_anatomy_part *part, const tb_image *image,
                       coverage *seen) {
    const float clear = 0.05F;
    const tb_mesh *mesh = &scene->meshes[scene->nodes[part->node].mesh];
    const tb_mesh_run *run = &mesh->runs[part->run];
    const tb_texture *texture = &scene->materials[part->material].textures[TB_BASE_MAP];
    if (run->face_count == 0 || !tb_run_has(mesh, run, TB_UV0 + texture->uv_set)) {
        return;
    }
    for (uint32_t i = 0; i < SAMPLES_PER_RUN; i++) {
        uint32_t face =
            run->first_face + (uint32_t)((uint64_t)i * run->face_count / SAMPLES_PER_RUN);
        tb_vec2 uv = {0};
        for (uint32_t k = 0; k < 3; k++) {
            tb_vec2 corner =
                tb_corner_uv(scene, mesh, texture->uv_set, tb_face_start(mesh, face) + k);
            float lean = (float)(i % 5) / 8;
            float weight = (1 - lean) / 3 + (k == i % 3 ? lean : 0);
            uv = (tb_vec2){uv.x + weight * corner.x, uv.y + weight * corner.y};
        }
        float alpha = alpha_at(image, texture, uv);
        seen->samples++;
        seen->clear += alpha < clear;
        seen->solid += alpha > 1 - clear;
        seen->most = tb_max(seen->most, alpha);
    }
}

static coverage measure(const tb_scene *scene, const tb_anatomy *anatomy, int material,
                        const tb_image *image) {
    const unsigned cards = tb_role_features(TB_ROLE_EYES) | 1U << TB_FEATURE_OVERLAY;
    coverage seen = {0};
    for (size_t i = 0; i < anatomy->part_count; i++) {
        const tb_anatomy_part *part = &anatomy->parts[i];
        if (part->material != material || part->hidden) {
            continue;
        }
        for (int feature = 0; feature < TB_FEATURE_COUNT; feature++) {
            seen.area += part->areas[feature];
            seen.card_area += cards >> feature & 1 ? part->areas[feature] : 0;
        }
        if (image) {
            sample_run(scene, part, image, &seen);
        }
    }
    return seen;
}

static bool is_card(const coverage *seen) {
    return seen->card_area > seen->area / 2;
}

static void settle_alpha(tb_binder *self, int material, coverage seen) {
    const float faintest = 0.1F; /* a blush may be no stronger than this */
    tb_material *surface = &self->scene->materials[material];
    bool has_holes = seen.clear > seen.samples / 100;
    bool two_levels = seen.clear + seen.solid > seen.samples * 4 / 5;
    if (is_card(&seen) && has_holes && seen.most > faintest) {
        surface->alpha_mode = TB_BLEND;
        self->bindings[material].alpha_evidence =
            "it lies on the face, and its texture is clear in parts";
    } else if (has_holes && two_levels && seen.solid > seen.samples / 4) {
        surface->alpha_mode = TB_CUTOUT;
        self->bindings[material].alpha_evidence =
            "its texture is clear in parts, and solid elsewhere";
    }
}

/* A cut-out sorts better in an engine, but would drop a blush or a veil, or make it solid. */
static void blend_if_soft(tb_binder *self, int material, coverage seen) {
    int soft = seen.samples - seen.clear - seen.solid;
    if (soft > seen.solid) {
        self->scene->materials[material].alpha_mode = TB_BLEND;
        self->bindings[material].alpha_evidence = "most of what its texture shows is see-through";
    }
}

static tb_status settle_alphas(tb_binder *self, const tb_anatomy *anatomy, tb_alpha_rule rule,
                               tb_picture_source source, tb_log *log) {
    bool is_opacity = rule == TB_ALPHA_IS_OPACITY;
    const tb_scene *scene = self->scene;
    int *pictures = TB_NEW(self->arena, int, scene->material_count);
    const tb_image **images = TB_NEW(self->arena, const tb_image *, scene->material_count);
    if (!pictures || !images) {
        return tb_out_of_memory(log);
    }
    for (uint32_t i = 0; i < scene->material_count; i++) {
        const tb_binding *binding = &self->bindings[i];
        if (binding->maps[TB_USE_LIGHTMAP].picture >= 0 ||
            binding->maps[TB_USE_FACE_MAP].picture >= 0) {
            return TB_OK; /* such games keep emission and masks in alpha */
        }
        coverage seen = measure(scene, anatomy, (int)i, NULL);
        bool open = scene->materials[i].alpha_mode == (is_opacity ? TB_CUTOUT : TB_OPAQUE) &&
                    !binding->alpha_is_stated;
        pictures[i] = open && seen.area > 0 ? binding->maps[TB_USE_BASE].picture : -1;
    }
    TB_TRY(source.read(source.context, pictures, scene->material_count, images, log));
    for (uint32_t i = 0; i < scene->material_count; i++) {
        if (images[i] && tb_image_has_alpha(images[i])) {
            coverage seen = measure(scene, anatomy, (int)i, images[i]);
            (is_opacity ? blend_if_soft : settle_alpha)(self, (int)i, seen);
        }
    }
    return TB_OK;
}

tb_status tb_bind_by_pixels(tb_binder *self, const tb_anatomy *anatomy, tb_alpha_rule rule,
                            tb_picture_source source, tb_log *log) {
    for (uint32_t i = 0; i < self->scene->material_count; i++) {
        if (tb_material_holds_face(anatomy, (int)i)) {
            TB_TRY(sort_face_maps(self, (int)i, source, log));
        }
    }
    return rule == TB_ALPHA_STATED ? TB_OK : settle_alphas(self, anatomy, rule, source, log);
}
