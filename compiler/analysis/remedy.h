/* The smallest change of forms that brings a tier within its budget. */
#ifndef UG_REMEDY_H
#define UG_REMEDY_H

#include "compiler/ir/unit.h"

/* It applies to every term that one place in the source makes, as an edit there would. */
typedef struct ug_form_change {
    const ug_term *term; /* The first of them. */
    const char *form;
} ug_form_change;

typedef struct ug_remedy {
    bool fits;
    UG_ARRAY(ug_form_change) changes;
    ug_cost cost; /* With the changes. If nothing fits, the least of each metric that was seen. */
} ug_remedy;

/* Changes the fewest terms; of those ways, it turns the fewest off, then steps down the fewest
 * forms, then keeps the most instructions. The result is fair, and holds for every variant and
 * metric. With too many ways to try, it settles for one in which no change is needless. `tier` is
 * among the unit's. */
ug_remedy ug_find_remedy(ug_arena *arena, const ug_unit *unit, const ug_source_material *material,
                         uint32_t tier);

/* Whether one call in the source made both. */
bool ug_same_call(const ug_term *a, const ug_term *b);

#endif
