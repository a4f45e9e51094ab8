#include "compiler/analysis/fit.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/analysis/budget.h"
#include "compiler/build/batch.h"
#include "compiler/build/outputs.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/driver/lock.h"
#include "compiler/preview/settings.h"
#include "compiler/report/table.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"

enum { COLUMNS = 9, CYCLES_COLUMN = 5 };

/* A lock file, and the entries that it gets. */
typedef struct lock {
    const char *path;
    ug_lock_entries entries;
} lock;

typedef struct fit_run {
    ug_arena *arena;
    ug_compile_options options;
    bool has_most_loss, forgets_loss;
    float most_loss;
    ug_table table;
    ug_set folders; /* Real paths, and by their number: */
    UG_ARRAY(lock) locks;
    bool impossible, by_cycles;
    ug_buffer engines;
} fit_run;

/* What fitting one file leaves. */
typedef struct fitted {
    ug_table table;
    ug_lock_entries entries;
    bool impossible, by_cycles;
} fitted;

static ug_strings describe_picks(ug_arena *arena, ug_picks picks) {
    ug_strings all = {0};
    for (uint32_t i = 0; i < picks.count; i++)
        UG_PUSH(arena, &all,
                ug_format_string(arena, "%s: %s", picks.items[i].term, picks.items[i].form));
    if (picks.half)
        UG_PUSH(arena, &all, "precision: half");
    if (!all.count)
        UG_PUSH(arena, &all, "nothing");
    return all;
}

static void add_count(ug_table *table, uint32_t count, uint32_t limit) {
    ug_table_number(table, count);
    ug_table_text(table, limit == UG_UNLIMITED ? "-" : ug_format_string(table->arena, "%u", limit));
}

static void add_row(fitted *out, const ug_fitting *fitting, ug_cost cost, ug_loss loss,
                    ug_picks picks) {
    ug_table *table = &out->table;
    const ug_search *search = &fitting->search;
    const ug_strings given_up = describe_picks(table->arena, picks);
    out->by_cycles |= ug_weighs_cycles(search);
    ug_table_text(table, fitting->subject->material->name);
    ug_table_text(table, fitting->subject->unit->tiers.items[fitting->tier]);
    ug_table_text(table, given_up.items[0]);
    add_count(table, cost.instructions, search->budget.instructions);
    add_count(table, cost.cycles, search->budget.cycles);
    ug_table_text(table, ug_format_string(table->arena, "%.4f", loss.mean));
    ug_table_text(table, ug_format_string(table->arena, "%.4f", loss.p99));
    for (uint32_t i = 1; i < given_up.count; i++)
        for (int column = 0; column < COLUMNS; column++)
            ug_table_text(table, column == 2 ? given_up.items[i] : "");
}

static ug_table without_cycles(const ug_table *whole) {
    ug_table table = {whole->arena, COLUMNS - 2, .text_columns = whole->text_columns};
    for (uint32_t i = 0; i < whole->cells.count; i++)
        if (i % COLUMNS != CYCLES_COLUMN && i % COLUMNS != CYCLES_COLUMN + 1)
            ug_table_text(&table, whole->cells.items[i]);
    return table;
}

static void report_impossible(const ug_fitting *fitting, ug_cost cost, ug_loss loss,
                              ug_diagnostics *diagnostics) {
    const ug_source_material *material = fitting->subject->material;
    const char *tier = fitting->subject->unit->tiers.items[fitting->tier];
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++)
        if (ug_cost_get(&cost, metric) > ug_cost_get(&fitting->search.budget, metric))
            ug_report(diagnostics, UG_ERROR, material->budget_where,
                      "no choice of forms fits '%s' on tier '%s': the closest takes %u %s, and the "
                      "limit is %u",
                      material->name, tier, ug_cost_get(&cost, metric), ug_metric_names[metric],
                      ug_cost_get(&fitting->search.budget, metric));
    if (fitting->search.has_most_loss && ug_loss_score(loss) > fitting->search.most_loss)
        ug_report(diagnostics, UG_ERROR, material->where,
                  "no choice of forms keeps '%s' on tier '%s' within a loss of %g: the closest "
                  "loses %.4f",
                  material->name, tier, fitting->search.most_loss, ug_loss_score(loss));
}

