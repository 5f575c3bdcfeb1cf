/* The skull, the face, and the layers of the eyes that lie on it. */
#include "character/sculpt.h"

#define FACE_SPAN 84.0F /* degrees to each side that the face's texture covers */
#define LAYER_GAP 0.004F

/* Each section, from the crown to the chin: half its width, its height, and its front. */
static const curve front = {11,
                            {{0, 1.12F, -0.05F},
                             {0.48F, 1.0F, 0.42F},
                             {0.82F, 0.68F, 0.76F},
                             {0.96F, 0.25F, 0.9F},
                             {0.94F, -0.1F, 0.88F},
                             {0.89F, -0.38F, 0.86F},
                             {0.82F, -0.6F, 0.88F},
                             {0.68F, -0.81F, 0.86F},
                             {0.45F, -0.995F, 0.82F},
                             {0.19F, -1.125F, 0.77F},
                             {0, -1.155F, 0.66F}}};

/* For the same sections: how square the front is, where the widest part lies, and the back. */
static const curve back = {11,
                           {{2, -0.05F, -0.05F},
                            {2, -0.05F, -0.55F},
                            {2.1F, -0.05F, -0.9F},
                            {2.3F, -0.03F, -1.03F},
                            {2.5F, 0, -0.97F},
                            {2.5F, 0.03F, -0.8F},
                            {2.3F, 0.1F, -0.55F},
                            {2.0F, 0.2F, -0.3F},
                            {1.8F, 0.36F, 0},
                            {1.8F, 0.56F, 0.38F},
                            {1.8F, 0.66F, 0.66F}}};

static float nose_height(float x, float y) {
    const float tip = -0.62F;
    float along = y > tip ? (y - tip) / 0.2F : (tip - y) / 0.075F;
    float across = x / 0.075F;
    return 0.085F * expf(-powf(along * along + across * across + 0.02F, 0.7F));
}

static tb_vec3 skull_at(float degrees, float t) {
    tb_vec3 outline = curve_at(&front, t, false);
    tb_vec3 depth = curve_at(&back, t, false);
    bool in_front = fabsf(degrees) <= 90;
    tb_vec3 ring = sculpt_ring(degrees, in_front ? depth.x : 2);
    float reach = in_front ? outline.z - depth.y : depth.y - depth.z;
    tb_vec3 point = {ring.x * outline.x, outline.y, depth.y + ring.z * reach};
    point.z += in_front ? nose_height(point.x, point.y) : 0;
    return point;
}

/* Seen from the front, and spread a little at the cheeks' sides so that no texel is shared. */
static sculpt_vertex face_at(const void *shape, float s, float t) {
    (void)shape;
    float side = 2 * s - 1;
    tb_vec3 point = skull_at(FACE_SPAN * side * (0.4F + 0.6F * fabsf(side)), t);
    float x = point.x * (1 + 0.16F * powf(fabsf(side), 8));
    return (sculpt_vertex){.position = point,
                           .uv = {(x - FACE_VIEW.left) / FACE_VIEW.width,
                                  (point.y - FACE_VIEW.top) / FACE_VIEW.height},
                           .turn = 2};
}

static sculpt_vertex nape_at(const void *shape, float s, float t) {
    (void)shape;
    float degrees = tb_mix(FACE_SPAN, 360 - FACE_SPAN, s);
    return (sculpt_vertex){.position = skull_at(degrees > 180 ? degrees - 360 : degrees, t),
                           .uv = area_at(SKIN_AREA, s, t * 0.2F),
                           .turn = 2};
}

/* The point of the face straight behind (x, y). */
static tb_vec3 on_face(tb_vec2 place) {
    const int rounds = 24;
    float degrees = 0;
    float t = 0.5F;
    for (int i = 0; i < rounds; i++) {
        tb_vec3 point = skull_at(degrees, t);
        degrees += (place.x - point.x) * 50;
        t += (point.y - place.y) * 0.3F;
    }
    return skull_at(degrees, t);
}

typedef struct eye {
    eye_layer layer;
    float shift;
} eye;

static sculpt_vertex eye_at(const void *shape, float s, float t) {
    const eye *self = shape;
    tb_vec2 place = area_at(EYE_VIEW, s, t);
    tb_vec3 point = on_face((tb_vec2){place.x + self->shift, place.y});
    point.z += LAYER_GAP * (float)(self->layer + 1);
    return (sculpt_vertex){
        .position = point, .uv = area_at(eye_cell(self->layer), s, t), .turn = 2};
}

void sculpt_head(sculpture *self) {
    /* Glints are moved to the other eye, not mirrored: both show the same light. */
    static const eye layers[] = {
        {EYE_WHITE}, {EYE_IRIS}, {EYE_GLINTS}, {EYE_GLINTS, -2 * IRIS_X}, {EYE_LASHES}};
    sculpt_patch(self, (patch){PART_FACE, 48, 70, face_at});
    sculpt_patch(self, (patch){PART_SKIN, 16, 70, nape_at});
    for (const eye *each = layers; each < layers + TB_COUNT(layers); each++) {
        part kind = each->layer == EYE_LASHES ? PART_BROWS : PART_EYES;
        sculpt_patch(self, (patch){kind, 12, 10, eye_at, each, each->layer != EYE_GLINTS});
    }
}
