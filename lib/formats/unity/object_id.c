/* Since 2019, an object in an imported model has for its id the XXH64 hash of
 * "Type:CLASS->PLACE0". The hash follows Yann Collet's specification, with a seed of 0. */
#include "base/bytes.h"
#include "base/text.h"
#include "formats/unity/unity.h"

#define LONGEST_PLACE 4096
#define STRIPE 32
#define PRIME_1 0x9E3779B185EBCA87U
#define PRIME_2 0xC2B2AE3D27D4EB4FU
#define PRIME_3 0x165667B19E3779F9U
#define PRIME_4 0x85EBCA77C2B2AE63U
#define PRIME_5 0x27D4EB2F165667C5U

static uint64_t rotated(uint64_t value, int bits) {
    return value << bits | value >> (64 - bits);
}

static uint64_t mixed_in(uint64_t sum, uint64_t word) {
    return rotated(sum + word * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(tb_reader *in) {
    static const int turns[4] = {1, 7, 12, 18};
    uint64_t lanes[4] = {PRIME_1 + PRIME_2, PRIME_2, 0, 0 - PRIME_1};
    while (tb_reader_left(in) >= STRIPE) {
        for (int i = 0; i < 4; i++) {
            lanes[i] = mixed_in(lanes[i], tb_read_uint(in, 8));
        }
    }
    uint64_t hash = 0;
    for (int i = 0; i < 4; i++) {
        hash += rotated(lanes[i], turns[i]);
    }
    for (int i = 0; i < 4; i++) {
        hash = (hash ^ mixed_in(0, lanes[i])) * PRIME_1 + PRIME_4;
    }
    return hash;
}

int64_t tb_unity_object_id(const char *type, const char *place) {
    char text[LONGEST_PLACE];
    tb_format(text, sizeof text, "Type:%s->%s0", type, place);
    size_t size = strlen(text);
    tb_reader in = {tb_span_of(text)};
    uint64_t hash = (size >= STRIPE ? hash_stripes(&in) : PRIME_5) + size;
    while (tb_reader_left(&in) >= 8) {
        hash = rotated(hash ^ mixed_in(0, tb_read_uint(&in, 8)), 27) * PRIME_1 + PRIME_4;
    }
    if (tb_reader_left(&in) >= 4) {
        hash = rotated(hash ^ tb_read_uint(&in, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    }
    while (tb_reader_left(&in) > 0) {
        hash = rotated(hash ^ tb_read_uint(&in, 1) * PRIME_5, 11) * PRIME_1;
    }
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return (int64_t)(hash ^ hash >> 32);
}
