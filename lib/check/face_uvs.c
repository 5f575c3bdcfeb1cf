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

tb_status tb_check_face_uvs(const tb_scene *scene, const tb_selection *selection,
                            tb_face_convention convention, tb_arena *arena, tb_face_mesh *face,
                            tb_findings *findings, tb_log *log) {
    tb_log survey = {0}; /* its warning of an overlap becomes a finding */
    tb_status status = tb_face_mesh_create(scene, selection, arena, face, &survey);
    bool refused_for_overlap = status == TB_BAD_INPUT && face->overlap_cause;
    if (status != TB_OK && !refused_for_overlap) {
        return tb_fail(log, status, "%s", survey.error);
    }
    if (face->overlap_cause) {
        tb_findings_add(
            findings, refused_for_overlap ? TB_CODE_FACE_UV_OVERLAP : TB_CODE_FACE_UV_SHARED,
            refused_for_overlap ? (tb_place){0} : tb_place_point(face->centre),
            "the UVs overlap on %.0f%% of the face: %s", 100 * face->overlap, face->overlap_cause);
    }
    if (refused_for_overlap) {
        face->surface = NULL;
    } else if (tb_face_target_get(convention.target)->other_channel < 0) {
        check_mirror(face, convention, findings);
    }
    return TB_OK;
}
