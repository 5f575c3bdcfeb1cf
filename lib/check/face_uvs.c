/* Whether a face's UVs can carry a face map: each texel must serve one place, and a shader that
 * mirrors u must find the other half of the face there. */
#include "check/face_planes.h"

static void check_mirror(const tb_face_mesh *face, tb_face_convention convention,
                         tb_findings *findings) {
    if (fabsf(face->midline_u - convention.mirror_u) > FACE_OFF_CENTRE) {
        tb_findings_add(findings, TB_CODE_FACE_UV_OFF_CENTRE, tb_place_point(face->centre),
                        "the face's midline is at u = %.3f and the shader mirrors about %.3f, so "
                        "light from the left reads the wrong texels",
                        face->midline_u, convention.mirror_u);
    } else if (convention.mirror_u == FACE_CENTRE && !face->flips) {
        tb_findings_add(findings, TB_CODE_FACE_UV_OFF_CENTRE, tb_place_point(face->centre),
                        "the face's halves are unwrapped differently, so 1-u does not mirror it");
    }
}

void tb_check_face_uvs(const tb_face_mesh *face, bool usable, tb_face_convention convention,
                       tb_findings *findings) {
    if (face->overlap_cause) {
        tb_findings_add(findings, usable ? TB_CODE_FACE_UV_SHARED : TB_CODE_FACE_UV_OVERLAP,
                        usable ? tb_place_point(face->centre) : (tb_place){0},
                        "the UVs overlap on %.0f%% of the face: %s", 100 * face->overlap,
                        face->overlap_cause);
    }
    bool has_other_side =
        tb_face_target_get(convention.target)->other_channel >= 0 || convention.stores_other_side;
    if (usable && !has_other_side) {
        check_mirror(face, convention, findings);
    }
}
