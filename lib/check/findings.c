#include "base/text.h"
#include "check/check.h"

#define IMPORT_FIX "Change that setting in the engine."

static const tb_code_row codes[TB_FINDING_CODE_COUNT] = {
    [TB_CODE_FILE_MISSING] = {"file-missing", TB_ERROR, "Build the project.", "build"},
    [TB_CODE_FILE_UNREADABLE] = {"file-unreadable", TB_ERROR,
                                 "Mend or replace the file that is named."},
    [TB_CODE_FILE_UNRECOGNISED] =
        {"file-unrecognised", TB_NOTE,
         "If it is a face map, a ramp, a LUT or a lightmap, say which with `as`."},
    [TB_CODE_FILE_NON_FINITE] = {"file-non-finite", TB_ERROR,
                                 "Make the image again from its sources."},
    [TB_CODE_WAIVER_UNUSED] = {"waiver-unused", TB_NOTE,
                               "Remove the waiver, or correct its file pattern."},
    [TB_CODE_FACE_BANDING] = {"face-banding", TB_WARNING,
                              "Bake the map again from its masks, at 16 bits.", "face refine",
                              "depth=16"},
    [TB_CODE_FACE_STAIRS] =
        {"face-stairs", TB_WARNING,
         "Bake the map again from smooth-edged masks, and resize it only with a smooth filter.",
         "face refine", "smooth=auto"},
    [TB_CODE_FACE_FLAT_BAND] = {"face-flat-band", TB_WARNING,
                                "Paint the masks so that the shadow's edge crosses that patch, and "
                                "bake again. If it should switch at once, waive this."},
    [TB_CODE_FACE_REVERSED] = {"face-reversed", TB_ERROR, "Flip the map from left to right.",
                               "face refine", "mirror"},
    [TB_CODE_FACE_ONE_SIDED] = {"face-one-sided", TB_ERROR,
                                "Put the map for light from the left in its own channel."},
    [TB_CODE_FACE_DARK] = {"face-dark", TB_ERROR,
                           "Go back to the map as it was before its levels were changed, or bake "
                           "it again from its masks."},
    [TB_CODE_FACE_SRGB] = {"face-srgb", TB_WARNING,
                           "Save it with no colour profile, and import it with sRGB off.",
                           "face refine"},
    [TB_CODE_FACE_FLIP_JUMP] = {"face-flip-jump", TB_WARNING,
                                "Paint the first and last masks symmetric, and bake again.",
                                "face refine", "ends=seamless"},
    [TB_CODE_FACE_MASK_MISMATCH] = {"face-mask-mismatch", TB_ERROR,
                                    "Bake the map again from these masks.", "face bake"},
    [TB_CODE_FACE_UV_OVERLAP] =
        {"face-uv-overlap", TB_ERROR,
         "Unwrap the face so that each half has its own texels, or make the map for a copy from "
         "the command 'face project', and have the shader read that copy's new UV set."},
    [TB_CODE_FACE_UV_SET] =
        {"face-uv-set", TB_ERROR,
         "Use the model that the map was made for, or make the map again with this one."},
    [TB_CODE_FACE_UV_SHARED] = {"face-uv-shared", TB_WARNING,
                                "Give those polygons texels of their own. If they are not the "
                                "face's skin, say so with `assign`."},
    [TB_CODE_FACE_UV_OFF_CENTRE] = {"face-uv-off-centre", TB_WARNING,
                                    "Centre the face on u = 0.5. Or bake with `mesh` and `target` "
                                    "two-sided, for a shader that reads both sides."},
    [TB_CODE_FACE_MIRROR_LINE] =
        {"face-mirror-line", TB_NOTE,
         "Mirror about that line in the shader, or bake with `target` two-sided."},
    [TB_CODE_OUTLINE_TORN] = {"outline-torn", TB_WARNING,
                              "Bake smoothed directions, after the last edit to the mesh.",
                              "outline"},
    [TB_CODE_OUTLINE_GAPS] = {"outline-gaps", TB_WARNING,
                              "Bake smoothed directions, after the last edit to the mesh.",
                              "outline"},
    [TB_CODE_OUTLINE_SRGB] = {"outline-srgb", TB_ERROR,
                              "Export vertex colours as linear, or bake the exported file.",
                              "outline"},
    [TB_CODE_OUTLINE_V_FLIPPED] =
        {"outline-v-flipped", TB_ERROR,
         "Bake the file that the engine imports, with that engine's `target`.", "outline"},
    [TB_CODE_OUTLINE_NOT_UNIT] =
        {"outline-not-unit", TB_ERROR,
         "Bake the directions again, or name their encoding with `outline-target`.", "outline"},
    [TB_CODE_OUTLINE_INWARD] =
        {"outline-inward", TB_ERROR,
         "Bake the directions again, or name their encoding with `outline-target`.", "outline"},
    [TB_CODE_OUTLINE_CHANNEL_CLASH] = {"outline-channel-clash", TB_WARNING,
                                       "Give each use its own channels: bake again with `store` or "
                                       "`channels`, and set the shader to match."},
    [TB_CODE_OUTLINE_SEAM] = {"outline-seam", TB_ERROR, "Bake with `across-meshes`.", "outline",
                              "across-meshes"},
    [TB_CODE_OUTLINE_UNBAKED] =
        {"outline-unbaked", TB_WARNING,
         "Bake these parts too, or give them a material that does not read the bake.", "outline"},
    [TB_CODE_OUTLINE_NO_NORMALS] =
        {"outline-no-normals", TB_ERROR,
         "Recalculate the normals in the modelling program, and bake again."},
    [TB_CODE_OUTLINE_NO_WIDTH] = {"outline-no-width", TB_ERROR,
                                  "Paint the width into vertex alpha, or bake with `width` 1.",
                                  "outline", "width=1 replace"},
    [TB_CODE_OUTLINE_STRAY_INK] = {"outline-stray-ink", TB_NOTE,
                                   "Bake with `width` auto, or paint the width to 0 there.",
                                   "outline", "width=auto"},
    [TB_CODE_OUTLINE_TINT] =
        {"outline-tint", TB_NOTE,
         "Nothing, under a toon shader. For plain viewers, bake with `store` uv1."},
    [TB_CODE_RAMP_RESCALED] =
        {"ramp-rescaled", TB_WARNING,
         "Give it a height that is a power of two, or turn off power-of-two scaling on import."},
    [TB_CODE_RAMP_BLURRED] = {"ramp-blurred", TB_WARNING,
                              "Go back to the original, or paint its bands again."},
    [TB_CODE_RAMP_TAP_ON_BORDER] =
        {"ramp-tap-on-border", TB_WARNING,
         "Give every band two rows or more, and let the shader tap as many bands as there are."},
    [TB_CODE_RAMP_UNUSED_BAND] = {"ramp-unused-band", TB_ERROR,
                                  "Fill that band of the ramp, or repaint the id in the lightmap."},
    [TB_CODE_LUT_ORIENTATION] =
        {"lut-orientation", TB_ERROR,
         "Turn it so that light rises to the right and v from the bottom, or bake it again."},
    [TB_CODE_LUT_ENCODING] = {"lut-encoding", TB_WARNING,
                              "Import it by what it holds, or bake it again with the `encoding` "
                              "that your shader reads."},
    [TB_CODE_LUT_NON_FINITE] = {"lut-non-finite", TB_ERROR, "Bake it again."},
    [TB_CODE_LIGHTMAP_STRAY_LEVELS] =
        {"lightmap-stray-levels", TB_WARNING,
         "Paint the ids with a hard brush, and resize only by nearest."},
    [TB_CODE_IMPORT_POWER_OF_TWO] = {"import-power-of-two", TB_WARNING, IMPORT_FIX,
                                     "import-settings"},
    [TB_CODE_IMPORT_COMPRESSION] = {"import-compression", TB_WARNING, IMPORT_FIX,
                                    "import-settings"},
    [TB_CODE_IMPORT_WRAP] = {"import-wrap", TB_WARNING, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_SRGB] = {"import-srgb", TB_ERROR, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_MIPMAPS] = {"import-mipmaps", TB_WARNING, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_TANGENTS] = {"import-tangents", TB_ERROR, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_LIGHTMAP_UVS] = {"import-lightmap-uvs", TB_ERROR, IMPORT_FIX,
                                     "import-settings"},
    [TB_CODE_IMPORT_MAX_SIZE] = {"import-max-size", TB_WARNING, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_FILTER] = {"import-filter", TB_WARNING, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_CHANNELS] = {"import-channels", TB_WARNING, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_LOST_DATA] = {"import-lost-data", TB_ERROR, IMPORT_FIX, "import-settings"},
    [TB_CODE_IMPORT_DEPTH] = {"import-depth", TB_ERROR,
                              "Bake the map as an EXR, or with `depth` packed.", "face refine",
                              "depth=packed"},
    [TB_CODE_IMPORT_PLUG_IN] = {"import-plug-in", TB_ERROR,
                                "Bake with the `target` of the plug-in that imports it."},
    [TB_CODE_IMPORT_UNREADABLE] = {"import-unreadable", TB_WARNING,
                                   "Restore the file, or let the engine save it again."},
};

