/* The preview renderer. A stage is a posed model with its textures: make it once, and render it
 * from any camera, under any lights. Angles are degrees, in the space of tb_direction. */
#ifndef TOONBAKE_RENDER_RENDER_H
#define TOONBAKE_RENDER_RENDER_H

#include "render/style.h"

typedef struct tb_stage tb_stage;

/* Turns a node about the world's X, then Y, then Z axis as they lie before posing. */
typedef struct tb_bone_turn {
    const char *name;
    tb_vec3 degrees;
} tb_bone_turn;

typedef struct tb_shape_weight {
    const char *name;
    float weight;
} tb_shape_weight;

typedef struct tb_pose {
    tb_bone_turn *bones;
    size_t bone_count;
    tb_shape_weight *shapes;
    size_t shape_count;
} tb_pose;

typedef struct tb_stage_options {
    tb_pose pose;
    /* Decodes the picture with a number that a style names, for the stage to own. It is called
     * from several threads, each with its own log, once for each way that the picture is used:
     * `map` is one such use. Leaving `image` empty draws the part without it. `name` may be set,
     * for errors about the image to start with. */
    tb_status (*load)(void *context, int picture, int map, tb_image *image, const char **name,
                      tb_log *log);
    void *context;
    const char *name; /* of the model, for errors about it to start with; optional */
    bool shapes_only; /* for passes that show no colour: leave out the maps that only add it */
} tb_stage_options;

/* The stage keeps nothing of its arguments. A pose with an unknown name fails with the nearest. */
tb_status tb_stage_create(const tb_scene *scene, const tb_parts *parts,
                          const tb_stage_options *options, tb_stage **stage, tb_log *log);

/* Safe on NULL. */
void tb_stage_free(tb_stage *stage);
size_t tb_stage_triangle_count(const tb_stage *stage);

typedef struct tb_camera {
    float yaw;
    float pitch;
    tb_vec3 target;
    float distance;    /* from the target */
    float half_height; /* of the view at the target */
    bool ortho;
} tb_camera;

typedef struct tb_framing {
    float yaw;
    float pitch;
    float fov; /* vertical */
    bool ortho;
    float zoom;
    float distance;    /* or 0 to fit */
    int turns;         /* above 1, one camera fits so many even turns of its yaw */
    const bool *focus; /* by part, those to frame; NULL for all */
} tb_framing;

tb_framing tb_framing_defaults(void);

/* A camera that shows the parts and their outlines in a picture of this size. */
tb_camera tb_stage_frame(const tb_stage *stage, const tb_framing *framing, int width, int height);

/* Where a point lies in a square picture from this camera, from 0 to 1 and with y down. */
tb_vec2 tb_stage_locate(const tb_stage *stage, const tb_camera *camera, tb_vec3 point);

typedef enum tb_pass {
    TB_PASS_COLOR,
    TB_PASS_SHADOW,
    TB_PASS_OUTLINE,
    TB_PASS_NORMAL,
    TB_PASS_OUTLINE_NORMAL,
    TB_PASS_CURVATURE,
    TB_PASS_BAND,
    TB_PASS_SPECULAR,
    TB_PASS_RIM,
    TB_PASS_DEPTH,
    TB_PASS_UV,
    TB_PASS_VERTEX_COLOR,
    TB_PASS_BLOOM
} tb_pass;

typedef enum tb_edge_filter { TB_NO_EDGES, TB_SOBEL, TB_LAPLACE } tb_edge_filter;

const char *tb_pass_name(int pass); /* NULL past the last */
const char *tb_edge_filter_name(int filter);

/* Whether a pass shows light, and not data. Only those look at colour textures. */
bool tb_pass_is_light(tb_pass pass);

/* Whether a pass changes with the lights. */
bool tb_pass_takes_light(tb_pass pass);

typedef struct tb_light {
    tb_vec2 direction; /* azimuth and elevation */
    tb_vec3 color;
    float weight;
} tb_light;

typedef struct tb_render_options {
    int width;
    int height;
    tb_depth depth; /* colour is sRGB in codes and linear in floats; a data pass is as it is */
    bool aliased;   /* one sample at each pixel's centre, instead of four */
    tb_pass pass;
    tb_camera camera;
    tb_light key; /* the picture is the weighted mean of all lights; only this one casts shadows */
    const tb_light *lights;
    size_t light_count;
    tb_vec3 ambient;
    tb_vec4 background;
    bool cast_shadows;
    float bloom_radius; /* a share of the height */
    tb_edge_filter edges;
    tb_vec3 edge_color;
    float edge_depth;  /* the step in metres, and */
    float edge_normal; /* the angle, that make a line */
} tb_render_options;

/* All but the camera. */
tb_render_options tb_render_defaults(void);

/* One RGBA picture. Several threads may render one stage at once. */
tb_status tb_render(const tb_stage *stage, const tb_render_options *options, tb_image *frame,
                    tb_log *log);

/* A picture for each direction of the key light, each the same as tb_render's, for a fraction of
 * its cost. On failure all frames are empty. */
tb_status tb_render_sweep(const tb_stage *stage, const tb_render_options *options,
                          const tb_vec2 *directions, size_t count, tb_image *frames, tb_log *log);

#endif
