/* The face's shadow for a light that goes round by the image's right, as an artist would paint it:
 * an edge that follows the cheek, a nose shadow, and a lit triangle on the far cheek. */
#include "character/character.h"
#include "character/paint.h"

#define LIT 0xFFFFFFFFU
#define DARK 0x000000FFU
#define EDGE_POINTS 8

static const float heights[EDGE_POINTS] = {1.4F,   0.5F,   -0.05F, -0.35F,
                                           -0.62F, -0.85F, -1.1F,  -1.5F};

/* For each inner mask: the edge's x at those heights, the nose shadow's reach, and the size of the
 * cheek's triangle. */
static const struct {
    float edge[EDGE_POINTS];
    float nose;
    float cheek;
} keys[CHARACTER_MASK_COUNT - 2] = {
    {{-0.7F, -0.8F, -0.8F, -0.76F, -0.72F, -0.54F, -0.26F, -0.2F}, 0.035F, 0},
    {{-0.45F, -0.55F, -0.56F, -0.56F, -0.58F, -0.4F, -0.16F, -0.12F}, 0.065F, 0},
    {{-0.2F, -0.28F, -0.26F, -0.16F, -0.2F, -0.2F, -0.08F, -0.05F}, 0.1F, 1},
    {{0, 0, 0.02F, 0.04F, 0.0F, 0.02F, 0.01F, 0.02F}, 0.1F, 0.6F},
    {{0.25F, 0.33F, 0.36F, 0.4F, 0.27F, 0.24F, 0.1F, 0.1F}, 0, 0},
    {{0.5F, 0.6F, 0.63F, 0.66F, 0.54F, 0.44F, 0.2F, 0.2F}, 0, 0},
    {{0.75F, 0.84F, 0.84F, 0.83F, 0.75F, 0.6F, 0.32F, 0.3F}, 0, 0},
};

static mark shadow_side(const float *edge) {
    mark side = {MARK_BLOB, DARK, {EDGE_POINTS + 4}};
    for (int i = 0; i < EDGE_POINTS; i++) {
        side.shape.points[i + 1] = (tb_vec3){edge[i], heights[i], 0};
    }
    side.shape.points[0] = (tb_vec3){edge[0], 2, 0};
    side.shape.points[EDGE_POINTS + 1] = (tb_vec3){edge[EDGE_POINTS - 1], -2, 0};
    side.shape.points[EDGE_POINTS + 2] = (tb_vec3){-2, -2, 0};
    side.shape.points[EDGE_POINTS + 3] = (tb_vec3){-2, 2, 0};
    return side;
}

static mark cheek_triangle(float size) {
    const tb_vec3 middle = {-0.36F, -0.63F, 0};
    mark triangle = {MARK_POLYGON, LIT, {3, {{-0.53F, -0.55F}, {-0.22F, -0.56F}, {-0.33F, -0.8F}}}};
    for (int i = 0; i < triangle.shape.count; i++) {
        triangle.shape.points[i] = tb_mix3(middle, triangle.shape.points[i], size);
    }
    return triangle;
}

void paint_mask(tb_image *image, int index) {
    canvas whole = {image, WHOLE, FACE_VIEW};
    canvas_fill(&whole, index + 1 < CHARACTER_MASK_COUNT ? LIT : DARK);
    if (index == 0 || index + 1 == CHARACTER_MASK_COUNT) {
        return;
    }
    float nose = keys[index - 1].nose;
    float cheek = keys[index - 1].cheek;
    mark side = shadow_side(keys[index - 1].edge);
    mark wedge = {
        MARK_POLYGON, DARK, {3, {{-0.004F, -0.5F + nose}, {-0.004F, -0.675F}, {-nose, -0.62F}}}};
    mark triangle = cheek_triangle(cheek);
    canvas_paint(&whole, &side, 1);
    canvas_paint(&whole, &wedge, nose > 0);
    canvas_paint(&whole, &triangle, cheek > 0);
}
