/* The preview's camera and lights, as an engine takes them. */
#ifndef TOONBAKE_JOBS_EXPORT_LOOK_VIEW_H
#define TOONBAKE_JOBS_EXPORT_LOOK_VIEW_H

#include "jobs/export/export.h"

typedef struct look_camera {
    tb_affine place; /* it looks down -Z */
    bool ortho;
    float fov;    /* vertical, in degrees */
    float height; /* of an orthographic view */
    float near_depth;
    float far_depth;
    float figure_to; /* the depth at which the figure ends */
} look_camera;

look_camera look_find_camera(const exporter *from);

typedef struct look_sun {
    tb_affine place; /* it shines down -Z */
    tb_vec3 color;
    float energy; /* its share of all the lights' weight */
    bool casts_shadows;
} look_sun;

/* The key light is number 0. There are `render.light_count` more. */
look_sun look_find_sun(const exporter *from, size_t number);

#endif
