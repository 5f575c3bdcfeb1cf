/* Cameras that fit what is drawn. Each vertex needs the camera's four sides to pass outside it, so
 * one pass over the vertices gives the tightest place for each side, and those give the camera. */
#include "render/view.h"

#define MARGIN 0.03F          /* of the picture, on each side */
#define NEAR_SHARE 0.01F      /* the near plane's share of the distance to the target */
#define LEAST_FREE_SHARE 0.2F /* of the picture, left for the model however wide its outline */
#define CLEARANCE 4           /* radii from the stage's centre, within which all hulls lie too */
#define SMALLEST_SIZE 1e-9F   /* metres, so that a single point can be framed */

/* Along right, up and back, the least and the greatest of place ± back × slope. For a camera that
 * opens by `slope`, those are where its sides must pass the plane through the stage's centre. */
typedef struct extent {
    tb_vec3 low;
    tb_vec3 high;
} extent;

tb_framing tb_framing_defaults(void) {
    return (tb_framing){.fov = 20, .zoom = 1};
}

static void set_axes(float yaw, float pitch, projection *lens) {
    tb_vec3 back = tb_direction(yaw, pitch);
    lens->forward = tb_scale(back, -1);
    lens->right = tb_direction(yaw + 90, 0);
    lens->up = tb_cross(back, lens->right);
}

TB_KERNEL static void widen(projection axes, tb_vec2 slope, const tb_vec3 *positions, size_t count,
                            extent *bounds) {
    tb_vec3 low = bounds->low;
    tb_vec3 high = bounds->high;
    for (size_t i = 0; i < count; i++) {
        tb_vec3 offset = tb_sub(positions[i], axes.eye);
        tb_vec3 place = {tb_dot(offset, axes.right), tb_dot(offset, axes.up),
                         -tb_dot(offset, axes.forward)};
        tb_vec3 spread = {place.z * slope.x, place.z * slope.y, 0};
        low = tb_min3(tb_sub(place, spread), low);
        high = tb_max3(tb_add(place, spread), high);
    }
    *bounds = (extent){low, high};
}

static extent measure(const tb_stage *stage, const bool *focus, const projection *axes,
                      tb_vec2 slope) {
    extent bounds = {grey(INFINITY), grey(-INFINITY)};
    for (size_t i = 0; i < stage->part_count; i++) {
        if (!focus || focus[i]) {
            widen(*axes, slope, stage->parts[i].positions, stage->parts[i].vertex_count, &bounds);
        }
    }
    return bounds.low.x <= bounds.high.x ? bounds : (extent){0};
}

/* The share of a side that is left for the model. */
static float free_share(const tb_stage *stage, int side, int height) {
    float widest = 0;
    for (size_t i = 0; i < stage->part_count; i++) {
        const tb_line_style *lines = &stage->parts[i].style.lines;
        float unit_pixels = lines->units == TB_PIXEL_UNITS ? 1 : (float)height;
        unit_pixels /= lines->units == TB_WORLD_UNITS ? stage->radius : 1;
        if (stage->parts[i].triangle_count > 0 && lines->outline == TB_HULL) {
            widest = tb_max(lines->width * unit_pixels, widest);
        }
    }
    return tb_max(1 - 2 * MARGIN - 2 * widest / (float)side, LEAST_FREE_SHARE);
}

static tb_vec3 middle_of(const projection *axes, const extent *bounds) {
    tb_vec3 middle = tb_mix3(bounds->low, bounds->high, 0.5F);
    tb_affine frame = {axes->right, axes->up, tb_scale(axes->forward, -1), axes->eye};
    return tb_transform_point(&frame, middle);
}

tb_camera tb_stage_frame(const tb_stage *stage, const tb_framing *framing, int width, int height) {
    bool turning = framing->turns > 1;
    projection axes = {.eye = stage->centre};
    set_axes(framing->yaw, turning ? 0 : framing->pitch, &axes);
    extent box = measure(stage, framing->focus, &axes, (tb_vec2){0, 0});
    axes.eye = middle_of(&axes, &box);

    float opening = tanf(tb_radians(framing->fov) / 2);
    tb_vec2 room = {free_share(stage, width, height) * (float)width / (float)height,
                    free_share(stage, height, height)};
    float spread = framing->ortho ? 0 : opening;
    tb_camera camera = {framing->yaw, framing->pitch, axes.eye, .ortho = framing->ortho};
    float half_height = SMALLEST_SIZE;
    for (int turn = 0; turn < tb_max_int(framing->turns, 1); turn++) {
        float angle = turning ? 360 * (float)turn / (float)framing->turns : 0;
        set_axes(framing->yaw + angle, framing->pitch, &axes);
        box = measure(stage, framing->focus, &axes, (tb_vec2){room.x * spread, room.y * spread});
        tb_vec3 half = turning ? tb_max3(box.high, tb_scale(box.low, -1))
                               : tb_scale(tb_sub(box.high, box.low), 0.5F);
        half_height = tb_max(tb_max(half.x / room.x, half.y / room.y), half_height);
        half_height = tb_max(box.high.z * spread * (1 + 2 * NEAR_SHARE), half_height);
        camera.target = turning ? camera.target : middle_of(&axes, &box);
    }
    camera.distance = framing->distance > 0 ? framing->distance : half_height / opening;
    camera.half_height = (framing->ortho ? half_height : camera.distance * opening) / framing->zoom;
    return camera;
}

projection tb_camera_project(const tb_stage *stage, const tb_camera *camera, int width,
                             int height) {
    projection lens = {.port = {width, height, .ortho = camera->ortho}};
    set_axes(camera->yaw, camera->pitch, &lens);
    float radius = stage->radius;
    float to_centre = tb_dot(tb_sub(stage->centre, camera->target), lens.forward);
    /* With no perspective the eye may stand anywhere, so it stands clear of everything. */
    float distance = camera->ortho ? CLEARANCE * radius - to_centre : camera->distance;
    lens.eye = tb_add_scaled(camera->target, lens.forward, -distance);
    lens.focal = (float)height / 2 / camera->half_height * (camera->ortho ? 1 : distance);
    lens.port.near_depth = camera->ortho ? 0 : distance * NEAR_SHARE;
    lens.port.far_depth = distance + to_centre + CLEARANCE * radius;
    lens.nearest = tb_max(distance + to_centre - radius, lens.port.near_depth);
    lens.farthest = tb_max(distance + to_centre + radius, lens.nearest + SMALLEST_SIZE);
    return lens;
}

tb_vec2 tb_stage_locate(const tb_stage *stage, const tb_camera *camera, tb_vec3 point) {
    projection lens = tb_camera_project(stage, camera, 1, 1);
    clip_point at = project(&lens, point);
    return (tb_vec2){at.x / at.w + 0.5F, at.y / at.w + 0.5F};
}
