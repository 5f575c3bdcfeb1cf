/* cmocka, with the headers that it needs before it, and seeded random numbers. */
#ifndef TOONBAKE_TESTS_UNIT_H
#define TOONBAKE_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

/* From 0 up to 1, by the top bits of Knuth's linear congruential generator. */
static inline float random_unit(uint64_t *seed) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (float)(*seed >> 40) / (float)(1 << 24);
}

#endif
