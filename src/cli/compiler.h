// The command lines that compile and link a game. They run in the game's folder, and take paths from there.
#pragma once

#include "cli/jobs.h"

// How every compiler reads a game. A fused multiply-add would give other bits than WebAssembly does. The
// errors are for what would otherwise crash, such as a step passed where a world is wanted.
#define TDI_GAME_FLAGS                                                                  \
    "-std=c17 -ffp-contract=off -fno-math-errno -fvisibility=hidden -iquote src -Wall " \
    "-Werror=implicit-function-declaration -Werror=incompatible-pointer-types -Werror=int-conversion"

typedef enum tdi_target { TDI_NATIVE, TDI_WASM, TDI_TARGET_COUNT } tdi_target;

// A digest of everything besides the sources on which an object depends: compiler, flags and engine.
uint64_t tdi_compiler_digest(tdi_target target);

// The same for a whole build, which may also hold the engine's archives.
bool tdi_linker_digest(tdi_target target, uint64_t *digest, td_error *error);

// The job also writes `rules`: the files that went into the object, as a makefile has them.
tdi_job tdi_compile_job(tdi_target target, const char *source, const char *object, const char *rules);

// Makes a shared library or a WebAssembly module. One of the inputs must define td_game_build_id_.
tdi_job tdi_link_job(tdi_target target, const tdi_names *inputs, const char *output);
