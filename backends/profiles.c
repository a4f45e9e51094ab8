/* The GPUs that are built in. docs/reference/cycles.md says where each rate comes from. */
#include <stddef.h>

#include "backends/cycles.h"

/* A name; the rates of arithmetic, half, logic, rounding, special, texture, varying and output;
 * interpolation; and whether it was measured. */
#define PROFILES(X) \
    X("hopper", {128, 128, 64, 16, 16, 4, 16, 2}, 2, true) \
    X("ivy_bridge", {128, 128, 64, 64, 32, 16, 64, 2}, 2, false) \
    X("steam_deck", {64, 128, 64, 64, 16, 4, 32, 2}, 2, false) \
    X("mali", {64, 128, 64, 64, 16, 4, 8, 2}, 0, false) \
    X("adreno", {64, 128, 64, 64, 8, 4, 32, 2}, 1, false)

#define NAME(name, ...) name,
#define ROW(...) {__VA_ARGS__},
const char *const ug_profile_names[] = {PROFILES(NAME) NULL};
const ug_profile ug_profiles[] = {PROFILES(ROW)};
