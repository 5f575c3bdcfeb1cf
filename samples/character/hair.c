/* Pointed clumps that fall from the crown over a cap. */
#include "character/sculpt.h"

#define CROWN 1.3F
#define ROUNDING 2.5F /* how far the shading normals lean toward those of a ball */

/* The hair's outline from the crown down: its radius at the sides, its height, and its radius in
 * front. */
static const curve fall = {10,
                           {{0, CROWN, 0},
                            {0.5F, 1.22F, 0.46F},
                            {0.92F, 0.9F, 0.86F},
                            {1.13F, 0.42F, 1.07F},
                            {1.17F, -0.1F, 1.08F},
                            {1.15F, -0.6F, 1.0F},
                            {1.13F, -1.1F, 0.96F},
                            {1.17F, -1.6F, 1.0F},
                            {1.25F, -2.1F, 1.1F},
                            {1.3F, HAIR_BOTTOM, 1.2F}}};

typedef struct clump {
    float azimuth; /* degrees, as are the next two */
    float width;   /* to each side */
    float sweep;   /* how far the tip turns aside */
    float tip;     /* its height */
    float lift;    /* above its neighbours */
    float flick;   /* how far the tip leaves the head, or curls in */
} clump;

static const clump fringe[] = {
    {1, 13, -7, -0.3F, 0.05F, -0.09F},   {-18, 12, -7, -0.08F, 0.02F, -0.04F},
    {19, 12, 5, -0.06F, 0.025F, -0.04F}, {-35, 12, -9, -0.14F, 0.04F, -0.03F},
    {36, 12, 9, -0.16F, 0.045F, -0.03F}, {-9, 7, -3, -0.02F, -0.02F, -0.03F},
    {10, 7, -2, -0.13F, -0.01F, -0.05F}, {-27, 8, -5, 0.02F, -0.02F, -0.02F},
    {28, 8, 6, 0.0F, -0.02F, -0.02F},
};

/* These are mirrored. */
static const clump locks[] = {
    {51, 11, 1, -0.82F, 0.03F, -0.17F},  {65, 12, -17, -1.5F, 0.06F, -0.2F},
    {80, 13, -4, -1.2F, 0.02F, 0.06F},   {96, 13, 2, -1.52F, 0.05F, 0.25F},
    {112, 14, 3, -2.05F, 0.01F, 0.42F},  {128, 14, -4, -2.4F, 0.05F, 0.2F},
    {143, 13, 3, -2.25F, 0.01F, 0.08F},  {158, 13, -3, -2.55F, 0.05F, 0.02F},
    {173, 13, 2, -2.4F, 0.02F, -0.02F},  {104, 15, 6, -1.7F, -0.07F, -0.1F},
    {122, 16, 6, -2.2F, -0.08F, -0.05F},
};

/* `place` runs along the outline. */
static sculpt_vertex on_hair(float degrees, float place, float lift) {
    tb_vec3 outline = curve_at(&fall, place, false);
    tb_vec3 ring = sculpt_ring(degrees, 2.15F);
    tb_vec3 point = {ring.x * outline.x, outline.y, ring.z * (ring.z > 0 ? outline.z : outline.x)};
    tb_vec3 outward = tb_normalize((tb_vec3){point.x, tb_max(point.y - 0.1F, 0), point.z});
    point = tb_add_scaled(point, outward, lift);
    point.z -= 0.04F;
    float height = (HAIR_TOP - outline.y) / (HAIR_TOP - HAIR_BOTTOM);
    float hanging = degrees > 90 ? tb_smoothstep(-0.8F, -2.2F, outline.y) : 0;
    return (sculpt_vertex){point, tb_scale(outward, ROUNDING), area_at(HAIR_AREA, 0.5F, height),
                           2 - 1.5F * hanging};
}

static strand_section clump_at(const void *shape, float t) {
    const clump *self = shape;
    float place = t * curve_place_at_height(&fall, self->tip);
    float late = t * t * t;
    float degrees = self->azimuth + self->sweep * late;
    float width = self->width * (1 - late * t * t);
    float lift = self->lift * tb_smoothstep(0, 0.5F, t) + self->flick * late * late;
    strand_section section = {.middle = on_hair(degrees, place, lift)};
    section.across = tb_scale(tb_sub(on_hair(degrees + width, place, lift).position,
                                     on_hair(degrees - width, place, lift).position),
                              0.5F);
    section.out = tb_scale(section.middle.normal, 0.24F * tb_length(section.across) / ROUNDING);
    return section;
}

/* It ends at the hairline in front, and hangs behind the neck. */
static sculpt_vertex cap_at(const void *shape, float s, float t) {
    float side = *(const float *)shape;
    float degrees = side > 0 ? 180 * s : 180 * (1 - s);
    float end =
        0.4F - 1.0F * tb_smoothstep(45, 85, degrees) - 1.2F * tb_smoothstep(90, 125, degrees);
    float lift = -0.085F - 0.02F * (1 - side) * (1 - t * t * t * t);
    sculpt_vertex vertex = on_hair(degrees, t * curve_place_at_height(&fall, end), lift);
    vertex.normal = tb_scale(vertex.normal, side);
    vertex.uv.x = area_at(HAIR_AREA, 0.02F * s, 0).x;
    return vertex;
}

static void sculpt_clump(sculpture *self, const clump *shape, bool mirrored) {
    int rows = shape->tip > -0.5F ? 20 : 30;
    sculpt_strand(self, (strand){PART_HAIR, rows, HAIR_AREA, clump_at, shape, mirrored});
}

static void sculpt_ornaments(sculpture *self) {
    area root = HAIR_AREA;
    root.height *= 0.08F;
    ribbon cowlick = {
        {4, {{0, 1.22F, 0.15F}, {0.02F, 1.55F, 0.25F}, {0.3F, 1.7F, 0.3F}, {0.58F, 1.5F, 0.3F}}},
        {4, {{0.02F, 0.02F}, {0.05F, 0.025F}, {0.055F, 0.025F}, {0, 0}}},
        {0, 0, 1},
        root,
        2};
    sculpt_ribbon(self, PART_HAIR, &cowlick, false);
    for (int i = 0; i < 2; i++) {
        ribbon pin = {.size = {5, {{0}, {0.036F, 0.02F}, {0.036F, 0.02F}, {0.036F, 0.02F}, {0}}},
                      .facing = tb_direction(50, 5),
                      .texture = METAL_AREA,
                      .turn = 2};
        for (pin.path.count = 0; pin.path.count < 3; pin.path.count++) {
            float along = (float)pin.path.count;
            float place = 0.375F + 0.022F * (float)i - (0.02F - 0.014F * (float)i) * along;
            pin.path.points[pin.path.count] = on_hair(37 + 13 * along, place, 0.13F).position;
        }
        sculpt_ribbon(self, PART_METAL, &pin, false);
    }
}

void sculpt_hair(sculpture *self) {
    static const float sides[] = {1, -1};
    for (size_t i = 0; i < TB_COUNT(sides); i++) {
        sculpt_patch(self, (patch){PART_HAIR, 24, 20, cap_at, &sides[i], true});
    }
    for (size_t i = 0; i < TB_COUNT(fringe); i++) {
        sculpt_clump(self, &fringe[i], false);
    }
    for (size_t i = 0; i < TB_COUNT(locks); i++) {
        sculpt_clump(self, &locks[i], true);
    }
    sculpt_ornaments(self);
}
