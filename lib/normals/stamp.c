#include "normals/stamp.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "conventions/shading_normals.h"

#include <string.h>

#define STAMP_KEY TB_NORMALS_KEY ".sum"
#define METHOD 1 /* raise it when the same options come to give other normals */

static uint64_t add_vector(uint64_t hash, tb_vec3 vector) {
    hash = tb_hash_add(hash, (uint64_t)tb_float_bits(vector.x) << 32 | tb_float_bits(vector.y));
    return tb_hash_add(tb_hash_add(hash, tb_float_bits(vector.z)), 0);
}

/* To six decimals, which is what an OBJ keeps. */
static float rounded(float value) {
    const double steps = 1e6;
    return (float)(round(value * steps) + 0.0); /* the sum turns -0 into 0 */
}

uint64_t tb_stamp_source(const tb_scene *scene, const tb_normals_options *options) {
    uint64_t hash = tb_hash_add(METHOD, options->choice);
    hash = add_vector(hash, (tb_vec3){options->face, options->hair, options->cloth});
    hash = add_vector(hash, (tb_vec3){options->neck, options->hair_radius, options->cloth_radius});
    for (const tb_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        uint64_t sum = mesh->shape_count;
        for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
            sum += add_vector(0, tb_corner_position(mesh, corner));
        }
        hash = tb_hash_add(hash, sum);
    }
    return hash;
}

tb_tag tb_stamped(tb_tag tag, uint64_t source, const tb_mesh *mesh) {
    uint64_t sum = 0;
    for (const tb_mesh_run *run = mesh->runs; run < mesh->runs + mesh->run_count; run++) {
        uint32_t end = tb_run_has(mesh, run, TB_NORMAL) ? tb_run_end(mesh, run) : 0;
        for (uint32_t corner = tb_run_start(mesh, run); corner < end; corner++) {
            tb_vec3 normal = tb_attribute_vec3(&mesh->attributes[TB_NORMAL], corner);
            sum +=
                add_vector(0, (tb_vec3){rounded(normal.x), rounded(normal.y), rounded(normal.z)});
        }
    }
    tb_tag_set(&tag, STAMP_KEY, "%08x", (unsigned)(tb_hash_add(source, sum) >> 32));
    return tag;
}

bool tb_normals_are_baked(const tb_scene *scene, const tb_normals_options *options) {
    uint64_t source = 0;
    bool any = false;
    for (const tb_mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        if (!tb_has_toon_normals(mesh)) {
            continue;
        }
        source = any ? source : tb_stamp_source(scene, options);
        any = true;
        const tb_tag *tag = &mesh->attributes[TB_NORMAL].tag;
        if (strcmp(tb_stamped(*tag, source, mesh).text, tag->text) != 0) {
            return false;
        }
    }
    return any;
}
