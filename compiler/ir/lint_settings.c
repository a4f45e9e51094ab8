#include "compiler/ir/lint_settings.h"

#define NAME_OF(id, name, level) name,
#define LEVEL_OF(id, name, level) UG_LEVEL_##level,

const char *const ug_lint_rule_names[] = {UG_LINT_RULES(NAME_OF) NULL};
const char *const ug_lint_level_names[] = {"off", "note", "warning", "error", NULL};
const ug_lint_level ug_default_lint_levels[UG_LINT_RULE_COUNT] = {UG_LINT_RULES(LEVEL_OF)};
