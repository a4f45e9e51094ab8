/* One pack of many materials, which is never in memory as a whole. It is laid out from outlines,
 * and its contents are copied from files: the last pack, for what has not changed, and a spool. */
#ifndef UG_LINK_H
#define UG_LINK_H

#include "compiler/pack/outline.h"

typedef struct ug_link ug_link;

/* Its own files go into `folder`. It must be closed, even if memory runs out. */
ug_link *ug_make_link(ug_arena *arena, const char *output, const char *folder);
void ug_close_link(ug_link *link);

/* Finds the contents that the last build left. */
void ug_open_link(ug_link *link);

/* Whether they include all of the outline's. Any thread, between calls of the next. */
bool ug_link_holds(const ug_link *link, const ug_outline *outline);

/* Copies the outline, and spools the contents that are new. */
void ug_add_to_link(ug_link *link, const char *name, const ug_outline *outline);

/* Writes the pack, unless it is as it should be. Reports what goes wrong. */
bool ug_finish_link(ug_link *link, ug_diagnostics *diagnostics);

/* In place of that, after an error: keeps what was spooled, for the next build. */
void ug_suspend_link(ug_link *link);

#endif
