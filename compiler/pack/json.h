/* cJSON with an arena's manners: running out of memory leaves for the guard, and leaks nothing. */
#ifndef UG_JSON_H
#define UG_JSON_H

#include <cjson/cJSON.h>

#include "compiler/pack/compiled.h"

typedef void ug_json_filler(ug_arena *arena, cJSON *root, const ug_compiled *material);

/* The text of the object that `fill` fills. Indented, it ends in a newline; else it has none. */
const char *ug_json_text(ug_arena *arena, ug_json_filler *fill, const ug_compiled *material,
                         bool indented);

/* The same, about anything. */
const char *ug_json_document(ug_arena *arena,
                             void (*fill)(ug_arena *arena, cJSON *root, const void *context),
                             const void *context, bool indented);

/* Adds a new item to an object, or with no key to an array, and returns it. */
cJSON *ug_json_add(cJSON *parent, const char *key, cJSON *item);
void ug_json_string(cJSON *parent, const char *key, const char *string);
void ug_json_number(cJSON *parent, const char *key, double number);
void ug_json_bool(cJSON *parent, const char *key, bool value);

/* Adds a key for each metric that is not UG_UNLIMITED. */
void ug_json_cost(cJSON *object, const ug_cost *cost);

/* Adds "tiers", with the cost and budget of each. */
void ug_json_tiers(cJSON *object, const ug_compiled *material);

#endif
