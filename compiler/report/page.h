/* The web report: templates/report/, and the data that it reads. types.js there gives its shape.
 *
 * Users' text goes only into the store, so none of it is ever part of the page's markup. */
#ifndef UG_PAGE_H
#define UG_PAGE_H

#include "compiler/analysis/baseline.h"
#include "compiler/preview/studio.h"
#include "compiler/report/leaflet.h"
#include "compiler/report/store.h"

typedef struct ug_page {
    ug_arena *arena; /* Holds the next two, which each edition makes anew. */
    ug_findings findings;
    ug_strings rows; /* The table, as JSON objects. */

    ug_store store;
    ug_set folders; /* Absolute ones, which are cut from the paths that the page shows. */
    ug_cache *cache;
    ug_set shared;            /* The shared leaves that it has, */
    ug_strings shared_places; /* and what the mark of each becomes. */
} ug_page;

/* `paths` are all that the user named. */
ug_page ug_open_page(ug_arena *arena, ug_cache *cache, const ug_strings *paths);

/* Starts an edition, with no rows or findings. The rows of earlier ones can still be added. */
void ug_begin_edition(ug_page *page, ug_arena *arena);

/* Any thread. A row for each material, and one for the file itself if it has an error. A material
 * that has a namesake among the stand-ins is drawn as that. `mesh` is as for ug_stage_material. The
 * result gets its errors and files, and both results must last until it is added. */
ug_leaflet ug_make_leaflet(const char *path, ug_compile_result *result,
                           const ug_compile_result *stand_ins, const char *mesh);

/* For one from a cache: whether its shared leaves can be had. Any thread, between calls of the
 * next. */
bool ug_find_shared_leaves(const ug_page *page, const ug_leaflet *leaflet);

void ug_add_to_page(ug_page *page, const ug_leaflet *leaflet);

/* The baseline is settled, or null. */
ug_blob ug_finish_edition(ug_page *page, const ug_baseline *baseline,
                          const ug_cost_changes *changes);

/* How an open page learns of later editions: from a script beside it. */
typedef struct ug_news {
    const char *name;     /* The script's. */
    uint64_t session;     /* Differs for each store. */
    uint32_t first_chunk; /* The first that the last edition did not have. */
} ug_news;

/* `index` is what finishing gave. `news` may be null for the page. */
ug_bytes ug_print_page(const ug_page *page, ug_blob index, const ug_news *news);
ug_bytes ug_print_news(const ug_page *page, ug_blob index, const ug_news *news);

/* ---- For the files that describe one material ----------------------------------------------- */

/* Has ug_page_text leave out the folders above `path`. */
void ug_add_page_folders(ug_page *page, const char *path);

/* A path, or a message that may hold some, with none of them absolute. */
const char *ug_page_text(const ug_page *page, ug_arena *scratch, const char *text);

/* Adds a `Source`. */
void ug_describe_source(ug_leaflet *leaflet, ug_arena *scratch, cJSON *list,
                        const ug_source *source);

/* Its `Details`. `unit` is null for a material from a pack. */
ug_leaf ug_describe_details(ug_leaflet *leaflet, ug_arena *scratch, const ug_unit *unit,
                            const ug_compiled *material, const ug_studio_desc *staging);

/* Adds "drawing" to its details, if it can be drawn. */
void ug_describe_drawing(ug_leaflet *leaflet, ug_arena *scratch, cJSON *details,
                         const ug_unit *unit, const ug_compiled *material,
                         const ug_studio_desc *staging);

/* The joined templates, before and after the data. The build makes them. */
extern const unsigned char ug_page_head[], ug_page_tail[];

#endif
