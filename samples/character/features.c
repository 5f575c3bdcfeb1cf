/* The paint of the face and of the eyes' layers. */
#include "character/paint.h"

#define LASH 0x35203AFFU

static const mark face[] = {
    {MARK_ELLIPSE, 0xFF9C9C70, {2, {{0.5F, -0.62F}, {0.19F, 0.09F}}}, 0.2F, .mirrored = true},
    {MARK_STROKE,
     0xF0808880,
     {2, {{0.44F, -0.6F, 0.004F}, {0.415F, -0.65F, 0.002F}}},
     .mirrored = true},
    {MARK_STROKE,
     0xF0808880,
     {2, {{0.51F, -0.6F, 0.004F}, {0.485F, -0.655F, 0.002F}}},
     .mirrored = true},
    {MARK_STROKE,
     0xF0808880,
     {2, {{0.58F, -0.595F, 0.004F}, {0.555F, -0.645F, 0.002F}}},
     .mirrored = true},
    /* The lids, and the shade under the fringe. */
    {MARK_ELLIPSE, 0xF7B0A860, {2, {{0.48F, -0.17F}, {0.24F, 0.09F}}}, 0.1F, .mirrored = true},
    {MARK_ELLIPSE, 0xF2B4ACB0, {2, {{0, 0.6F}, {1.3F, 0.52F}}}, 0.25F},
    /* The nose. */
    {MARK_STROKE, 0xC8807CD0, {2, {{0, -0.615F, 0.004F}, {-0.004F, -0.645F, 0.007F}}}},
    /* A small, open smile. */
    {MARK_ELLIPSE, 0xFFA8A060, {2, {{0, -0.88F}, {0.08F, 0.035F}}}, 0.05F},
    {MARK_BLOB,
     0xB04858FF,
     {6,
      {{-0.095F, -0.815F},
       {0, -0.824F},
       {0.095F, -0.815F},
       {0.06F, -0.875F},
       {0, -0.897F},
       {-0.06F, -0.875F}}},
     .lower = 0xFF9C98FF},
    {MARK_STROKE,
     0x84404CFF,
     {5,
      {{-0.125F, -0.8F, 0.003F},
       {-0.08F, -0.815F, 0.007F},
       {0, -0.822F, 0.005F},
       {0.08F, -0.815F, 0.007F},
       {0.125F, -0.8F, 0.003F}}}},
};

static const mark opening = {MARK_BLOB,
                             0xFFFFFFFF,
                             {8,
                              {{0.215F, -0.29F},
                               {0.3F, -0.17F},
                               {0.46F, -0.13F},
                               {0.62F, -0.18F},
                               {0.695F, -0.3F},
                               {0.63F, -0.47F},
                               {0.46F, -0.535F},
                               {0.28F, -0.48F}}}};

static const mark iris_edge = {MARK_ELLIPSE, 0xFFFFFFFF, {2, {{IRIS_X, -0.325F}, {0.146F, 0.2F}}}};

static const mark white[] = {
    {MARK_ELLIPSE, 0xFFFFFFFF, {2, {{0.45F, -0.33F}, {0.4F, 0.3F}}}, .clip = &opening},
    {MARK_ELLIPSE, 0xC4BCE0FF, {2, {{0.45F, -0.12F}, {0.34F, 0.135F}}}, 0.015F, .clip = &opening},
};

static const mark iris[] = {
    {MARK_ELLIPSE, 0x3A1830FF, {2, {{IRIS_X, -0.325F}, {0.158F, 0.212F}}}, 0, 0x8A3A28FF, &opening},
    {MARK_ELLIPSE, 0x5A1C38FF, {2, {{IRIS_X, -0.325F}, {0.146F, 0.2F}}}, 0, 0xFFB43CFF, &opening},
    {MARK_ELLIPSE,
     0xFFE880E0,
     {2, {{IRIS_X, -0.485F}, {0.105F, 0.07F}}},
     0.035F,
     .clip = &iris_edge},
    {MARK_ELLIPSE, 0x70243880, {2, {{IRIS_X, -0.305F}, {0.1F, 0.13F}}}, 0.012F, .clip = &opening},
    {MARK_ELLIPSE, 0x301028FF, {2, {{IRIS_X, -0.305F}, {0.052F, 0.085F}}}, 0.006F, 0x601C30FF},
    {MARK_ELLIPSE,
     0x7868D880,
     {2, {{0.45F, -0.195F}, {0.085F, 0.028F}}},
     0.02F,
     .clip = &iris_edge},
};

static const mark glints[] = {
    {MARK_ELLIPSE, 0xFFFFFFFF, {2, {{0.51F, -0.25F}, {0.046F, 0.052F}}}},
    {MARK_ELLIPSE, 0xFFFFFFE0, {2, {{0.34F, -0.41F}, {0.022F, 0.022F}}}},
    {MARK_ELLIPSE, 0xFFF8D0C0, {2, {{0.49F, -0.45F}, {0.012F, 0.012F}}}},
};

static const mark lashes[] = {
    {MARK_STROKE,
     LASH,
     {6,
      {{0.2F, -0.285F, 0.002F},
       {0.285F, -0.17F, 0.018F},
       {0.44F, -0.122F, 0.03F},
       {0.6F, -0.16F, 0.034F},
       {0.695F, -0.26F, 0.028F},
       {0.665F, -0.42F, 0.001F}}},
     .lower = 0x8C4450FF},
    {MARK_STROKE,
     LASH,
     {3, {{0.62F, -0.19F, 0.028F}, {0.71F, -0.225F, 0.018F}, {0.785F, -0.205F, 0}}}},
    {MARK_STROKE,
     LASH,
     {3, {{0.54F, -0.14F, 0.02F}, {0.64F, -0.14F, 0.014F}, {0.715F, -0.11F, 0}}}},
    {MARK_STROKE,
     0x8C4450FF,
     {3, {{0.36F, -0.528F, 0.001F}, {0.48F, -0.537F, 0.007F}, {0.6F, -0.498F, 0.002F}}}},
    {MARK_STROKE,
     0xC07C7CC0,
     {3, {{0.26F, -0.125F, 0.001F}, {0.39F, -0.058F, 0.005F}, {0.55F, -0.065F, 0.001F}}}},
    /* The brow. */
    {MARK_STROKE,
     0x565698FF,
     {4,
      {{0.2F, 0.045F, 0.006F},
       {0.35F, 0.085F, 0.012F},
       {0.52F, 0.08F, 0.009F},
       {0.68F, 0.02F, 0.001F}}}},
};

void paint_face(tb_image *image) {
    canvas whole = {image, WHOLE, FACE_VIEW};
    canvas_fill(&whole, SKIN_COLOR);
    canvas_paint(&whole, face, TB_COUNT(face));
}

void paint_eyes(tb_image *image) {
    /* A clear texel has its neighbours' colour, or filtering would show a fringe. */
    static const struct {
        uint32_t clear;
        const mark *marks;
        size_t count;
    } layers[EYE_LAYERS] = {{0xFFFFFF00, white, TB_COUNT(white)},
                            {0x5A243000, iris, TB_COUNT(iris)},
                            {0xFFFFFF00, glints, TB_COUNT(glints)},
                            {0x50304800, lashes, TB_COUNT(lashes)}};
    for (eye_layer layer = EYE_WHITE; layer < EYE_LAYERS; layer++) {
        canvas cell = {image, eye_cell(layer), EYE_VIEW};
        canvas_fill(&cell, layers[layer].clear);
        canvas_paint(&cell, layers[layer].marks, layers[layer].count);
    }
}
