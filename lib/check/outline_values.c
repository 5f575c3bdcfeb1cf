/* What stored values say by themselves: whether they are directions at all, and whether bent. */
#include "check/outline_meshes.h"
#include "image/color.h"

#define SAMPLES 512 /* corners of a mesh */
#define MOST_PERCENT 80.0
#define OUTWARD 0.3F         /* the least cosine between a direction and its normal */
#define BLENDED_PERCENT 40.0 /* of a texture may be short, between corners that point apart */

typedef enum bend { UNBENT, ENCODED, DECODED, BEND_COUNT } bend;

static tb_vec3 vector_of(tb_vec3 color, bend undone) {
    if (undone != UNBENT) {
        color = tb_min3(tb_max3(color, (tb_vec3){0, 0, 0}), (tb_vec3){1, 1, 1});
        color = undone == ENCODED ? tb_srgb_to_linear3(color) : tb_linear_to_srgb3(color);
    }
    return tb_add_scaled((tb_vec3){-1, -1, -1}, color, 2);
}

/* Whether most of a slot's values are unit vectors that lean along the normal, or with `either_way`
 * along or against it. */
static bool follows_normals(const tb_mesh *mesh, tb_slot slot, tb_outline_space space, bend undone,
                            bool either_way) {
    const tb_attribute *normals = &mesh->attributes[TB_NORMAL];
    if (!mesh->attributes[slot].values || (space == TB_OBJECT_SPACE && !normals->values)) {
        return false;
    }
    size_t tried = 0;
    size_t fitting = 0;
    uint32_t stride = mesh->corner_count / SAMPLES + 1;
    for (const tb_mesh_run *run = mesh->runs; run < mesh->runs + mesh->run_count; run++) {
        uint32_t end = tb_run_has(mesh, run, slot)
                           ? tb_face_start(mesh, run->first_face + run->face_count)
                           : 0;
        for (uint32_t corner = tb_face_start(mesh, run->first_face); corner < end;
             corner += stride) {
            tb_vec3 stored = tb_attribute_vec3(&mesh->attributes[slot], corner);
            tb_vec3 vector = slot == TB_COLOR ? vector_of(stored, undone) : stored;
            tb_vec3 normal =
                space == TB_OBJECT_SPACE ? tb_attribute_vec3(normals, corner) : (tb_vec3){0, 0, 1};
            tried++;
            float lean = tb_dot(vector, normal);
            fitting += is_unit(vector) && (either_way ? fabsf(lean) : lean) > OUTWARD;
        }
    }
    return percent_of(fitting, tried) > MOST_PERCENT;
}

bool tb_outline_guess(const tb_mesh *mesh, tb_outline_encoding *encoding) {
    for (int i = 0; i <= 2 * BEND_COUNT; i++) {
        bool last = i == 2 * BEND_COUNT; /* in tangent space, and inward in many places */

        tb_outline_space space = i % 2 ? TB_OBJECT_SPACE : TB_TANGENT_SPACE;
        if (follows_normals(mesh, TB_COLOR, space, last ? UNBENT : (bend)(i / 2), last)) {
            *encoding = (tb_outline_encoding){TB_STORE_COLOR, space, "rgb"};
            return true;
        }
    }
    /* A true tangent is square to its normal. */
    bool found = follows_normals(mesh, TB_TANGENT, TB_OBJECT_SPACE, UNBENT, false);
    if (found) {
        *encoding = (tb_outline_encoding){TB_STORE_TANGENT, TB_OBJECT_SPACE, "rgb"};
    }
    return found;
}

typedef struct map_reading {
    const tb_image *map;
    tb_channels channels;
    bend undone;
} map_reading;

static uint32_t count_not_unit(const void *context, int y, int first, int end) {
    const map_reading *self = context;
    const int *places = self->channels.places;
    uint32_t count = 0;
    for (int x = first; x < end; x++) {
        tb_vec4 texel = tb_image_texel(self->map, x, y);
        const float values[] = {texel.x, texel.y, texel.z, texel.w};
        tb_vec3 color = {values[places[0]], values[places[1]], values[places[2]]};
        bool empty = color.x + color.y + color.z == 0; /* between the islands */
        count += !empty && !is_unit(vector_of(color, self->undone));
    }
    return count;
}

void tb_check_outline_map(const tb_image *map, const tb_outline_encoding *encoding,
                          tb_findings *findings) {
    map_reading reading = {map, tb_channels_parse(encoding->channels)};
    if (!tb_check_finite(map, TB_CODE_FILE_NON_FINITE, findings) || reading.channels.count < 3) {
        return;
    }
    size_t texels = (size_t)map->width * (size_t)map->height;
    tally wrong = tb_tally_image(map->width, map->height, count_not_unit, &reading);
    double percent = percent_of(tb_tally_count(&wrong), texels);
    if (percent <= BLENDED_PERCENT) {
        return;
    }
    bool bent = false;
    for (reading.undone = ENCODED; !bent && reading.undone < BEND_COUNT; reading.undone++) {
        tally left = tb_tally_image(map->width, map->height, count_not_unit, &reading);
        bent = percent_of(tb_tally_count(&left), texels) < BLENDED_PERCENT / 2;
    }
    tb_findings_add(findings, bent ? TB_CODE_OUTLINE_SRGB : TB_CODE_OUTLINE_NOT_UNIT,
                    tb_tally_place(&wrong), "%.0f%% of its texels hold no unit vector%s", percent,
                    bent ? " because the sRGB curve has bent them" : "");
}
