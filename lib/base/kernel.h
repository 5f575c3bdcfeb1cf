/* Run-time dispatch for inner loops. */
#ifndef TOONBAKE_BASE_KERNEL_H
#define TOONBAKE_BASE_KERNEL_H

/* Compiles a static function once for AVX2 and once for any x86-64, and picks at load time. Both
 * give the same bits, since contraction is off, as long as no float sum is reordered. It needs GCC
 * and ifunc; cmake/Avx2Twin.cmake serves Windows and Clang. */
#if defined(__x86_64__) && defined(__linux__) && !defined(__clang__) && !defined(TB_PORTABLE)
#define TB_KERNEL __attribute__((target_clones("avx2", "default")))
#else
#define TB_KERNEL
#endif

/* For what a kernel calls, which must be inlined to share its instructions. */
#define TB_INLINE static inline __attribute__((always_inline))

/* Below about so many cheap steps, waking a second thread costs more than it saves. */
#define TB_PARALLEL_WORK 65536

#endif
