/* The colours of a figure's triangles. */
#include "recognise/figure.h"

tb_status tb_figure_read_colors(figure *self, triangle_list triangles) {
    uint32_t count = self->scene->material_count;
    bool *wanted = TB_NEW(&self->scratch, bool, count + 1);
    const tb_image **images = TB_NEW(&self->scratch, const tb_image *, count + 1);
    if (!wanted || !images) {
        return tb_out_of_memory(self->log);
    }
    bool any = false;
    for (uint32_t i = 0; i < triangles.count; i++) {
        uint32_t look = part_of(self, triangles.items[i])->look;
        if (look < count && !self->asked[look]) {
            any = wanted[look] = self->asked[look] = true;
        }
    }
    const tb_anatomy_options *options = self->options;
    if (any && options->read_base_maps) {
        TB_TRY(options->read_base_maps(options->context, wanted, images, self->log));
    }
    for (uint32_t i = 0; i < count; i++) {
        self->base_maps[i] = wanted[i] ? images[i] : self->base_maps[i];
    }
    return TB_OK;
}

static bool part_has(const figure *self, uint32_t part, int slot) {
    const tb_mesh *mesh = self->parts[part].mesh;
    return tb_run_has(mesh, &mesh->runs[self->anatomy->parts[part].run], slot);
}

static const tb_image *usable_map(const figure *self, uint32_t part) {
    int set = self->parts[part].material->textures[TB_BASE_MAP].uv_set;
    bool has_uvs = set >= 0 && set < TB_MAX_UV_SETS && part_has(self, part, TB_UV0 + set);
    return has_uvs ? self->base_maps[self->parts[part].look] : NULL;
}

static bool has_paint(const figure *self, uint32_t part) {
    return self->parts[part].is_painted && part_has(self, part, TB_COLOR);
}

bool tb_figure_has_color(const figure *self, uint32_t part) {
    const tb_material *material = self->parts[part].material;
    if (usable_map(self, part)) {
        return true;
    }
    tb_vec4 color = material->base_color;
    bool grey = color.x == color.y && color.y == color.z;
    return material->textures[TB_BASE_MAP].picture < 0 && (!grey || has_paint(self, part));
}

static tb_vec4 texel_at(const figure *self, const figure_triangle *triangle, const tb_image *map,
                        const float weights[3]) {
    const figure_part *part = &self->parts[triangle->part];
    const tb_texture *how = &part->material->textures[TB_BASE_MAP];
    tb_vec2 uv = {0, 0};
    for (int k = 0; k < 3; k++) {
        tb_vec2 corner = tb_corner_uv(self->scene, part->mesh, how->uv_set, triangle->corners[k]);
        uv = (tb_vec2){uv.x + weights[k] * corner.x, uv.y + weights[k] * corner.y};
    }
    tb_vec2 place = tb_texture_place(how, uv);
    return tb_image_texel(map, tb_wrapped_texel(place.x, how->wrap_u, map->width),
                          tb_wrapped_texel(place.y, how->wrap_v, map->height));
}

/* A square root is near enough to the sRGB curve for telling colours apart. Vertex colours count
 * only without a base map, since toon models keep shading controls in them. */
tb_vec4 tb_figure_color(const figure *self, uint32_t triangle, tb_vec3 weights) {
    const figure_triangle *own = &self->triangles[triangle];
    const figure_part *part = &self->parts[own->part];
    const float by_corner[3] = {weights.x, weights.y, weights.z};
    const tb_image *map = usable_map(self, own->part);
    tb_vec4 texel = map ? texel_at(self, own, map, by_corner) : (tb_vec4){1, 1, 1, 1};
    tb_vec3 tint = tb_xyz(part->material->base_color);
    if (!map && has_paint(self, own->part)) {
        tb_vec3 painted = {0, 0, 0};
        for (int k = 0; k < 3; k++) {
            tb_vec3 corner = tb_attribute_vec3(&part->mesh->attributes[TB_COLOR], own->corners[k]);
            painted = tb_add_scaled(painted, corner, by_corner[k]);
        }
        tint = tb_mul(tint, painted);
    }
    float alpha = texel.w * part->material->base_color.w;
    return (tb_vec4){tb_saturate(texel.x) * sqrtf(tb_saturate(tint.x)),
                     tb_saturate(texel.y) * sqrtf(tb_saturate(tint.y)),
                     tb_saturate(texel.z) * sqrtf(tb_saturate(tint.z)),
                     part->material->alpha_mode == TB_OPAQUE ? 1 : tb_saturate(alpha)};
}

tb_vec4 tb_figure_mean_color(const figure *self, uint32_t triangle) {
    static const tb_vec3 places[] = {{0.6F, 0.2F, 0.2F}, {0.2F, 0.6F, 0.2F}, {0.2F, 0.2F, 0.6F}};
    tb_vec4 mean = {0, 0, 0, 0};
    for (size_t i = 0; i < TB_COUNT(places); i++) {
        tb_vec4 color = tb_figure_color(self, triangle, places[i]);
        mean = (tb_vec4){mean.x + color.x / 3, mean.y + color.y / 3, mean.z + color.z / 3,
                         mean.w + color.w / 3};
    }
    return mean;
}

/* Painted shading changes brightness more than hue, so brightness counts for less. */
float tb_color_gap(tb_vec3 a, tb_vec3 b) {
    const float hue_weight = 2;
    tb_vec3 change = tb_sub(a, b);
    float brightness = (change.x + change.y + change.z) / 3;
    float hue =
        hue_weight * tb_length(tb_sub(change, (tb_vec3){brightness, brightness, brightness}));
    return sqrtf(brightness * brightness + hue * hue);
}

float tb_commonest_color(const tb_vec3 *samples, int count, tb_vec3 *color) {
    const float alike = 0.08F;
    int most = 0;
    for (int i = 0; i < count; i++) {
        int likes = 0;
        tb_vec3 sum = {0, 0, 0};
        for (int k = 0; k < count; k++) {
            bool is_like = tb_color_gap(samples[i], samples[k]) < alike;
            likes += is_like;
            sum = is_like ? tb_add(sum, samples[k]) : sum;
        }
        *color = likes > most ? tb_scale(sum, 1 / (float)likes) : *color;
        most = tb_max_int(likes, most);
    }
    return count > 0 ? (float)most / (float)count : 0;
}