/* What is left of the costliest colour variant, row by row. */
static void report_remainder(ug_arena *arena, const ug_fitting *fitting, ug_picks picks,
                             ug_diagnostics *diagnostics) {
    const ug_source_material *material = fitting->subject->material;
    ug_compiled_variant most = {0};
    const ug_shading *costliest = material->shadings.items;
    for (uint32_t i = 0; i < material->shadings.count; i++) {
        const ug_shading *shading = &material->shadings.items[i];
        const ug_drawable_desc desc = {fitting->tier, shading->options, .count = true,
                                       .forms =
                                           ug_picked_forms(arena, shading, fitting->tier, picks)};
        ug_drawable drawable;
        if (ug_make_drawable(arena, fitting->subject, desc, &drawable, diagnostics) &&
            drawable.variant.cost.instructions > most.cost.instructions) {
            most = drawable.variant;
            costliest = shading;
        }
    }
    for (uint32_t i = 0; i < most.terms.count; i++) {
        const ug_term_cost *row = &most.terms.items[i];
        ug_held_term why = {.reason = *row->form ? "no form of it is cheaper"
                                                 : "it is outside any one term",
                            .where = i < costliest->terms.count ? costliest->terms.items[i].where
                                                                : material->where};
        for (uint32_t h = 0; h < fitting->held.count; h++)
            why =
                strcmp(fitting->held.items[h].term, row->name) == 0 ? fitting->held.items[h] : why;
        if (row->instructions)
            ug_report(diagnostics, UG_NOTE, why.where, "'%s' still takes %s: %s", row->name,
                      ug_counted(arena, row->instructions, "instruction"), why.reason);
    }
}

static bool fit_tier(ug_fitting *fitting, const ug_locked_loss *limit, ug_diagnostics *diagnostics,
                     fitted *out) {
    ug_arena *arena = diagnostics->arena;
    ug_search *search = &fitting->search;
    const ug_strings *tiers = &fitting->subject->unit->tiers;
    search->has_most_loss = limit != NULL;
    search->most_loss = limit ? limit->most : 0;
    ug_choice choice;
    bool fits = ug_run_search(arena, search, &choice);
    ug_cost cost;
    search->cost(fitting, &choice, &cost);
    ug_picks picks = ug_picks_of(fitting, &choice);
    ug_loss loss = ug_measure_loss(fitting->judge, fitting->tier, picks);
    if (!fits) {
        report_impossible(fitting, cost, loss, diagnostics);
        report_remainder(arena, fitting, picks, diagnostics);
        return false;
    }
    add_row(out, fitting, cost, loss, picks);
    ug_lock_entry *entry = &out->entries.items[out->entries.count - 1];
    for (uint32_t i = 0; i < picks.count; i++)
        UG_PUSH(arena, &entry->forms,
                (ug_locked_form){tiers->items[fitting->tier], picks.items[i].term,
                                 .form = picks.items[i].form});
    if (picks.half)
        UG_PUSH(arena, &entry->half_tiers, tiers->items[fitting->tier]);
    for (uint32_t i = 0; (picks.count || search->has_most_loss) && i < fitting->held.count; i++)
        if (fitting->held.items[i].unjudged)
            ug_report(diagnostics, UG_WARNING, fitting->held.items[i].where,
                      "'%s' is left alone: %s", fitting->held.items[i].term,
                      fitting->held.items[i].reason);
    return true;
}

static bool is_named(const fit_run *s, const char *tier) {
    return !s->options.tiers.count || ug_strings_find(&s->options.tiers, tier) >= 0;
}

