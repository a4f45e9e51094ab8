/* Compares the present rows of a baseline with the recorded ones. */
#include "compiler/analysis/baseline.h"

#include <stdlib.h>
#include <string.h>

#include "backends/backends.h"
#include "compiler/support/drafts.h"
#include "compiler/support/extensions.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"
#include "compiler/support/text.h"

enum { EVERY_METRIC = (1 << UG_METRIC_COUNT) - 1, MOST_REASONS = 10 };

/* A new metric needs no row: baselines from before it simply lack it. */
static const ug_counter_change counter_changes[] = {
    {.of_materials = EVERY_METRIC, .of_written = EVERY_METRIC}, /* 1: the first. */
    /* 2: loops and their locals, buffers, shared memory, row-major matrices, inverses and integer
     * arithmetic, which no material had under 1. Samples and textures stay comparable: they can
     * only fall, where unrolling shows that a read is unused. */
    {.of_written = 1 << UG_METRIC_INSTRUCTIONS | 1 << UG_METRIC_VERTEX_INSTRUCTIONS |
                   1 << UG_METRIC_SCALAR_OPS | 1 << UG_METRIC_VARYINGS},
};

_Static_assert(UG_COUNT(counter_changes) == UG_COUNTER_VERSION,
               "each version of the counter says what it changed");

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

/* The most that any recorded variant of a tier took, and the one with the most instructions. */
typedef struct ceiling {
    ug_baseline_row most;
    const ug_baseline_row *costliest;
} ceiling;

typedef struct comparison {
    ug_baseline *baseline;
    ug_cost_changes *changes;
    ug_findings regressions, losses;
    ug_set reasons;             /* Why the baseline is behind, other than by its counts. */
    ug_set tiers;               /* Of each recorded material. */
    ceiling *ceilings;          /* By number in `tiers`. */
    ug_set detailed;            /* The materials whose inputs are recorded. */
    uint32_t recounted, lacked; /* The metrics that could not be compared, */
    ug_set uncompared;          /* and in which materials. */
    ug_baseline_rows kept;
    ug_baseline_inputs kept_inputs;
} comparison;

static bool has(const ug_set *set, const char *key) {
    return ug_set_find(set, key, strlen(key)) >= 0;
}

static void put(ug_set *set, const char *key) {
    ug_set_add(set, key, strlen(key));
}

/* ---- Costs ---------------------------------------------------------------------------------- */

static const char *tier_of(ug_arena *arena, const ug_baseline_row *row) {
    return ug_copy(arena, row->variant, strcspn(row->variant, "."));
}

static const char *tier_key(ug_arena *arena, const ug_baseline_row *row) {
    return ug_format_string(arena, "%s\t%s", row->material, tier_of(arena, row));
}

static void find_ceilings(comparison *c) {
    const ug_baseline *baseline = c->baseline;
    c->ceilings = UG_NEW(baseline->arena, ceiling, baseline->recorded.count);
    for (uint32_t i = 0; i < baseline->recorded.count; i++) {
        const ug_baseline_row *row = &baseline->recorded.items[i];
        const char *key = tier_key(baseline->arena, row);
        uint32_t index = ug_set_add(&c->tiers, key, strlen(key));
        if (!c->ceilings[index].costliest)
            c->ceilings[index] = (ceiling){*row, row};
        ug_baseline_row *most = &c->ceilings[index].most;
        if (row->cost.instructions > most->cost.instructions)
            c->ceilings[index].costliest = row;
        for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
            if (ug_cost_get(&row->cost, metric) > ug_cost_get(&most->cost, metric))
                ug_cost_set(&most->cost, metric, ug_cost_get(&row->cost, metric));
        most->metrics &= row->metrics;
        most->counter = row->counter < most->counter ? row->counter : most->counter;
        most->unbounded |= row->unbounded;
    }
}

