#include "check/import.h"

/* What goes wrong when any of these needs is not met. The last row takes the needs that remain. */
static const struct harm {
    unsigned needs;
    tb_code code;
    const char *effect;
} harms[] = {
    {TB_NEED_SIZE, TB_CODE_IMPORT_MAX_SIZE, "the texture is scaled down"},
    {TB_NEED_ANY_SIDE, TB_CODE_IMPORT_POWER_OF_TWO, "the texture is scaled to a power of two"},
    {TB_NEED_EXACT, TB_CODE_IMPORT_COMPRESSION, "compression changes the baked values"},
    {TB_NEED_CLAMP, TB_CODE_IMPORT_WRAP, "a tap at one edge mixes in the other"},
    {TB_NEED_NO_MIPMAPS, TB_CODE_IMPORT_MIPMAPS, "neighbouring entries merge with distance"},
    {TB_NEED_BILINEAR, TB_CODE_IMPORT_FILTER, "texels show as steps"},
    {TB_NEED_SRGB, TB_CODE_IMPORT_SRGB, "the colours wash out"},
    {TB_NEED_LINEAR | TB_NEED_LINEAR_FLOATS, TB_CODE_IMPORT_SRGB, "data is bent by the sRGB curve"},
    {TB_NEED_CHANNELS | TB_NEED_ALPHA, TB_CODE_IMPORT_LOST_DATA,
     "the shader does not get the data"},
    {TB_NEED_HIDDEN_COLOR, TB_CODE_IMPORT_CHANNELS, "data under zero alpha is changed"},
    {TB_NEED_UV_ORDER | TB_NEED_UV1, TB_CODE_IMPORT_LIGHTMAP_UVS,
     "a UV set that the bake needs is replaced"},
    {TB_NEED_IMPORTER, TB_CODE_IMPORT_PLUG_IN, "the import fails"},
    {TB_NEED_16_BITS, TB_CODE_IMPORT_DEPTH, "the shadow's edge moves in steps"},
    {TB_NEED_GLTFAST | TB_NEED_NOT_GLTFAST, TB_CODE_IMPORT_PLUG_IN, "the outline is distorted"},
    {TB_NEED_NORMALS, TB_CODE_IMPORT_TANGENTS, "the engine replaces the normals that were baked"},
    {TB_NEED_SHAPE_NORMALS, TB_CODE_IMPORT_TANGENTS, "expressions break the baked shading"},
    {~0U, TB_CODE_IMPORT_TANGENTS, "the outline gets other vectors than it was baked with"},
};

void tb_import_report(const tb_import_fault *fault, tb_findings *findings) {
    const struct harm *harm = harms;
    while (!(harm->needs & fault->need)) {
        harm++;
    }
    tb_findings_add(findings, harm->code, (tb_place){0}, "%s, so %s; %s", fault->cause,
                    harm->effect, fault->remedy);
}