/* What cannot be judged fits as it is, or not at all. */
static void pass_over(const ug_compiled *compiled, const char *reason, ug_diagnostics *diagnostics,
                      fitted *out) {
    uint32_t errors = diagnostics->error_count;
    if (ug_check_budget(compiled, UG_ERROR, diagnostics))
        return;
    ug_report(diagnostics, UG_NOTE, compiled->where, "'%s' %s", compiled->name, reason);
    diagnostics->error_count = errors;
    out->impossible = true;
}

/* Those of this call, and for other tiers those that the lock file remembers. */
static void choose_losses(ug_arena *arena, const fit_run *s, const ug_strings *tiers,
                          uint32_t first, const ug_lock_entry *old, ug_lock_entry *entry) {
    for (uint32_t tier = first; tier < tiers->count; tier++) {
        const char *name = tiers->items[tier];
        /* The highest tier is the measure of the others, so it may lose only on request. */
        bool is_given = s->has_most_loss && is_named(s, name) &&
                        (s->options.tiers.count || tier + 1 < tiers->count);
        if (is_given)
            UG_PUSH(arena, &entry->losses, (ug_locked_loss){name, s->most_loss});
        if (is_given || (s->forgets_loss && is_named(s, name)))
            continue;
        for (uint32_t i = 0; i < old->losses.count; i++)
            if (strcmp(old->losses.items[i].tier, name) == 0)
                UG_PUSH(arena, &entry->losses, old->losses.items[i]);
    }
}

static const ug_locked_loss *find_loss(const ug_lock_entry *entry, const char *tier) {
    for (uint32_t i = 0; i < entry->losses.count; i++)
        if (strcmp(entry->losses.items[i].tier, tier) == 0)
            return &entry->losses.items[i];
    return NULL;
}

static void keep_forms(ug_arena *arena, const ug_lock_entry *old, const char *tier,
                       ug_lock_entry *entry) {
    for (uint32_t i = 0; i < old->forms.count; i++)
        if (strcmp(old->forms.items[i].tier, tier) == 0)
            UG_PUSH(arena, &entry->forms, old->forms.items[i]);
    if (ug_strings_find(&old->half_tiers, tier) >= 0)
        UG_PUSH(arena, &entry->half_tiers, tier);
}

typedef struct fit_work {
    const fit_run *run;
    ug_batch_file *file;
    const ug_compiled *compiled;
    ug_arena pictures; /* Textures and scenes, which go back after each material. */
} fit_work;

static void fit_material(void *context) {
    fit_work *work = context;
    const fit_run *s = work->run;
    ug_batch_file *file = work->file;
    const ug_compiled *compiled = work->compiled;
    ug_arena *arena = &file->result.arena;
    const ug_unit *unit = file->result.unit;
    fitted *out = file->product;
    ug_diagnostics *diagnostics = &file->result.diagnostics;
    const ug_source_material *material = ug_find_material(unit, compiled->name, diagnostics);
    if (material->written.count || !ug_has_color_pass(material)) {
        pass_over(compiled,
                  material->written.count
                      ? "is a hand-written shader, which has no forms to choose from"
                      : "leaves out the 'color' pass, so there is no lit picture to judge forms "
                        "by: choose them with 'form' and 'from'",
                  diagnostics, out);
        return;
    }
    ug_lock_entry old;
    if (!ug_find_lock_entry(arena, unit, s->options.cache, material->name, &old, diagnostics)) {
        file->failed = true;
        return;
    }
    UG_PUSH(arena, &out->entries,
            (ug_lock_entry){material->name, .terms = ug_list_terms(arena, material)});
    ug_lock_entry *entry = &out->entries.items[out->entries.count - 1];
    choose_losses(arena, s, &unit->tiers, material->first_tier, &old, entry);
    if (!entry->losses.count && !ug_has_budget(compiled) &&
        !(s->options.tiers.count && old.material))
        return;
    /* No tier of an entry that no longer matches can be kept. */
    uint32_t line;
    bool is_stale = old.material && ug_lock_mismatch(arena, unit, material, &old, &line);
    ug_subject subject;
    ug_subject drawn;
    ug_judge *judge = NULL;
    if (ug_open_subject(arena, unit, material, &subject, diagnostics) &&
        ug_open_stand_in(arena, unit, material, &drawn, diagnostics) &&
        ug_load_subject_textures(&work->pictures, &drawn, &s->options, diagnostics))
        judge = ug_open_judge(&work->pictures, &drawn, UG_JUDGE_SPARSE, &s->options, diagnostics);
    file->failed |= !judge;
    ug_diagnostics verdicts = {.arena = arena};
    bool fits = judge != NULL;
    for (uint32_t tier = material->first_tier; judge && tier < unit->tiers.count; tier++) {
        const char *name = unit->tiers.items[tier];
        if (is_stale || is_named(s, name))
            fits &= fit_tier(ug_open_fitting(arena, &subject, judge, tier), find_loss(entry, name),
                             &verdicts, out);
        else
            keep_forms(arena, &old, name, entry);
    }
    out->impossible |= verdicts.error_count > 0;
    out->entries.count -= !fits; /* Its entry stays as it was. */
    uint32_t errors = diagnostics->error_count;
    ug_diagnostics_merge(diagnostics, &verdicts);
    diagnostics->error_count = errors; /* They fail the gate, but the input is sound. */
}

