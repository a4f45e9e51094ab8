/* Checks what every pass must leave true of a graph. */
#ifndef UG_VERIFY_H
#define UG_VERIFY_H

#include "compiler/ir/graph.h"

/* Null, or what is wrong with the first node that breaks a rule, which is then `*culprit`. */
const char *ug_find_broken_rule(const ug_graph *graph, ug_ref *culprit);

/* Whether the compiler checks its own work: in debug builds, and where UNDERGLOW_VERIFY is set, as
 * it is for the tests. */
bool ug_is_verifying(void);

/* If so, reports a broken rule as a fault of the pass that made the graph. False if there was one.
 */
bool ug_verify(const ug_graph *graph, const char *pass, ug_diagnostics *diagnostics);

#endif
