#include "jobs/export/look_view.h"

#include "render/view.h"

/* Of the depth at which the figure starts. The nearer this plane, the coarser an engine's depths.
 */
#define NEAR_SHARE 0.5F

look_camera look_find_camera(const exporter *from) {
    const tb_render_options *render = &from->shown.render;
    const tb_camera *camera = &render->camera;
    projection lens = tb_camera_project(from->shown.stage, camera, render->width, render->height);
    return (look_camera){{lens.right, lens.up, tb_scale(lens.forward, -1), lens.eye},
                         camera->ortho,
                         2 * tb_degrees(atanf(camera->half_height / camera->distance)),
                         2 * camera->half_height,
                         tb_max(NEAR_SHARE * lens.nearest, lens.port.near_depth),
                         lens.port.far_depth,
                         lens.farthest};
}

look_sun look_find_sun(const exporter *from, size_t number) {
    const tb_render_options *render = &from->shown.render;
    const tb_light *light = number == 0 ? &render->key : &render->lights[number - 1];
    float total = render->key.weight;
    for (size_t i = 0; i < render->light_count; i++) {
        total += render->lights[i].weight;
    }
    tb_vec3 back = tb_direction(light->direction.x, light->direction.y);
    tb_vec3 right = tb_direction(light->direction.x + 90, 0);
    return (look_sun){{right, tb_cross(back, right), back},
                      light->color,
                      total > 0 ? light->weight / total : 0,
                      number == 0 && render->cast_shadows};
}
