/* `stats --sizes`: where each pack's bytes go. */
#ifndef UG_SIZES_H
#define UG_SIZES_H

#include "compiler/cli/arguments.h"

ug_status ug_print_sizes(ug_arena *arena, const ug_arguments *arguments,
                         ug_compile_options options);

#endif
