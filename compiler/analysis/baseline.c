#include "compiler/analysis/baseline.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/pack/reflection.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/text.h"

const char *const ug_change_names[] = {"hurt", "helped", "added", "removed", NULL};

bool ug_parse_tolerance(const char *text, ug_tolerance *tolerance) {
    static const char digits[] = "0123456789";
    size_t whole = strspn(text, digits);
    size_t decimals = text[whole] == '.' ? strspn(text + whole + 1, digits) : 0;
    const char *unit = text + whole + (decimals ? decimals + 1 : 0);
    if (!whole || whole > 6 || decimals > 3)
        return false;
    *tolerance = (ug_tolerance){(uint64_t)(strtod(text, NULL) * 1000 + 0.5), *unit == '%'};
    return strcmp(unit, "%") == 0 || (!*unit && !decimals);
}

/* ---- The present rows ----------------------------------------------------------------------- */

static const char *from_baseline(const ug_baseline *baseline, const char *path) {
    ug_arena *arena = baseline->arena;
    return ug_plain_text(arena, ug_path_from(arena, ug_path_folder(arena, baseline->path), path));
}

void ug_add_to_baseline(ug_baseline *baseline, const char *path,
                        const ug_compiled_list *materials) {
    ug_arena *arena = baseline->arena;
    const char *file = from_baseline(baseline, path);
    baseline->files.arena = arena;
    ug_set_add(&baseline->files, file, strlen(file));
    path = ug_copy_string(arena, path);
    for (uint32_t i = 0; i < materials->count; i++) {
        const ug_compiled *material = &materials->items[i];
        const char *name = ug_plain_text(arena, material->name);
        const char *home = material->where.source ? material->where.source->path : path;
        home = ug_copy_string(arena, home);
        for (uint32_t v = 0; v < material->variants.count; v++) {
            const ug_compiled_variant *variant = &material->variants.items[v];
            UG_PUSH(arena, &baseline->present,
                    (ug_baseline_row){
                        name, ug_plain_text(arena, ug_variant_stem(arena, material, variant)), file,
                        variant->cost, home, material->where.line});
        }
    }
}

/* ---- Comparing ------------------------------------------------------------------------------ */

typedef struct comparison {
    const ug_baseline *baseline;
    ug_cost_changes *changes;
    ug_findings regressions;
    ug_set tiers;               /* Of each recorded material. */
    UG_ARRAY(ug_cost) ceilings; /* For each, the most that any of its variants took. */
    ug_baseline_rows kept;
} comparison;

static const char *tier_of(ug_arena *arena, const ug_baseline_row *row) {
    return ug_copy(arena, row->variant, strcspn(row->variant, "."));
}

static const char *tier_key(ug_arena *arena, const ug_baseline_row *row) {
    return ug_format_string(arena, "%s\t%s", row->material, tier_of(arena, row));
}

static void find_ceilings(comparison *c) {
    const ug_baseline *baseline = c->baseline;
    for (uint32_t i = 0; i < baseline->recorded.count; i++) {
        const ug_baseline_row *row = &baseline->recorded.items[i];
        const char *key = tier_key(baseline->arena, row);
        uint32_t index = ug_set_add(&c->tiers, key, strlen(key));
        if (index == c->ceilings.count)
            UG_PUSH(baseline->arena, &c->ceilings, row->cost);
        for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
            if (ug_cost_get(&row->cost, metric) > ug_cost_get(&c->ceilings.items[index], metric))
                ug_cost_set(&c->ceilings.items[index], metric, ug_cost_get(&row->cost, metric));
    }
}

static bool is_tolerated(ug_tolerance tolerance, uint32_t before, uint32_t after) {
    uint64_t distance = after > before ? after - before : before - after;
    return distance * 100000 <= tolerance.thousandths * (tolerance.is_percentage ? before : 100);
}

/* Rows come in order, so those of one tier are together. */
static void report_regression(comparison *c, const ug_baseline_row *row, ug_cost_change change) {
    ug_findings *found = &c->regressions;
    const char *tier = tier_of(found->arena, row);
    const ug_finding *last = found->list.count ? &found->list.items[found->list.count - 1] : NULL;
    if (last && strcmp(last->material, row->material) == 0 && strcmp(last->tier, tier) == 0)
        return;
    ug_add_finding(found, (ug_finding){"regression", UG_ERROR, true, row->material, .tier = tier},
                   (ug_location){&(ug_source){.path = row->path}, row->line},
                   "material '%s' got costlier on tier '%s': %u %s, up from %u (in %s)",
                   row->material, tier, change.after, ug_metric_names[change.metric], change.before,
                   row->variant);
    ug_add_note(found, (ug_location){0}, "to accept this, run: %s", c->baseline->command);
}

