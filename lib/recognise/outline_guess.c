/* Directions are unit vectors that mostly lean along the normal, which paint is not. */
#include "recognise/outline_guess.h"

#include "image/color.h"

#define SAMPLES 512    /* corners of a mesh */
#define MOST_SHARE 0.8 /* of them must fit */
#define OUTWARD 0.3F   /* the least cosine between a direction and its normal */

/* One way in which an attribute might hold directions. */
typedef struct reading {
    tb_slot slot;
    tb_outline_space space;
    tb_bend undone;
    bool either_way; /* vectors against the normal fit too */
} reading;

tb_vec3 tb_unbent_vector(tb_vec3 color, tb_bend undone) {
    if (undone != TB_UNBENT) {
        color = tb_min3(tb_max3(color, (tb_vec3){0, 0, 0}), (tb_vec3){1, 1, 1});
        color = undone == TB_SRGB_ENCODED ? tb_srgb_to_linear3(color) : tb_linear_to_srgb3(color);
    }
    return tb_add_scaled((tb_vec3){-1, -1, -1}, color, 2);
}

static bool follows_normals(const tb_mesh *mesh, reading how) {
    const tb_attribute *normals = &mesh->attributes[TB_NORMAL];
    bool in_object_space = how.space == TB_OBJECT_SPACE;
    if (in_object_space && !normals->values) {
        return false;
    }
    size_t tried = 0;
    size_t fitting = 0;
    uint32_t stride = mesh->corner_count / SAMPLES + 1;
    for (const tb_mesh_run *run = mesh->runs; run < mesh->runs + mesh->run_count; run++) {
        uint32_t end = tb_run_has(mesh, run, how.slot) ? tb_run_end(mesh, run) : 0;
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner += stride) {
            tb_vec3 stored = tb_attribute_vec3(&mesh->attributes[how.slot], corner);
            tb_vec3 vector = how.slot == TB_COLOR ? tb_unbent_vector(stored, how.undone) : stored;
            tb_vec3 normal =
                in_object_space ? tb_attribute_vec3(normals, corner) : (tb_vec3){0, 0, 1};
            float lean = tb_dot(vector, normal);
            tried++;
            fitting += tb_is_about_unit(vector) && (how.either_way ? fabsf(lean) : lean) > OUTWARD;
        }
    }
    return (double)fitting > MOST_SHARE * (double)tried;
}

bool tb_tangents_hold_directions(const tb_mesh *mesh) {
    return follows_normals(mesh, (reading){TB_TANGENT, TB_OBJECT_SPACE});
}

bool tb_recognise_outline(const tb_mesh *mesh, tb_outline_encoding *encoding) {
    /* The likeliest first. The last is a bake that points inward in many places. */
    static const reading readings[] = {
        {TB_COLOR, TB_TANGENT_SPACE, TB_UNBENT},       {TB_COLOR, TB_OBJECT_SPACE, TB_UNBENT},
        {TB_COLOR, TB_TANGENT_SPACE, TB_SRGB_ENCODED}, {TB_COLOR, TB_OBJECT_SPACE, TB_SRGB_ENCODED},
        {TB_COLOR, TB_TANGENT_SPACE, TB_SRGB_DECODED}, {TB_COLOR, TB_OBJECT_SPACE, TB_SRGB_DECODED},
        {TB_COLOR, TB_TANGENT_SPACE, TB_UNBENT, true},
    };
    for (size_t i = 0; i < TB_COUNT(readings); i++) {
        if (follows_normals(mesh, readings[i])) {
            *encoding = (tb_outline_encoding){TB_STORE_COLOR, readings[i].space, "rgb"};
            return true;
        }
    }
    bool found = tb_tangents_hold_directions(mesh);
    if (found) {
        *encoding = (tb_outline_encoding){TB_STORE_TANGENT, TB_OBJECT_SPACE, "rgb"};
    }
    return found;
}