const char *tb_severity_name(int severity) {
    static const char *const names[] = {"error", "warning", "note", NULL};
    return names[severity];
}

const tb_code_row *tb_code_get(tb_code code) {
    return &codes[code];
}

const char *tb_code_name(int code) {
    return code < TB_FINDING_CODE_COUNT ? codes[code].name : NULL;
}

void tb_findings_add(tb_findings *findings, tb_code code, tb_place place, const char *format, ...) {
    tb_finding *finding = tb_buffer_extend(&findings->storage, sizeof *finding);
    if (!finding) {
        return;
    }
    const tb_code_row *row = &codes[code];
    *finding = (tb_finding){.code = code, .place = place, .remedy = {row->fix, row->command}};
    tb_format(finding->remedy.options, TB_REMEDY_SIZE, "%s", row->options ? row->options : "");
    va_list arguments;
    va_start(arguments, format);
    tb_vformat(finding->message, sizeof finding->message, format, arguments);
    va_end(arguments);
    findings->items = (tb_finding *)findings->storage.data;
    findings->count++;
}

static tb_remedy *last_remedy(tb_findings *findings) {
    return findings->storage.failed ? NULL : &findings->items[findings->count - 1].remedy;
}

void tb_findings_fix(tb_findings *findings, const char *command, const char *options, ...) {
    tb_remedy *remedy = last_remedy(findings);
    if (!remedy) {
        return;
    }
    remedy->command = command;
    va_list arguments;
    va_start(arguments, options);
    tb_vformat(remedy->options, sizeof remedy->options, options, arguments);
    va_end(arguments);
}

void tb_findings_advise(tb_findings *findings, const char *advice) {
    tb_remedy *remedy = last_remedy(findings);
    if (remedy) {
        *remedy = (tb_remedy){advice};
    }
}

void tb_findings_free(tb_findings *findings) {
    tb_buffer_free(&findings->storage);
    *findings = (tb_findings){0};
}