/* The metrics that mean the same in both rows. It keeps account of the rest. */
static uint32_t comparable_metrics(comparison *c, const ug_baseline_row *before,
                                   const ug_baseline_row *now) {
    const ug_counter_history *history = &c->baseline->counter;
    uint32_t recounted = 0;
    for (uint32_t i = before->counter; i < history->version; i++)
        recounted |=
            now->is_written ? history->changes[i].of_written : history->changes[i].of_materials;
    if (now->profile && strcmp(now->profile, before->profile) != 0)
        recounted |= 1 << UG_METRIC_CYCLES;
    uint32_t comparable = before->metrics & now->metrics & ~recounted;
    c->recounted |= recounted & before->metrics;
    c->lacked |= now->metrics & ~before->metrics;
    if (comparable != now->metrics)
        put(&c->uncompared, now->material);
    return comparable;
}

static bool is_tolerated(ug_tolerance tolerance, uint32_t before, uint32_t after) {
    uint64_t distance = after > before ? after - before : before - after;
    return distance * 100000 <= tolerance.thousandths * (tolerance.is_percentage ? before : 100);
}

/* Rows come in order, so those of one tier are together. */
static void report_regression(comparison *c, const ug_baseline_row *before,
                              const ug_baseline_row *row, ug_cost_change change) {
    ug_findings *found = &c->regressions;
    const char *tier = tier_of(found->arena, row);
    const ug_finding *last = found->list.count ? &found->list.items[found->list.count - 1] : NULL;
    if (last && strcmp(last->material, row->material) == 0 && strcmp(last->tier, tier) == 0)
        return;
    const ug_finding about = {"regression", UG_ERROR, true, row->material, .tier = tier};
    if (change.unbounded) {
        bool is_sure = before->format > 1 && !before->unbounded;
        ug_add_finding(found, about, row->loop, "material '%s' %s on tier '%s': %s (in %s)",
                       row->material, is_sure ? "got costlier" : "may have got costlier", tier,
                       is_sure ? "a loop has lost its bound"
                               : "its counts fell, but a loop has no known bound",
                       row->variant);
    } else {
        ug_add_finding(found, about, row->where,
                       "material '%s' got costlier on tier '%s': %u %s, up from %u (in %s)",
                       row->material, tier, change.after, ug_metric_names[change.metric],
                       change.before, row->variant);
        ug_name_grown_terms(found, before, row, change.metric);
    }
    ug_add_note(found, (ug_location){0}, "to accept this, run: %s", c->baseline->command);
}

/* A loop that loses its bound lowers the counts. So where one had none already, or the baseline
 * does not tell, a fall may be another loop that has lost it. */
static bool has_lost_a_bound(const ug_baseline_row *before, const ug_baseline_row *row,
                             uint32_t metrics) {
    bool fell = false;
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        fell |= (metrics >> metric & 1) &&
                ug_cost_get(&row->cost, metric) < ug_cost_get(&before->cost, metric);
    return row->unbounded && (fell || (before->format > 1 && !before->unbounded));
}

/* `like` is null if `before` is the same variant. Otherwise `before` is a ceiling, below which
 * nothing has changed, and `like` has the terms to compare. Returns the metrics compared. */
static uint32_t compare_costs(comparison *c, const ug_baseline_row *before,
                              const ug_baseline_row *like, const ug_baseline_row *row) {
    uint32_t metrics = comparable_metrics(c, before, row);
    bool lost = has_lost_a_bound(before, row, like && before->unbounded ? 0 : metrics);
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++) {
        uint32_t old = ug_cost_get(&before->cost, metric);
        uint32_t now = ug_cost_get(&row->cost, metric);
        bool unbounded = lost && metric == 0;
        bool moved = (metrics >> metric & 1) && !is_tolerated(c->baseline->tolerance, old, now);
        if (!unbounded && (!moved || ((like || lost) && now < old)))
            continue;
        const ug_cost_change change = {unbounded || now > old ? UG_HURT : UG_HELPED,
                                       row->material,
                                       row->variant,
                                       metric,
                                       old,
                                       now,
                                       unbounded};
        UG_PUSH(c->baseline->arena, c->changes, change);
        if (change.kind == UG_HURT)
            report_regression(c, like ? like : before, row, change);
    }
    return metrics;
}

