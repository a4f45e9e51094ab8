/* A variant's cost by source line. */
#ifndef UG_LINES_H
#define UG_LINES_H

#include "compiler/pack/compiled.h"

/* Sorts the rows by path and line, adds up those of each line, and returns the result in `arena`.
 * Every row has a source. */
ug_line_costs ug_sum_lines(ug_arena *arena, ug_line_costs rows);

/* The order of those rows, as strcmp gives it. */
int ug_compare_locations(ug_location a, ug_location b);

#endif
