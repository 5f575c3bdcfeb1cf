/* Clipped values and the bounds on the bands make this least squares with inequalities. Each round
 * is a sweep of projected coordinate descent, which always gains and so cannot cycle, and then a
 * Newton step on the rows that bind, kept only in the lanes that it helps. */
#include "ramp/solve.h"

#include "base/kernel.h"

#include <string.h>

#define MOST_ROUNDS 24
#define SETTLED 2e-3F /* a round that gains less in every lane is the last; in codes squared */
#define PATIENCE 4    /* a fit may yet gain this many times what its last round did */
#define DAMPING 1e-3F /* holds still a band that only clipped rows see */
#define PINNED 1e12F  /* the stiffness of a band at a bound that its rows push against */
#define STEP_TRIES 3  /* each a third as long as the last */

/* The vector loop, which declares `lane`. */
#define EACH_LANE _Pragma("omp simd") for (int lane = 0; lane < LANES; lane++)

typedef float lanes[LANES];

bool tb_solver_start(solver *self, int height, int most_source_rows, tb_arena *arena) {
    self->matrix.height = height;
    self->matrix.weights = TB_NEW(arena, float, (size_t)height *TB_MAX_RESTORED_BANDS);
    self->matrix.taps = TB_NEW(arena, float, (size_t)most_source_rows);
    self->errors = tb_arena_alloc(arena, (size_t)height, sizeof *self->errors);
    size_t entries = (size_t)TB_MAX_RESTORED_BANDS * TB_MAX_RESTORED_BANDS;
    self->normal = tb_arena_adopt(arena, tb_alloc(entries, sizeof *self->normal));
    return self->normal && self->matrix.weights && self->matrix.taps && self->errors;
}

void tb_solver_assume(solver *self, const hypothesis *account) {
    mixing *matrix = &self->matrix;
    int height = matrix->height;
    int from = account->source_height;
    matrix->bands = account->shape.bands;
    memset(matrix->weights, 0, (size_t)matrix->bands * (size_t)height * sizeof(float));
    for (int band = 0; band < matrix->bands; band++) {
        matrix->first[band] = height;
        matrix->end[band] = 0;
    }
    int reach = tb_resample_reach(&account->resampler, from, height);
    for (int y = 0; y < height; y++) {
        int first = tb_resample_weights(&account->resampler, from, height, y, matrix->taps);
        first = account->from_corner ? y * from / height : first;
        for (int i = 0; i < reach; i++) {
            if (matrix->taps[i] != 0) {
                int band = tb_ramp_row_band(account->shape, from, first + i);
                matrix->weights[band * height + y] += matrix->taps[i];
                matrix->first[band] = tb_min_int(matrix->first[band], y);
                matrix->end[band] = y + 1;
            }
        }
    }
    matrix->span = 1;
    for (int band = 0; band < matrix->bands; band++) {
        for (int other = band + matrix->span; other < matrix->bands; other++) {
            if (matrix->first[other] < matrix->end[band]) {
                matrix->span = other - band + 1;
            }
        }
    }
}

TB_INLINE const float *band_weights(const mixing *matrix, int band) {
    return matrix->weights + band * matrix->height;
}

TB_INLINE float binding_error(const solver *self, const observed_row *rows, int y, int lane) {
    return tb_clamp(self->errors[y][lane], rows[y].least[lane], rows[y].most[lane]);
}

/* Moves one band toward `wanted`, within its bounds, and its rows' errors with it. */
TB_INLINE void move_band(solver *self, int band, const float *wanted) {
    const mixing *matrix = &self->matrix;
    lanes step;
    EACH_LANE {
        float value = tb_clamp(wanted[lane], 0, WHITE);
        step[lane] = value - self->bands[band][lane];
        self->bands[band][lane] = value;
    }
    for (int y = matrix->first[band]; y < matrix->end[band]; y++) {
        float weight = band_weights(matrix, band)[y];
        EACH_LANE {
            self->errors[y][lane] -= weight * step[lane];
        }
    }
}

/* How hard a band's rows pull it up. */
TB_INLINE void pull_on(const solver *self, const observed_row *rows, int band, float *pull) {
    const mixing *matrix = &self->matrix;
    memset(pull, 0, sizeof(lanes));
    for (int y = matrix->first[band]; y < matrix->end[band]; y++) {
        float weight = band_weights(matrix, band)[y];
        EACH_LANE {
            pull[lane] += weight * rows[y].weight[lane] * binding_error(self, rows, y, lane);
        }
    }
}

TB_INLINE void sweep(solver *self, const observed_row *rows) {
    const mixing *matrix = &self->matrix;
    for (int band = 0; band < matrix->bands; band++) {
        lanes stiffness = {0};
        for (int y = matrix->first[band]; y < matrix->end[band]; y++) {
            float weight = band_weights(matrix, band)[y];
            EACH_LANE {
                stiffness[lane] += weight * weight * rows[y].weight[lane];
            }
        }
        lanes wanted;
        pull_on(self, rows, band, wanted);
        EACH_LANE {
            wanted[lane] = self->bands[band][lane] + wanted[lane] / (stiffness[lane] + DAMPING);
        }
        move_band(self, band, wanted);
    }
}