static void compare_costs(comparison *c, const ug_cost *before, const ug_baseline_row *row,
                          bool is_new) {
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++) {
        uint32_t old = ug_cost_get(before, metric);
        uint32_t now = ug_cost_get(&row->cost, metric);
        if (is_tolerated(c->baseline->tolerance, old, now) || (is_new && now < old))
            continue;
        const ug_cost_change change = {
            now > old ? UG_HURT : UG_HELPED, row->material, row->variant, metric, old, now};
        UG_PUSH(c->baseline->arena, c->changes, change);
        if (change.kind == UG_HURT)
            report_regression(c, row, change);
    }
}

/* A new option or pass must not raise its tier's worst case unnoticed. */
static void compare_added(comparison *c, const ug_baseline_row *row) {
    ug_arena *arena = c->baseline->arena;
    UG_PUSH(
        arena, c->changes,
        (ug_cost_change){UG_ADDED, row->material, row->variant, .after = row->cost.instructions});
    const char *key = tier_key(arena, row);
    int index = ug_set_find(&c->tiers, key, strlen(key));
    if (index >= 0)
        compare_costs(c, &c->ceilings.items[index], row, true);
}

static bool is_removed(const ug_baseline *baseline, const ug_baseline_row *row) {
    ug_arena *arena = baseline->arena;
    if (baseline->tiers.count && ug_strings_find(&baseline->tiers, tier_of(arena, row)) < 0)
        return false;
    const char *path = ug_path_join(arena, ug_path_folder(arena, baseline->path), row->file);
    return ug_set_find(&baseline->files, row->file, strlen(row->file)) >= 0 ||
           ug_file_kind_of(path) == UG_MISSING;
}

static void compare_absent(comparison *c, const ug_baseline_row *row) {
    if (is_removed(c->baseline, row))
        UG_PUSH(c->baseline->arena, c->changes,
                (ug_cost_change){UG_REMOVED, row->material, row->variant,
                                 .before = row->cost.instructions});
    else
        UG_PUSH(c->baseline->arena, &c->kept, *row);
}

static void compare(comparison *c) {
    const ug_baseline_rows *recorded = &c->baseline->recorded;
    const ug_baseline_rows *present = &c->baseline->present;
    find_ceilings(c);
    uint32_t old = 0;
    for (uint32_t i = 0; i < present->count; i++) {
        const ug_baseline_row *row = &present->items[i];
        while (old < recorded->count && ug_compare_baseline_rows(&recorded->items[old], row) < 0)
            compare_absent(c, &recorded->items[old++]);
        if (old < recorded->count && ug_compare_baseline_rows(&recorded->items[old], row) == 0)
            compare_costs(c, &recorded->items[old++].cost, row, false);
        else
            compare_added(c, row);
        UG_PUSH(c->baseline->arena, &c->kept, *row);
    }
    while (old < recorded->count)
        compare_absent(c, &recorded->items[old++]);
}

static bool record(const comparison *c, ug_findings *findings) {
    const char *text = ug_baseline_text(c->baseline, c->kept);
    const char *problem = ug_write_file(c->baseline->path, (ug_bytes){text, strlen(text)});
    if (problem)
        ug_add_finding(findings, (ug_finding){"baseline", UG_ERROR, .fails = true},
                       UG_FILE(c->baseline->path), "cannot write it: %s", problem);
    return !problem;
}

bool ug_settle_baseline(ug_baseline *baseline, bool update, ug_cost_changes *changes,
                        ug_findings *findings) {
    const ug_finding warning = {"baseline", .severity = UG_WARNING};
    ug_location where = UG_FILE(baseline->path);
    const char *problem = ug_read_baseline(baseline, &where.line);
    if (problem && !update) {
        ug_add_finding(findings, (ug_finding){"baseline", UG_ERROR, .fails = true}, where,
                       "the baseline %s; to record it, run: %s", problem, baseline->command);
        return false;
    }
    if (problem && ug_file_kind_of(baseline->path) == UG_REGULAR_FILE)
        ug_add_finding(findings, warning, where,
                       "the baseline %s; the new one holds only what was checked now", problem);

    ug_arena *arena = baseline->arena;
    comparison c = {baseline, problem ? &(ug_cost_changes){0} : changes, .regressions.arena = arena,
                    .tiers.arena = arena};
    ug_sort_baseline_rows(&baseline->present);
    compare(&c);
    if (update)
        return record(&c, findings);
    ug_findings_merge(findings, &c.regressions);
    if (changes->count && !c.regressions.list.count)
        ug_add_finding(findings, warning, UG_FILE(baseline->path),
                       "the baseline is behind the materials; to update it, run: %s",
                       baseline->command);
    return true;
}
