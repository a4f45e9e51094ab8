#include "compiler/cli/arguments.h"

#include "compiler/eval/mesh.h"
#include "compiler/support/names.h"

static const char *const stats_formats[] = {"text", "json", NULL};
static const char *const levels[] = {"0", "1", NULL};

const ug_flag_spec ug_flags[UG_FLAG_COUNT] = {
    [UG_FLAG_OUTPUT] = {"--output", 'o', UG_VALUE, "OUT", "where to write", NULL},
    [UG_FLAG_TARGET] = {"--target", 0, UG_LIST, "TARGET,...", "only these targets",
                        ug_target_names},
    [UG_FLAG_MATERIAL] = {"--material", 0, UG_VALUE, "NAME", "only this material", NULL},
    [UG_FLAG_TIER] = {"--tier", 0, UG_LIST, "TIER,...", "only these tiers", NULL},
    [UG_FLAG_PASS] = {"--pass", 0, UG_VALUE, "PASS", "this pass (default: color)", NULL},
    [UG_FLAG_OPTION] = {"--option", 0, UG_LIST_OR_NOTHING, "OPTION,...",
                        "the options that are on, '' for none (default: the costliest)", NULL},
    [UG_FLAG_LOOSE] = {"--loose", 0, UG_SWITCH, NULL,
                       "also write each shader, and reflection.json, as files", NULL},
    [UG_FLAG_DEPFILE] = {"--depfile", 0, UG_VALUE, "FILE",
                         "list the files that were read, for make or Ninja", NULL},
    [UG_FLAG_HEADER] = {"--header", 0, UG_VALUE, "FILE",
                        "write C structs for the blocks, and constants", NULL},
    [UG_FLAG_WATCH] = {"--watch", 0, UG_SWITCH, NULL, "keep rebuilding what changes", NULL},
    [UG_FLAG_SIZES] = {"--sizes", 0, UG_SWITCH, NULL, "print where each pack's bytes go instead",
                       NULL},
    [UG_FLAG_VALIDATE] = {"--validate", 0, UG_SWITCH, NULL,
                          "pass the GLSL, ESSL and HLSL through glslang", NULL},
    [UG_FLAG_VARIANTS] = {"--variants", 0, UG_SWITCH, NULL,
                          "a row for each variant instead of each tier", NULL},
    [UG_FLAG_STATS_FORMAT] = {"--format", 0, UG_VALUE, "FORMAT", "how to print", stats_formats},
    [UG_FLAG_IR] = {"--ir", 0, UG_SWITCH, NULL, "print the intermediate representation", NULL},
    [UG_FLAG_CODE] = {"--code", 0, UG_VALUE, "TARGET", "print the code",
                      ug_target_names + UG_TARGET_GLSL},
    [UG_FLAG_OPTIMIZE] = {"--optimize", 'O', UG_VALUE, "LEVEL",
                          "0 leaves the code as written (default: 1)", levels},
    [UG_FLAG_PRESHADER] = {"--preshader", 0, UG_SWITCH, NULL,
                           "leave work on parameters to the runtime", NULL},
    [UG_FLAG_VIEW] = {"--view", 0, UG_VALUE, "VIEW", "what to show (default: lit)", NULL},
    [UG_FLAG_SHAPE] = {"--shape", 0, UG_VALUE, "SHAPE", "what to draw on", ug_shape_names},
    [UG_FLAG_SCALE] = {"--scale", 0, UG_VALUE, "X,Y,Z", "the shape's scale (default: 1)", NULL},
    [UG_FLAG_PREVIEW_SIZE] = {"--size", 0, UG_NUMBER, "N", "pixels across each tile (default: 256)",
                              NULL},
    [UG_FLAG_SET] = {"--set", 0, UG_REPEATED, "NAME=VALUE",
                     "set a parameter, or an input such as frame.time", NULL},
    [UG_FLAG_PREVIEW_OPTION] = {"--option", 0, UG_LIST_OR_NOTHING, "OPTION,...",
                                "the options that are on (default: none)", NULL},
    [UG_FLAG_PROJECT] = {"--project", 0, UG_VALUE, "FILE",
                         "the project file (default: the nearest underglow.lua)", NULL},
    [UG_FLAG_JOBS] = {"--jobs", 'j', UG_NUMBER, "N", "threads (default: one per core)", NULL},
    [UG_FLAG_VERBOSE] = {"--verbose", 'v', UG_SWITCH, NULL, "say how much was built", NULL},
    [UG_FLAG_HELP] = {"--help", 'h', UG_SWITCH, NULL, "print this help", NULL},
};
