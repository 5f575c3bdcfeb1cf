/* The fuzz targets. Each takes any bytes, and aborts if the product breaks a promise on them. */
#ifndef TOONBAKE_TESTS_TARGETS_H
#define TOONBAKE_TESTS_TARGETS_H

#include "base/memory.h"

typedef struct fuzz_target {
    const char *name;
    const char *file; /* what the input is called in the memory folder */
    tb_status (*run)(const char *file, tb_span input, tb_log *log);
} fuzz_target;

/* NULL if there is none of that name. */
const fuzz_target *fuzz_target_named(const char *name);

/* Demands that a refusal has a message and a fitting status, and returns the status. */
tb_status fuzz_run(const fuzz_target *target, tb_span input);

void fuzz_broken(const char *promise, const char *file, int line) __attribute__((noreturn));
#define DEMAND(promise) ((promise) ? (void)0 : fuzz_broken(#promise, __FILE__, __LINE__))

tb_status fuzz_model(const char *file, tb_span input, tb_log *log);
tb_status fuzz_image(const char *file, tb_span input, tb_log *log);
tb_status fuzz_psd(const char *file, tb_span input, tb_log *log);
tb_status fuzz_gradient(const char *file, tb_span input, tb_log *log);
tb_status fuzz_spec(const char *file, tb_span input, tb_log *log);
tb_status fuzz_rig(const char *file, tb_span input, tb_log *log);
tb_status fuzz_unity(const char *file, tb_span input, tb_log *log);
tb_status fuzz_unity_project(const char *file, tb_span input, tb_log *log);
tb_status fuzz_import(const char *file, tb_span input, tb_log *log);
tb_status fuzz_seal(const char *file, tb_span input, tb_log *log);
tb_status fuzz_vrm(const char *file, tb_span input, tb_log *log);
tb_status fuzz_look(const char *file, tb_span input, tb_log *log);
tb_status fuzz_manifest(const char *file, tb_span input, tb_log *log);
tb_status fuzz_commands(const char *file, tb_span input, tb_log *log);
tb_status fuzz_request(const char *file, tb_span input, tb_log *log);
tb_status fuzz_edit(const char *file, tb_span input, tb_log *log);

#endif
