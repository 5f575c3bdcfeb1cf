#include "mesh/scene.h"

#include <stdlib.h>

tb_scene tb_scene_defaults(void) {
    return (tb_scene){.root = tb_affine_identity(), .head = -1, .neck = -1, .eyes = {-1, -1}};
}

tb_node tb_node_defaults(void) {
    tb_affine identity = tb_affine_identity();
    return (tb_node){.name = "",
                     .parent = -1,
                     .local = identity,
                     .world = identity,
                     .geometry = identity,
                     .mesh = -1,
                     .skin = -1};
}

tb_material tb_material_defaults(void) {
    tb_material material = {.name = "",
                            .base_color = {1, 1, 1, 1},
                            .roughness = 1,
                            .alpha_cutoff = 0.5F,
                            .shade_shift_scale = 1,
                            .toony = 0.9F,
                            .matcap_color = {1, 1, 1},
                            .rim_power = 5};
    for (int role = 0; role < TB_TEXTURE_ROLE_COUNT; role++) {
        material.textures[role] = (tb_texture){.picture = -1, .transform = {{1, 0, 0}, {0, 1, 0}}};
    }
    return material;
}

void tb_influence_add(tb_influence *influence, uint16_t joint, float weight) {
    int weakest = 0;
    for (int k = 1; k < TB_INFLUENCES; k++) {
        weakest = influence->weights[k] < influence->weights[weakest] ? k : weakest;
    }
    if (weight > influence->weights[weakest] && weight < INFINITY) {
        influence->joints[weakest] = joint;
        influence->weights[weakest] = weight;
    }
}

void tb_influence_normalize(tb_influence *influence) {
    float sum = 0;
    for (int k = 0; k < TB_INFLUENCES; k++) {
        sum += influence->weights[k];
    }
    for (int k = 0; k < TB_INFLUENCES && sum > 0; k++) {
        influence->weights[k] /= sum;
    }
}

bool tb_all_finite(const float *values, size_t count) {
    int others = 0;
#pragma omp simd reduction(| : others)
    for (size_t i = 0; i < count; i++) {
        others |= !(fabsf(values[i]) < INFINITY);
    }
    return others == 0;
}

enum { UNSEEN, CLIMBED, PLACED };

/* Climbs to a placed ancestor and places the nodes on the way down, so that a long chain of bones
 * needs no recursion. */
static bool place_node(tb_scene *scene, int start, uint8_t *states, int *chain) {
    size_t length = 0;
    int at = start;
    for (; at >= 0 && states[at] == UNSEEN; at = scene->nodes[at].parent) {
        states[at] = CLIMBED;
        chain[length++] = at;
    }
    if (at >= 0 && states[at] == CLIMBED) {
        return false;
    }
    while (length-- > 0) {
        tb_node *node = &scene->nodes[chain[length]];
        tb_affine outer = node->parent < 0 ? scene->root : scene->nodes[node->parent].world;
        node->world = tb_affine_multiply(outer, node->local);
        states[chain[length]] = PLACED;
    }
    return true;
}

tb_status tb_scene_update(tb_scene *scene, tb_log *log) {
    uint8_t *states = tb_alloc_zeroed(scene->node_count, 1);
    int *chain = tb_alloc(scene->node_count, sizeof *chain);
    tb_status status = states && chain ? TB_OK : tb_out_of_memory(log);
    for (uint32_t i = 0; status == TB_OK && i < scene->node_count; i++) {
        if (!place_node(scene, (int)i, states, chain)) {
            status = tb_fail(log, TB_BAD_INPUT,
                             "the parents of node '%s' form a loop; export the model again",
                             scene->nodes[i].name);
        }
    }
    free(states);
    free(chain);
    return status;
}
