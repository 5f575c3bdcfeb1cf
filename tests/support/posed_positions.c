/* Prints a line for each node of a model that has a mesh: its number, then where the library puts
 * each corner in the world. */
#include "mesh/surface.h"
#include "model_program.h"

#include <stdio.h>

static tb_status print_nodes(tb_model *model, int count, char **words, tb_log *log) {
    (void)count;
    (void)words;
    const tb_scene *scene = &model->scene;
    for (uint32_t i = 0; i < scene->node_count; i++) {
        const tb_node *node = &scene->nodes[i];
        if (node->mesh < 0) {
            continue;
        }
        const tb_mesh *mesh = &scene->meshes[node->mesh];
        tb_posed_mesh posed;
        TB_TRY(tb_node_pose(scene, node, &model->arena, &posed, log));
        printf("%u", i);
        for (uint32_t corner = 0; corner < mesh->corner_count; corner++) {
            tb_vec3 position = posed.positions[mesh->corner_vertices[corner]];
            printf(" %.9g %.9g %.9g", position.x, position.y, position.z);
        }
        putchar('\n');
    }
    return TB_OK;
}

int main(int count, char **words) {
    return run_on_model(count, words, 2, print_nodes);
}
