/* All that a page shows of one file. */
#ifndef UG_EXAMINE_H
#define UG_EXAMINE_H

#include "compiler/build/batch.h"
#include "compiler/lint/lint.h"
#include "compiler/report/page.h"

typedef struct ug_examined {
    ug_lint_result lint;
    ug_leaflet leaflet;
    ug_baseline_part costs;
    ug_compile_result stand_ins; /* Empty if the project's own contract can be drawn with. */
    ug_findings errors;          /* Its own, before the batch drops those that other files had. */
} ug_examined;

/* Makes an empty one the file's product. */
ug_examined *ug_begin_examining(ug_batch_file *file);

/* Any thread. Likewise, and fills all but its costs. */
ug_examined *ug_examine_file(const ug_page *page, ug_compile_options options, ug_batch_file *file);

#endif