static void compare_same(comparison *c, ug_baseline_row *before, const ug_baseline_row *row) {
    ug_arena *arena = c->baseline->arena;
    uint32_t metrics = compare_costs(c, before, NULL, row);
    /* A report shows the recorded counts beside the present ones, and must see no change here. */
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (!(metrics >> metric & 1))
            ug_cost_set(&before->cost, metric, ug_cost_get(&row->cost, metric));
    if (before->unbounded && !row->unbounded)
        put(&c->reasons,
            ug_format_string(arena, "a loop of material '%s' has gained a bound", row->material));
    if (c->baseline->strict && strcmp(before->file, row->file) != 0)
        put(&c->reasons,
            ug_format_string(arena, "material '%s' has moved to %s", row->material, row->file));
    if (c->baseline->strict && before->format == 1)
        put(&c->reasons,
            "it has rows of format 1, which leave out parameters, textures and options");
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
        compare_costs(c, &c->ceilings[index].most, c->ceilings[index].costliest, row);
}

static bool is_in_named_folder(const ug_baseline *baseline, const char *path) {
    for (uint32_t i = 0; i < baseline->paths.count; i++) {
        const char *folder = baseline->paths.items[i];
        if (ug_file_kind_of(folder) != UG_FOLDER)
            continue;
        const char *way = ug_path_from(baseline->arena, folder, path);
        if (!ug_starts_with(way, "../") && !ug_path_root(way))
            return true;
    }
    return false;
}

static bool is_removed(const ug_baseline *baseline, const ug_baseline_row *row) {
    ug_arena *arena = baseline->arena;
    if (baseline->tiers.count && ug_strings_find(&baseline->tiers, tier_of(arena, row)) < 0)
        return false;
    const char *path = ug_path_join(arena, ug_path_folder(arena, baseline->path), row->file);
    return has(&baseline->files, row->file) || has(&baseline->materials, row->material) ||
           ug_file_kind_of(path) == UG_MISSING ||
           (baseline->takes_shaders && ug_is_shader_path(path) &&
            is_in_named_folder(baseline, path));
}

static void compare_absent(comparison *c, const ug_baseline_row *row) {
    if (is_removed(c->baseline, row))
        UG_PUSH(c->baseline->arena, c->changes,
                (ug_cost_change){UG_REMOVED, row->material, row->variant,
                                 .before = row->cost.instructions});
    else
        UG_PUSH(c->baseline->arena, &c->kept, *row);
}

static void compare_rows(comparison *c) {
    const ug_baseline_rows *recorded = &c->baseline->recorded;
    const ug_baseline_rows *present = &c->baseline->present;
    find_ceilings(c);
    uint32_t old = 0;
    for (uint32_t i = 0; i < present->count; i++) {
        ug_baseline_row *row = &present->items[i];
        /* Only in a pack that is older than cycles does a pixel take none. */
        bool has_cycles = row->cost.cycles || !row->cost.instructions;
        row->metrics = EVERY_METRIC & ~(has_cycles ? 0 : 1U << UG_METRIC_CYCLES);
        row->counter = c->baseline->counter.version;
        while (old < recorded->count && ug_compare_baseline_rows(&recorded->items[old], row) < 0)
            compare_absent(c, &recorded->items[old++]);
        if (old < recorded->count && ug_compare_baseline_rows(&recorded->items[old], row) == 0)
            compare_same(c, &recorded->items[old++], row);
        else
            compare_added(c, row);
        UG_PUSH(c->baseline->arena, &c->kept, *row);
    }
    while (old < recorded->count)
        compare_absent(c, &recorded->items[old++]);
}

