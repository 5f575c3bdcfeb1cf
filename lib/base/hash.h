/* For hash tables. No file keeps these hashes. */
#ifndef TOONBAKE_BASE_HASH_H
#define TOONBAKE_BASE_HASH_H

#include <stdint.h>

/* 2^64 over the golden ratio: a product with it is best mixed in its top bits (Knuth, TAOCP 6.4).
 */
#define TB_HASH_FACTOR 0x9E3779B97F4A7C15U

/* Takes one more word into a hash. */
static inline uint64_t tb_hash_add(uint64_t hash, uint64_t word) {
    return (hash ^ hash >> 32 ^ word) * TB_HASH_FACTOR;
}

/* A number's hash, for sums that tell whether two sets are the same. */
static inline uint64_t tb_hash_scramble(uint32_t number) {
    return tb_hash_add(tb_hash_add(0, number + (uint64_t)1), 0);
}

#endif
