/* The paint of the hair and the body, and their lightmap and inner lines. Marks span an area from
 * 0 to 1. */
#include "character/paint.h"

#define MARGIN 0.02F
#define NAVY 0x343C74FFU
#define WHITE 0xFAF8FFFFU

#define BAND(color, top, bottom, ...)                                                              \
    { MARK_POLYGON, color, {4, {{-1, top}, {2, top}, {2, bottom}, {-1, bottom}}}, __VA_ARGS__ }

static canvas on(tb_image *image, area cell) {
    return (canvas){image, cell, WHOLE, MARGIN};
}

static void coat(tb_image *image, area cell, uint32_t color, const mark *marks, size_t count) {
    canvas part = on(image, cell);
    canvas_fill(&part, color);
    canvas_paint(&part, marks, count);
}

/* Each clump has one of these on the round of the head, and together they make the ring. */
static mark sheen(uint32_t color) {
    return (mark){MARK_POLYGON,
                  color,
                  {12,
                   {{0.06F, 0.166F},
                    {0.26F, 0.15F},
                    {0.32F, 0.158F},
                    {0.58F, 0.144F},
                    {0.66F, 0.157F},
                    {0.94F, 0.162F},
                    {0.84F, 0.2F},
                    {0.72F, 0.178F},
                    {0.54F, 0.222F},
                    {0.42F, 0.178F},
                    {0.24F, 0.204F},
                    {0.16F, 0.178F}}}};
}

void paint_hair(tb_image *image) {
    const mark marks[] = {
        BAND(0x8C9CECFF, -0.1F, 0.45F, .lower = 0xB4C8FAFF),
        BAND(0xB4C8FAFF, 0.44F, 0.9F, .lower = 0xE8B4E8FF),
        BAND(0xE8B4E8FF, 0.89F, 1.1F, 0),
        {MARK_STROKE, 0x6870C860, {2, {{0, -0.1F, 0.02F}, {0, 1.1F, 0.02F}}}, 0.05F},
        {MARK_STROKE, 0x6870C860, {2, {{1, -0.1F, 0.02F}, {1, 1.1F, 0.02F}}}, 0.05F},
        {MARK_STROKE,
         0x6870C880,
         {3, {{0.3F, 0.22F, 0}, {0.32F, 0.34F, 0.004F}, {0.36F, 0.6F, 0}}}},
        {MARK_STROKE,
         0x6870C880,
         {3, {{0.72F, 0.25F, 0}, {0.7F, 0.5F, 0.004F}, {0.66F, 0.85F, 0}}}},
        sheen(0xE4EEFFB0),
    };
    coat(image, WHOLE, 0x9CB0F4FF, NULL, 0);
    coat(image, HAIR_AREA, 0x9CB0F4FF, marks, TB_COUNT(marks));
}

void paint_body(tb_image *image) {
    static const mark collar[] = {BAND(WHITE, 0.7F, 0.76F, 0), BAND(WHITE, 0.82F, 0.85F, 0)};
    static const mark cuff[] = {BAND(NAVY, 0.66F, 1.1F, 0), BAND(WHITE, 0.74F, 0.77F, 0)};
    static const mark ribbon[] = {BAND(0xA82848C0, -0.1F, 0.5F, .lower = 0xA8284800)};
    static const mark metal[] = {BAND(0xFFE9A8FF, -0.1F, 0.4F, .lower = 0xFFE9A800)};
    coat(image, WHOLE, WHITE, NULL, 0);
    coat(image, COLLAR_AREA, NAVY, collar, TB_COUNT(collar));
    coat(image, SLEEVE_AREA, WHITE, cuff, TB_COUNT(cuff));
    coat(image, RIBBON_AREA, 0xE8485CFF, ribbon, TB_COUNT(ribbon));
    coat(image, SKIN_AREA, SKIN_COLOR, NULL, 0);
    coat(image, METAL_AREA, 0xF0BC50FF, metal, TB_COUNT(metal));
}

/* In the genshin layout: specular type, shadow, specular shape. The ids follow in alpha. */
void paint_lightmap(tb_image *image) {
    const mark hair[] = {sheen(0x0080FFFF)};
    static const mark under_chin[] = {
        {MARK_POLYGON,
         0x000000FF,
         {5, {{-1, -1}, {2, -1}, {2, 0.3F}, {0.5F, 0.33F}, {-0.05F, 0.44F}}},
         0.01F}};
    const struct {
        area cell;
        uint8_t id;
    } materials[] = {
        {WHOLE, 77}, {HAIR_AREA, 0}, {RIBBON_AREA, 179}, {SKIN_AREA, 255}, {METAL_AREA, 128}};
    coat(image, WHOLE, 0x008000FF, NULL, 0);
    coat(image, HAIR_AREA, 0x008000FF, hair, TB_COUNT(hair));
    coat(image, SKIN_AREA, 0x008000FF, under_chin, TB_COUNT(under_chin));
    coat(image, METAL_AREA, 0xFF80C0FF, NULL, 0);
    for (size_t i = 0; i < TB_COUNT(materials); i++) {
        canvas part = on(image, materials[i].cell);
        canvas_set_channel(&part, 3, materials[i].id);
    }
}

void paint_lines(tb_image *image) {
    static const mark folds[] = {
        {MARK_STROKE,
         0x000000FF,
         {3, {{0.36F, 0.72F, 0}, {0.3F, 0.82F, 0.005F}, {0.2F, 0.88F, 0}}}},
        {MARK_STROKE,
         0x000000FF,
         {3, {{0.33F, 0.88F, 0}, {0.3F, 0.94F, 0.004F}, {0.29F, 1, 0.002F}}}},
    };
    static const mark gathers[] = {
        {MARK_STROKE, 0x000000FF, {2, {{0.17F, 0.47F, 0}, {0.168F, 0.65F, 0.012F}}}},
        {MARK_STROKE, 0x000000FF, {2, {{0.27F, 0.51F, 0}, {0.278F, 0.65F, 0.012F}}}},
        {MARK_STROKE, 0x000000FF, {2, {{0.39F, 0.48F, 0}, {0.388F, 0.65F, 0.012F}}}},
    };
    static const mark creases[] = {
        {MARK_STROKE, 0x000000FF, {2, {{0.42F, 0.1F, 0.02F}, {0.36F, 0.55F, 0}}}},
        {MARK_STROKE, 0x000000FF, {2, {{0.62F, 0.1F, 0.016F}, {0.68F, 0.42F, 0}}}},
    };
    coat(image, WHOLE, 0xFFFFFFFF, NULL, 0);
    coat(image, SHIRT_AREA, 0xFFFFFFFF, folds, TB_COUNT(folds));
    coat(image, SLEEVE_AREA, 0xFFFFFFFF, gathers, TB_COUNT(gathers));
    coat(image, RIBBON_AREA, 0xFFFFFFFF, creases, TB_COUNT(creases));
}
