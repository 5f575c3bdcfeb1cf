#ifndef TOONBAKE_BASE_FINGERPRINT_H
#define TOONBAKE_BASE_FINGERPRINT_H

#include <libdeflate.h>
#include <stdint.h>

/* Two checksums of some bytes, which tell contents apart. `so_far` is 0, or what came before. */
static inline uint64_t tb_fingerprint(uint64_t so_far, const void *data, size_t size) {
    uint64_t crc = libdeflate_crc32((uint32_t)(so_far >> 32), data, size);
    return crc << 32 | libdeflate_adler32((uint32_t)so_far, data, size);
}

#endif
