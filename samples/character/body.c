/* The neck and shoulders, in a sailor's blouse with a ribbon and a brooch. */
#include "character/sculpt.h"

#define HEM (-3.15F)

/* Each section, from inside the head down: half its width, its height, and half its depth. */
static const curve trunk = {10,
                            {{0.27F, SKIN_TOP, 0.28F},
                             {0.25F, -1.05F, 0.26F},
                             {0.27F, -1.35F, 0.27F},
                             {0.45F, -1.52F, 0.34F},
                             {0.85F, -1.66F, 0.43F},
                             {1.08F, -1.85F, 0.52F},
                             {1.06F, -2.2F, 0.64F},
                             {1.0F, -2.55F, 0.74F},
                             {0.94F, -2.85F, 0.72F},
                             {0.88F, HEM, 0.62F}}};

/* The collar's edges from the front to the back, as an azimuth and a place along the trunk. */
static const curve neckline = {
    6, {{0, 0.645F}, {8, 0.55F}, {18, 0.44F}, {52, 0.32F}, {112, 0.27F}, {180, 0.27F}}};
static const curve collar_hem = {
    7,
    {{0, 0.71F}, {24, 0.65F}, {50, 0.565F}, {84, 0.48F}, {118, 0.58F}, {140, 0.7F}, {180, 0.72F}}};

static sculpt_vertex on_trunk(float degrees, float place, float lift) {
    tb_vec3 section = curve_at(&trunk, place, false);
    tb_vec3 ring = sculpt_ring(degrees, 2 + 0.4F * tb_smoothstep(0.2F, 0.6F, place));
    float upward = tb_smoothstep(-2.1F, -1.6F, section.y);
    tb_vec3 point = {ring.x * section.x, section.y, ring.z * section.z - 0.05F};
    point = tb_add_scaled(point, (tb_vec3){ring.x, upward, ring.z}, lift);
    float turn = tb_smoothstep(-1.55F, -1.25F, section.y) + tb_smoothstep(-1.2F, -0.9F, section.y);
    return (sculpt_vertex){.position = point, .turn = turn};
}

static sculpt_vertex skin_at(const void *shape, float s, float t) {
    (void)shape;
    tb_vec3 edge = curve_at(&neckline, s, false);
    sculpt_vertex vertex = on_trunk(edge.x, t * edge.y, 0);
    float height = (SKIN_TOP - vertex.position.y) / (SKIN_TOP - SKIN_BOTTOM);
    vertex.uv = area_at(SKIN_AREA, edge.x / 180, height);
    return vertex;
}

static sculpt_vertex shirt_at(const void *shape, float s, float t) {
    (void)shape;
    tb_vec3 edge = curve_at(&neckline, s, false);
    float place = tb_mix(edge.y, 1, t);
    sculpt_vertex vertex = on_trunk(edge.x, place, 0);
    vertex.uv = area_at(SHIRT_AREA, edge.x / 180, place);
    return vertex;
}

static sculpt_vertex hem_at(const void *shape, float s, float t) {
    sculpt_vertex vertex = shirt_at(shape, s, 1);
    vertex.position = tb_mix3(vertex.position, (tb_vec3){0, HEM, 0}, t);
    vertex.uv = area_at(SHIRT_AREA, s, 0.1F * t);
    return vertex;
}

/* Its edges turn down toward the shirt, which gives it a thickness. */
static sculpt_vertex collar_at(const void *shape, float s, float t) {
    (void)shape;
    float across = tb_smoothstep(0, 1, t);
    tb_vec3 spot = tb_mix3(curve_at(&neckline, s, false), curve_at(&collar_hem, s, false), across);
    float lift = 0.045F * (1 - powf(fabsf(2 * t - 1), 10)) + 0.012F * t;
    sculpt_vertex vertex = on_trunk(spot.x, spot.y, lift);
    vertex.uv = area_at(COLLAR_AREA, s, across);
    return vertex;
}

static sculpt_vertex sleeve_at(const void *shape, float s, float t) {
    (void)shape;
    /* The arm's middle, and its radius. */
    static const curve arm = {9,
                              {{0.95F, -1.76F, 0},
                               {0.99F, -1.8F, 0.2F},
                               {1.07F, -2.02F, 0.35F},
                               {1.16F, -2.37F, 0.38F},
                               {1.28F, -2.7F, 0.39F},
                               {1.31F, -2.88F, 0.33F},
                               {1.33F, -3.0F, 0.32F},
                               {1.35F, -3.13F, 0.31F},
                               {1.35F, HEM, 0}}};
    tb_vec3 middle = curve_at(&arm, t, false);
    float gathers = 0.025F * tb_smoothstep(0.35F, 0.55F, t) * tb_smoothstep(0.68F, 0.58F, t);
    float radius = middle.z * (1 + gathers * cosf(s * 18 * (float)TB_PI));
    tb_vec3 ring = sculpt_ring(360 * s - 90, 2);
    return (sculpt_vertex){
        .position = {middle.x + ring.x * radius, middle.y, ring.z * radius * 1.1F - 0.05F},
        .uv = area_at(SLEEVE_AREA, s, t)};
}

static sculpt_vertex brooch_at(const void *shape, float s, float t) {
    (void)shape;
    static const curve dome = {
        5, {{0, 0.1F}, {0.06F, 0.09F}, {0.105F, 0.055F}, {0.14F, 0.04F}, {0.13F, -0.05F}}};
    tb_vec3 section = curve_at(&dome, t, false);
    tb_vec3 ring = sculpt_ring(360 * s, 1.5F);
    return (sculpt_vertex){
        .position = {ring.x * section.x, -2.27F - ring.z * section.x * 1.15F, 0.74F + section.y},
        .uv = area_at(METAL_AREA, s, t)};
}

static void sculpt_bow(sculpture *self) {
    ribbon loop = {
        {4,
         {{0, -2.27F, 0.7F}, {0.25F, -2.27F, 0.74F}, {0.52F, -2.29F, 0.73F}, {0.6F, -2.3F, 0.66F}}},
        {6, {{0.05F, 0.03F}, {0.1F, 0.05F}, {0.16F, 0.07F}, {0.2F, 0.07F}, {0.19F, 0.05F}, {0}}},
        {0, 0.2F, 1},
        RIBBON_AREA};
    ribbon tail = {{4,
                    {{0, -2.28F, 0.66F},
                     {0.13F, -2.52F, 0.73F},
                     {0.25F, -2.8F, 0.74F},
                     {0.38F, -3.04F, 0.7F}}},
                   {5, {{0.04F, 0.02F}, {0.08F, 0.03F}, {0.12F, 0.035F}, {0.13F, 0.035F}, {0}}},
                   {0, 0, 1},
                   RIBBON_AREA};
    sculpt_ribbon(self, PART_CLOTH, &loop, true);
    sculpt_ribbon(self, PART_CLOTH, &tail, true);
    sculpt_patch(self, (patch){PART_METAL, 24, 8, brooch_at});
}

void sculpt_body(sculpture *self) {
    sculpt_patch(self, (patch){PART_SKIN, 30, 20, skin_at, NULL, true});
    sculpt_patch(self, (patch){PART_CLOTH, 30, 24, shirt_at, NULL, true});
    sculpt_patch(self, (patch){PART_CLOTH, 30, 1, hem_at, NULL, true});
    sculpt_patch(self, (patch){PART_CLOTH, 40, 16, collar_at, NULL, true});
    sculpt_patch(self, (patch){PART_CLOTH, 36, 32, sleeve_at, NULL, true});
    sculpt_bow(self);
}