/* ---- Inputs --------------------------------------------------------------------------------- */

static const char *input_key(ug_arena *arena, const ug_baseline_input *input) {
    return ug_format_string(arena, "%s\t%s\t%s", input->material, input->kind, input->name);
}

static void report_loss(comparison *c, const ug_baseline_input *old, const ug_baseline_input *now,
                        ug_location where) {
    bool strict = c->baseline->strict;
    const ug_finding about = {"interface", strict ? UG_ERROR : UG_WARNING, strict,
                              .material = old->material};
    if (now)
        ug_add_finding(&c->losses, about, where,
                       "material '%s' changed %s '%s' from %s to %s, which may break a game that "
                       "sets it",
                       old->material, old->kind, old->name, old->type, now->type);
    else
        ug_add_finding(&c->losses, about, where,
                       "material '%s' no longer has %s '%s', which breaks a game that sets it",
                       old->material, old->kind, old->name);
    ug_add_note(&c->losses, (ug_location){0}, "to accept this, run: %s", c->baseline->command);
}

static void compare_inputs(comparison *c) {
    const ug_baseline *baseline = c->baseline;
    ug_arena *arena = baseline->arena;
    for (uint32_t i = 0; i < baseline->recorded.count; i++)
        if (baseline->recorded.items[i].format > 1)
            put(&c->detailed, baseline->recorded.items[i].material);
    ug_set present = {.arena = arena};
    ug_baseline_input *inputs = UG_NEW(arena, ug_baseline_input, baseline->present_inputs.count);
    for (uint32_t i = 0; i < baseline->present_inputs.count; i++) {
        const char *key = input_key(arena, &baseline->present_inputs.items[i]);
        inputs[ug_set_add(&present, key, strlen(key))] = baseline->present_inputs.items[i];
    }
    bool *recorded = UG_NEW(arena, bool, present.keys.count);
    for (uint32_t i = 0; i < baseline->recorded_inputs.count; i++) {
        const ug_baseline_input *old = &baseline->recorded_inputs.items[i];
        const char *key = input_key(arena, old);
        int material = ug_set_find(&baseline->materials, old->material, strlen(old->material));
        int now = ug_set_find(&present, key, strlen(key));
        if (now >= 0)
            recorded[now] = true;
        if (material < 0)
            UG_PUSH(arena, &c->kept_inputs, *old);
        else if (now < 0 || strcmp(old->type, inputs[now].type) != 0)
            report_loss(c, old, now < 0 ? NULL : &inputs[now], baseline->homes.items[material]);
    }
    for (uint32_t i = 0; i < present.keys.count; i++) {
        const ug_baseline_input *now = &inputs[i];
        UG_PUSH(arena, &c->kept_inputs, *now);
        if (!recorded[i] && has(&c->detailed, now->material))
            put(&c->reasons, ug_format_string(arena, "material '%s' has a new %s '%s'",
                                              now->material, now->kind, now->name));
    }
}

/* ---- The outcome ---------------------------------------------------------------------------- */

static ug_finding being_behind(const ug_baseline *baseline) {
    return (ug_finding){"baseline", baseline->strict ? UG_ERROR : UG_WARNING,
                        .fails = baseline->strict};
}

static void note_metrics(ug_findings *findings, const char *why, uint32_t metrics) {
    ug_buffer list = {.arena = findings->arena};
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (metrics >> metric & 1)
            ug_buffer_print(&list, "%s%s", list.size ? ", " : "", ug_metric_names[metric]);
    if (metrics)
        ug_add_note(findings, (ug_location){0}, "%s: %s", why, list.data);
}

