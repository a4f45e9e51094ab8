/* A picture of a material's tiers, side by side. */
#ifndef UG_PREVIEW_H
#define UG_PREVIEW_H

#include "compiler/preview/sheet.h"
#include "compiler/preview/studio.h"

enum { UG_SMALLEST_PREVIEW = 16, UG_LARGEST_PREVIEW = 1024, UG_PREVIEW_SEGMENTS = 128 };

/* Zero means the default. */
typedef struct ug_preview_desc {
    const char *view;      /* As `--view` takes it. */
    const char *pass;      /* In place of a view: what this pass writes. */
    ug_studio_desc studio; /* Its size is a tile's. The material's `preview` fills its gaps. */
    ug_strings options;    /* Those that are on. */
    ug_settings settings;
    bool must_show;    /* It is an error if the highest tier draws nothing. */
    ug_strings *files; /* Gets those of the mesh. May be null. */
} ug_preview_desc;

/* Any view but "lit", "difference" and "light" needs a unit that was loaded with views. Of the
 * options, it uses the tiers, the mesh, the threads and the cache. False after an error. */
bool ug_preview(ug_arena *arena, const ug_unit *unit, const ug_source_material *material,
                const ug_preview_desc *desc, const ug_compile_options *options, ug_sheet *sheet,
                ug_diagnostics *diagnostics);

#endif