static void fit_file(void *context, ug_batch_file *file) {
    ug_compile_result *result = &file->result;
    if (!result->unit && result->materials.count) {
        file->failed = !ug_report(&result->diagnostics, UG_ERROR, UG_FILE(file->path),
                                  "'fit' needs sources, not a pack");
        return;
    }
    fitted *out = UG_NEW(&result->arena, fitted, 1);
    out->table.arena = &result->arena;
    file->product = out;
    for (uint32_t i = 0; i < result->materials.count; i++) {
        fit_work work = {context, file, .compiled = &result->materials.items[i]};
        ug_with_scratch(&work.pictures, fit_material, &work);
    }
}

static void transcribe(void *context, ug_coder *coder, ug_batch_file *file) {
    (void)context;
    fitted *out = file->product = coder->reads ? UG_NEW(coder->arena, fitted, 1) : file->product;
    ug_code_strings(coder, &out->table.cells);
    ug_code_lock_entries(coder, &out->entries);
    UG_CODE(coder, out->impossible);
    UG_CODE(coder, out->by_cycles);
}

static void collect_file(void *context, ug_batch_file *file) {
    fit_run *s = context;
    const fitted *out = file->product;
    ug_note_engine(&s->engines, &file->result);
    s->impossible |= out && out->impossible;
    s->by_cycles |= out && out->by_cycles;
    for (uint32_t i = 0; out && i < out->table.cells.count; i++)
        ug_table_text(&s->table, out->table.cells.items[i]);
    if (!out || !out->entries.count)
        return;
    const char *path = ug_copy_string(s->arena, file->result.lock);
    const char *folder = ug_real_path(s->arena, ug_path_folder(s->arena, path));
    folder = folder ? folder : path;
    uint32_t number = ug_set_add(&s->folders, folder, strlen(folder));
    if (number == s->locks.count)
        UG_PUSH(s->arena, &s->locks, (lock){.path = path});
    ug_lock_entries entries = out->entries;
    ug_coder coder = ug_writer(&file->result.arena, "");
    ug_code_lock_entries(&coder, &entries);
    coder = ug_read_back(s->arena, &coder);
    ug_code_lock_entries(&coder, &entries);
    for (uint32_t i = 0; i < entries.count; i++)
        UG_PUSH(s->arena, &s->locks.items[number].entries, entries.items[i]);
}