static void report_uncompared(const comparison *c, ug_findings *findings) {
    uint32_t count = c->uncompared.keys.count;
    if (!count)
        return;
    ug_add_finding(findings, being_behind(c->baseline), UG_FILE(c->baseline->path),
                   "the baseline is from another profile or an older counter, so some counts of "
                   "'%s'%s were not "
                   "compared; to update it, run: %s",
                   (const char *)c->uncompared.keys.items[0].data,
                   count > 1 ? ug_format_string(findings->arena, " and %u more", count - 1) : "",
                   c->baseline->command);
    note_metrics(findings, "counted by other rules now", c->recounted);
    note_metrics(findings, "not recorded", c->lacked);
}

static void report_behind(const comparison *c, ug_findings *findings) {
    uint32_t count = c->reasons.keys.count;
    if (c->regressions.list.count || !(c->changes->count || count))
        return;
    ug_add_finding(findings, being_behind(c->baseline), UG_FILE(c->baseline->path),
                   "the baseline is behind the materials; to update it, run: %s",
                   c->baseline->command);
    for (uint32_t i = 0; i < count && i < MOST_REASONS; i++)
        ug_add_note(findings, (ug_location){0}, "%s", (const char *)c->reasons.keys.items[i].data);
    if (count > MOST_REASONS)
        ug_add_note(findings, (ug_location){0}, "and %u more", count - MOST_REASONS);
}

/* Whoever records a shader file and then names its folder takes it to be checked. */
static void report_passed_over(const comparison *c, ug_findings *findings) {
    const ug_baseline *baseline = c->baseline;
    ug_arena *arena = baseline->arena;
    ug_set seen = {.arena = arena};
    for (uint32_t i = 0; i < c->kept.count; i++) {
        const ug_baseline_row *row = &c->kept.items[i];
        if (has(&baseline->materials, row->material) || !ug_is_shader_path(row->file) ||
            !ug_set_insert(&seen, row->file, strlen(row->file)))
            continue;
        const char *path = ug_path_join(arena, ug_path_folder(arena, baseline->path), row->file);
        if (is_in_named_folder(baseline, path) && ug_strings_find(&baseline->paths, path) < 0)
            ug_add_finding(findings, being_behind(baseline), row->where,
                           "%s is in the baseline, but was not checked with its folder; name the "
                           "file too, give --shaders, or give it a baseline of its own",
                           path);
    }
}

static bool record(const comparison *c, ug_findings *findings) {
    const char *text = ug_baseline_text(c->baseline, c->kept, c->kept_inputs);
    const char *problem = ug_write_file(c->baseline->path, (ug_bytes){text, strlen(text)});
    if (problem)
        ug_add_finding(findings, (ug_finding){"baseline", UG_ERROR, .fails = true},
                       UG_FILE(c->baseline->path), "cannot write it: %s", problem);
    return !problem;
}

bool ug_settle_baseline(ug_baseline *baseline, bool update, ug_cost_changes *changes,
                        ug_findings *findings) {
    if (!baseline->counter.changes)
        baseline->counter = (ug_counter_history){counter_changes, UG_COUNTER_VERSION};
    const ug_finding warning = {"baseline", .severity = UG_WARNING};
    ug_location where = UG_FILE(baseline->path);
    const char *problem = ug_read_baseline(baseline, &where.line);
    if (baseline->is_foreign) {
        ug_add_finding(findings, (ug_finding){"baseline", UG_ERROR, .fails = true}, where,
                       "this is not a baseline; name another file, or delete this one");
        return false;
    }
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
                    .losses.arena = arena};
    c.reasons.arena = c.tiers.arena = c.detailed.arena = c.uncompared.arena = arena;
    ug_sort_baseline_rows(&baseline->present);
    compare_rows(&c);
    compare_inputs(&c);
    if (update)
        return record(&c, findings);
    ug_findings_merge(findings, &c.regressions);
    ug_findings_merge(findings, &c.losses);
    report_uncompared(&c, findings);
    report_behind(&c, findings);
    report_passed_over(&c, findings);
    return true;
}