/* Fills each lane's sum of squares, and the solver's totals. */
TB_INLINE void measure(solver *self, const observed_row *rows, float *sums) {
    lanes worst = {0};
    memset(sums, 0, sizeof(lanes));
    for (int y = 0; y < self->matrix.height; y++) {
        EACH_LANE {
            float error = binding_error(self, rows, y, lane);
            float square = error * error * rows[y].weight[lane];
            sums[lane] += square;
            worst[lane] = tb_max(square, worst[lane]);
        }
    }
    self->squares = self->worst = 0;
    for (int lane = 0; lane < LANES; lane++) {
        self->squares += sums[lane];
        self->worst = tb_max(worst[lane], self->worst);
    }
    self->worst = sqrtf(self->worst);
}

/* The normal equations of the rows that bind: entry [band][d] couples band and band + d. */
TB_INLINE void assemble(solver *self, const observed_row *rows, lanes *pulls) {
    const mixing *matrix = &self->matrix;
    for (int band = 0; band < matrix->bands; band++) {
        lanes *entries = self->normal + band * matrix->span;
        memset(entries, 0, (size_t)matrix->span * sizeof *entries);
        for (int y = matrix->first[band]; y < matrix->end[band]; y++) {
            lanes held;
            EACH_LANE {
                bool binds = binding_error(self, rows, y, lane) == self->errors[y][lane];
                float weight = rows[y].weight[lane] * band_weights(matrix, band)[y];
                held[lane] = binds ? weight : 0;
            }
            for (int d = 0; d < matrix->span && band + d < matrix->bands; d++) {
                float weight = band_weights(matrix, band + d)[y];
                EACH_LANE {
                    entries[d][lane] += held[lane] * weight;
                }
            }
        }
        pull_on(self, rows, band, pulls[band]);
        EACH_LANE {
            float bound = pulls[band][lane] > 0 ? WHITE : 0;
            entries[0][lane] += self->bands[band][lane] == bound ? PINNED : DAMPING;
        }
    }
}

/* Gaussian elimination within the band of the matrix. It turns the pulls into steps. */
TB_INLINE void eliminate(solver *self, lanes *steps) {
    int span = self->matrix.span;
    int bands = self->matrix.bands;
    for (int band = 0; band < bands; band++) {
        lanes *entries = self->normal + band * span;
        EACH_LANE {
            entries[0][lane] = 1 / tb_max(entries[0][lane], DAMPING);
        }
        for (int d = 1; d < span && band + d < bands; d++) {
            lanes factor;
            EACH_LANE {
                factor[lane] = entries[d][lane] * entries[0][lane];
                steps[band + d][lane] -= factor[lane] * steps[band][lane];
            }
            for (int e = d; e < span; e++) {
                EACH_LANE {
                    entries[d * span + e - d][lane] -= factor[lane] * entries[e][lane];
                }
            }
        }
    }
    for (int band = bands - 1; band >= 0; band--) {
        lanes *entries = self->normal + band * span;
        for (int d = 1; d < span && band + d < bands; d++) {
            EACH_LANE {
                steps[band][lane] -= entries[d][lane] * steps[band + d][lane];
            }
        }
        EACH_LANE {
            steps[band][lane] *= entries[0][lane];
        }
    }
}

TB_INLINE void newton_step(solver *self, const observed_row *rows, float *sums) {
    lanes steps[TB_MAX_RESTORED_BANDS];
    lanes start[TB_MAX_RESTORED_BANDS];
    lanes before;
    lanes length;
    measure(self, rows, before);
    assemble(self, rows, steps);
    eliminate(self, steps);
    memcpy(start, self->bands, (size_t)self->matrix.bands * sizeof(lanes));
    EACH_LANE {
        length[lane] = 1;
    }
    for (int tries = 1, worse = 1; worse && tries <= STEP_TRIES + 1; tries++) {
        for (int band = 0; band < self->matrix.bands; band++) {
            lanes wanted;
            EACH_LANE {
                float step = length[lane] * steps[band][lane];
                wanted[lane] = start[band][lane] + (length[lane] > 0 ? step : 0);
            }
            move_band(self, band, wanted);
        }
        measure(self, rows, sums);
        worse = 0;
        for (int lane = 0; lane < LANES; lane++) {
            if (sums[lane] > before[lane] + SETTLED) {
                length[lane] = tries < STEP_TRIES ? length[lane] / 3 : 0;
                worse = 1;
            }
        }
    }
}

TB_KERNEL static void descend(solver *self, const observed_row *rows, float hopeless) {
    const mixing *matrix = &self->matrix;
    for (int y = 0; y < matrix->height; y++) {
        memcpy(self->errors[y], rows[y].value, sizeof(lanes));
    }
    memset(self->bands, 0, (size_t)matrix->bands * sizeof(lanes));
    for (int band = 0; band < matrix->bands; band++) {
        move_band(self, band, rows[(2 * band + 1) * matrix->height / (2 * matrix->bands)].value);
    }
    lanes sums;
    measure(self, rows, sums);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        float total = self->squares;
        lanes before;
        memcpy(before, sums, sizeof before);
        sweep(self, rows);

        newton_step(self, rows, sums);
        float gain = 0;
        for (int lane = 0; lane < LANES; lane++) {
            gain = tb_max(before[lane] - sums[lane], gain);
        }
        if (gain < SETTLED || self->squares - PATIENCE * (total - self->squares) > hopeless) {
            return;
        }
    }
}

void tb_solve(solver *self, const observed_row *rows, float hopeless) {
    descend(self, rows, hopeless);
}
