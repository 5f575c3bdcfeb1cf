/* Where kernels cannot be picked one by one, the build adds a copy of the library for AVX2. See
 * cmake/Avx2Twin.cmake. Both copies give the same bytes. */
#ifndef TOONBAKE_JOBS_TWIN_H
#define TOONBAKE_JOBS_TWIN_H

/* Starts a public call: returns its twin's result instead, if the processor can run that. */
#ifdef TB_HAS_AVX2_TWIN
#define TB_PREFER_TWIN(call, ...)                                                                  \
    do {                                                                                           \
        extern __typeof__(call) avx2_##call;                                                       \
        if (__builtin_cpu_supports("avx2")) {                                                      \
            return avx2_##call(__VA_ARGS__);                                                       \
        }                                                                                          \
    } while (0)
#else
#define TB_PREFER_TWIN(call, ...) (void)0
#endif

#endif
