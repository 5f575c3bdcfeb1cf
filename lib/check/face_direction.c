/* Which way a face map runs. For light from the right, values must rise toward the right, and for
 * light from the left they must fall. A map that runs the wrong way was either made for the other
 * side or inverted, and each has its own cure. */
#include "base/kernel.h"
#include "check/face_planes.h"

#define CLEAR_RATIO 2     /* one count must be so many times another to decide anything */
#define NOSE_SHARE 0.005  /* of the steps: with fewer against the slope, no nose is painted */
#define NOSE_OFFSET 0.25  /* tiles by which a nose's shadow must stand off the face's middle */
#define FRAME_PROBES 64   /* along each side of the image */
#define NEAR_AN_END 0.02F /* of black or white */

typedef struct slope {
    const face_planes *planes;
    tb_face_side side;
    int sign;
} slope;

typedef struct steps {
    tally rising;
    tally falling;
} steps;

TB_KERNEL static uint32_t count_steps(const void *context, int y, int first, int end) {
    const slope *self = context;
    const uint16_t *row = face_row(self->planes, self->side, y);
    uint32_t count = 0;
    for (int x = tb_max_int(first, 1); x < end; x++) {
        bool here = face_code_moves(row[x]);
        bool before = face_code_moves(row[x - 1]);
        count += here & before & (self->sign * (row[x] - row[x - 1]) > 0);
    }
    return count;
}

/* Steps toward the face's right. */
static steps find_steps(const face_planes *planes, tb_face_side side) {
    int rightward = planes->backward ? -1 : 1;
    return (steps){face_tally(planes, count_steps, &(slope){planes, side, rightward}),
                   face_tally(planes, count_steps, &(slope){planes, side, -rightward})};
}

static bool outnumbers(const tally *many, const tally *few) {
    return tb_tally_count(many) > CLEAR_RATIO * tb_tally_count(few);
}

typedef enum reversal { REVERSAL_UNKNOWN, REVERSAL_MIRRORED, REVERSAL_INVERTED } reversal;

/* What lies around a face is left black, and only inverting turns it white. */
static reversal judge_by_surroundings(const tb_face_subject *subject) {
    const tb_image *map = subject->map;
    int channel = tb_face_channel_of(subject->convention, false);
    int black = 0;
    int white = 0;
    for (int i = 0; i < FRAME_PROBES; i++) {
        float along = ((float)i + 0.5F) / FRAME_PROBES;
        const tb_vec2 probes[] = {{along, 0}, {along, 1}, {0, along}, {1, along}};
        for (size_t k = 0; k < TB_COUNT(probes); k++) {
            tb_vec4 tap = tb_image_sample(map, probes[k].x, probes[k].y);
            float value = (const float[]){tap.x, tap.y, tap.z, tap.w}[channel];
            black += value < NEAR_AN_END;
            white += value > 1 - NEAR_AN_END;
        }
    }
    /* A map that fills its image is black along one side and white along another. */
    if (black > white + 2 * FRAME_PROBES) {
        return REVERSAL_MIRRORED;
    }
    return white > black + 2 * FRAME_PROBES ? REVERSAL_INVERTED : REVERSAL_UNKNOWN;
}

static double mean_column(const tally *found) {
    double sum = 0;
    for (int row = 0; row < TALLY_TILES; row++) {
        for (int column = 0; column < TALLY_TILES; column++) {
            sum += (double)column * found->tiles[row][column];
        }
    }
    return sum / (double)tb_tally_count(found);
}

/* The nose's shadow and the cheek's patch of light run against the slope. They lie on the half
 * that is away from the light, so on the left unless the map is mirrored. */
static reversal judge_by_nose(const face_planes *planes, const steps *found) {
    double against = (double)tb_tally_count(&found->rising);
    if (against <= NOSE_SHARE * (double)tb_tally_count(&found->falling)) {
        return REVERSAL_UNKNOWN;
    }
    double offset = mean_column(&found->rising) - mean_column(&found->falling);
    if (fabs(offset) < NOSE_OFFSET) {
        return REVERSAL_UNKNOWN;
    }
    bool on_the_right = (offset > 0) != planes->backward;
    return on_the_right ? REVERSAL_MIRRORED : REVERSAL_INVERTED;
}

static void tell_reversal(const face_planes *planes, const steps *found, tb_findings *findings) {
    static const char *const causes[] = {
        [REVERSAL_UNKNOWN] = "it was made for light from the left, or else it is inverted",
        [REVERSAL_MIRRORED] = "it was made for light from the left",
        [REVERSAL_INVERTED] = "it is inverted"};
    reversal cause = judge_by_nose(planes, found);
    if (cause == REVERSAL_UNKNOWN) {
        cause = judge_by_surroundings(planes->subject);
    }
    size_t falling = tb_tally_count(&found->falling);
    tb_findings_add(findings, TB_CODE_FACE_REVERSED, tb_tally_place(&found->falling),
                    "its values fall toward the right on %.0f%% of the face, so the side away from "
                    "the light is lit: %s",
                    percent_of(falling, falling + tb_tally_count(&found->rising)), causes[cause]);
    if (cause == REVERSAL_INVERTED) {
        tb_findings_advise(findings, "Invert the map, or bake it again with `invert`.");
        tb_findings_fix(findings, "face refine", "invert");
    }
}

static void check_other_side(const face_planes *planes, tb_findings *findings) {
    const tb_face_target *target = tb_face_target_get(planes->subject->convention.target);
    steps found = find_steps(planes, TB_SIDE_LEFT);
    bool blank = tb_tally_count(&found.rising) + tb_tally_count(&found.falling) == 0;
    if (target->other_channel >= 0 && (blank || outnumbers(&found.rising, &found.falling))) {
        tb_findings_add(findings, TB_CODE_FACE_ONE_SIDED, (tb_place){0},
                        "%s reads %c for light from the left, and %c is no mirror image of %c",
                        target->name, "RGBA"[target->other_channel], "RGBA"[target->other_channel],
                        "RGBA"[target->channel]);
        tb_findings_fix(findings, "face refine", "from=linear target=%s", target->name);
    }
}

bool tb_check_face_direction(const face_planes *planes, tb_findings *findings) {
    size_t before = findings->count;
    steps found = find_steps(planes, TB_SIDE_RIGHT);
    if (outnumbers(&found.falling, &found.rising)) {
        tell_reversal(planes, &found, findings);
    } else if (outnumbers(&found.rising, &found.falling)) {
        check_other_side(planes, findings);
    }
    return findings->count == before;
}