/* Keeps the entries of other materials. */
static bool update_lock(const fit_run *s, lock *target, ug_diagnostics *diagnostics) {
    ug_lock_entries old = {0};
    if (!ug_read_lock(s->arena, target->path, &old, diagnostics))
        return false;
    ug_set fresh = {.arena = s->arena};
    bool has_lines = false;
    for (uint32_t i = 0; i < target->entries.count; i++) {
        ug_set_add(&fresh, target->entries.items[i].material,
                   strlen(target->entries.items[i].material));
        has_lines |= !ug_is_empty_entry(&target->entries.items[i]);
    }
    for (const ug_lock_entry *before = old.items; before && before < old.items + old.count;
         before++) {
        if (ug_set_find(&fresh, before->material, strlen(before->material)) >= 0)
            continue;
        UG_PUSH(s->arena, &target->entries, *before);
        if (!*before->terms && before->forms.count)
            ug_report(diagnostics, UG_WARNING, UG_FILE(target->path),
                      "both sides of a merge changed material '%s', so 'check' fails until it is "
                      "fitted too",
                      before->material);
    }
    if (!has_lines && ug_file_kind_of(target->path) == UG_MISSING)
        return true;
    const char *text = ug_print_lock(s->arena, target->entries);
    if (!ug_save_file(target->path, (ug_bytes){text, strlen(text)}, diagnostics))
        return false;
    ug_print(ug_format_string(s->arena, "the choices are in %s\n",
                              ug_printable(s->arena, target->path)));
    return true;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    static const char *const headings[COLUMNS] = {"material",     "tier",      "gives up",
                                                  "instructions", "budget",    "cycles",
                                                  "budget",       "mean loss", "p99 loss"};
    options.count_only = options.views = options.pictures = options.unlocked = true;
    const ug_flag_value *most_loss = &arguments->flags[UG_FLAG_MAX_ERROR];
    bool forgets = most_loss->given && strcmp(most_loss->text, "none") == 0;
    fit_run s = {arena,
                 options,
                 most_loss->given && !forgets,
                 forgets,
                 .table = {arena, COLUMNS, .text_columns = 3},
                 .folders.arena = arena,
                 .engines.arena = arena};
    if (s.has_most_loss && (!ug_parse_numbers(most_loss->text, &s.most_loss, 1) || s.most_loss < 0))
        return ug_wrong_call(arena, &ug_fit_command,
                             "--max-error takes a distance in Oklab, such as 0.02, or 'none'");
    /* As the lock file will have it, so that the next run chooses the same. */
    s.most_loss = strtof(ug_format_string(arena, "%g", s.most_loss), NULL);
    for (int i = 0; i < COLUMNS; i++)
        ug_table_text(&s.table, headings[i]);
    const char *purpose =
        ug_format_string(arena, "fit %d %d %a", s.has_most_loss, forgets, (double)s.most_loss);
    const ug_batch batch = {options,
                            fit_file,
                            collect_file,
                            ug_print_diagnostics,
                            &s,
                            purpose,
                            .transcribe = transcribe};
    bool fine = ug_run_batch(&batch, &arguments->paths);

    ug_buffer text = {.arena = arena};
    const ug_table shown = s.by_cycles ? s.table : without_cycles(&s.table);
    if (s.table.cells.count > COLUMNS)
        ug_table_print(&shown, &text);
    else if (fine && !s.impossible)
        ug_buffer_print(&text, "no material has a budget to fit\n");
    ug_buffer_print(&text, "%s", ug_buffer_text(&s.engines));
    ug_print_styled(stdout, &text);
    ug_diagnostics diagnostics = {.arena = arena};
    for (uint32_t i = 0; i < s.locks.count; i++)
        fine &= update_lock(&s, &s.locks.items[i], &diagnostics);
    ug_print_diagnostics(&diagnostics);
    if (!fine)
        return UG_FAILED;
    return s.impossible ? UG_GATE_FAILED : UG_FINE;
}

const ug_command ug_fit_command = {
    .name = "fit",
    .usage = "PATH...",
    .summary = "choose the forms that meet each budget at the least visual loss",
    .description =
        "Tries the terms' cheaper forms on each tier that is over its budget, and writes the\n"
        "choice that looks most like the best tier to underglow.lock. Exits with 3 if\n"
        "nothing fits.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_FLAG(MAX_ERROR), UG_FLAG(MESH), UG_CACHE_FLAGS},
    .least_paths = 1,
    .most_paths = UINT32_MAX,
    .run = run,
};
