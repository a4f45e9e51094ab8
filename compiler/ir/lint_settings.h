/* The lint's rules, and what a material, its class and its project say about them. */
#ifndef UG_LINT_SETTINGS_H
#define UG_LINT_SETTINGS_H

#include "compiler/support/diagnostics.h"

/* Enumerator, name and default level. Users write the names, so they never change. */
#define UG_LINT_RULES(X) \
    X(ALBEDO, "albedo", ERROR) \
    X(METALLIC, "metallic", ERROR) \
    X(COLOR_SPACE, "color_space", ERROR) \
    X(NORMAL_LENGTH, "normal_length", ERROR) \
    X(NORMAL_GREEN, "normal_green", ERROR) \
    X(TEXTURE_FILE, "texture_file", WARNING) \
    X(TEXTURE_SIZE, "texture_size", WARNING) \
    X(ENERGY, "energy", WARNING) \
    X(UNIFORM_ROUGHNESS, "uniform_roughness", WARNING) \
    X(FINE_DETAIL, "fine_detail", WARNING) \
    X(TILING_SEAM, "tiling_seam", WARNING) \
    X(DOUBLE_TINT, "double_tint", WARNING) \
    X(RAW_TINT, "raw_tint", WARNING) \
    X(REPEATED_TINT, "repeated_tint", WARNING) \
    X(TIER_SHADOWS, "tier_shadows", WARNING) \
    X(TIER_SIGHT, "tier_sight", WARNING) \
    X(TIER_COST, "tier_cost", WARNING) \
    X(UNUSED, "unused", WARNING) \
    X(NAME, "name", WARNING)

#define UG_LINT_ENUMERATOR(id, ...) UG_LINT_##id,
typedef enum ug_lint_rule { UG_LINT_RULES(UG_LINT_ENUMERATOR) UG_LINT_RULE_COUNT } ug_lint_rule;

typedef enum ug_lint_level {
    UG_LEVEL_OFF,
    UG_LEVEL_NOTE,
    UG_LEVEL_WARNING,
    UG_LEVEL_ERROR
} ug_lint_level;

/* Each is in the order of its enumeration, and ends in a null. */
extern const char *const ug_lint_rule_names[];
extern const char *const ug_lint_level_names[];

extern const ug_lint_level ug_default_lint_levels[UG_LINT_RULE_COUNT];

typedef struct ug_lint_settings {
    uint8_t levels[UG_LINT_RULE_COUNT];
    uint32_t max_texture_size; /* Of a side, or 0. */
    bool first_person;
    const char *missed_pattern; /* The pattern that the name does not match, or "". */
    ug_location name_where;
} ug_lint_settings;

#endif
