#include "compiler/lint/lint.h"

#include <string.h>

#include "compiler/lint/rules.h"
#include "compiler/preview/subject.h"
#include "compiler/support/files.h"

/* ---- One material --------------------------------------------------------------------------- */

/* Many options change nothing that the lint looks at. */
static bool is_new(ug_set *seen, const ug_shading *shading) {
    const ug_specimen *specimen = shading->specimen;
    uint64_t hash =
        ug_hash(shading->passes.items[0].state.blend, specimen->parts, sizeof specimen->parts);
    for (ug_ref ref = 1; ref < ug_graph_size(specimen->graph); ref++)
        hash = ug_hash_word(hash, specimen->graph->entries.items[ref].hash);
    return ug_set_insert(seen, &hash, sizeof hash);
}

typedef struct inspection {
    ug_linter linter;
    const ug_shading *shading;
    ug_arena scratch; /* For one shading. */
} inspection;

static void lint_specimen(void *context) {
    inspection *work = context;
    ug_linter *linter = &work->linter;
    const ug_specimen *specimen = work->shading->specimen;
    const ug_swatch *swatch =
        ug_make_swatch(&work->scratch, &linter->album, linter->material, specimen, false);
    if (specimen->parts[UG_PART_LIT] && linter->material->domain == UG_DOMAIN_SURFACE) {
        ug_lint_spaces(linter, specimen);
        ug_lint_normal_maps(linter, swatch);
        ug_lint_surface(linter, swatch,
                        work->shading->passes.items[0].state.blend == UG_BLEND_OPAQUE);
        ug_lint_energy(linter, swatch);
    }
    ug_lint_seams(linter, swatch);
    ug_lint_tints(linter, swatch);
}

static void lint_material(void *context) {
    inspection *work = context;
    ug_linter *linter = &work->linter;
    ug_set seen = {.arena = linter->arena};
    ug_lint_declarations(linter);
    ug_lint_files(linter);
    for (uint32_t i = 0; i < linter->material->shadings.count; i++) {
        work->shading = &linter->material->shadings.items[i];
        if (!work->shading->specimen)
            continue;
        if (is_new(&seen, work->shading))
            ug_with_scratch(&work->scratch, lint_specimen, work);
        ug_lint_tiers(linter, work->shading);
    }
    ug_lint_tier_costs(linter);
}

void ug_lint(const ug_unit *unit, const ug_compiled *material, ug_cache *cache,
             ug_lint_result *result) {
    static const uint8_t all_off[UG_LINT_RULE_COUNT] = {UG_LEVEL_OFF};
    if (!unit || memcmp(material->source->lint.levels, all_off, sizeof all_off) == 0)
        return;
    const ug_source_material *stand_in = ug_find_stand_in(unit, material->source);
    unit = stand_in ? unit->stand_in : unit;
    ug_arena arena = {0};
    inspection work = {.linter = {&arena,
                                  material,
                                  unit,
                                  stand_in ? stand_in : material->source,
                                  {&arena, unit, cache, NULL},
                                  result,
                                  .said.arena = &arena}};
    ug_with_scratch(&arena, lint_material, &work);
}

void ug_code_lint(ug_coder *coder, ug_lint_result *result) {
    ug_code_findings(coder, &result->findings);
    UG_CODE_COUNT(coder, result->tints);
    for (uint32_t i = 0; i < result->tints.count; i++) {
        ug_tint_use *use = &result->tints.items[i];
        ug_code_string(coder, &use->tint);
        ug_code_path(coder, &use->file);
        ug_code_string(coder, &use->material);
        ug_code_string(coder, &use->texture);
        UG_CODE(coder, use->level);
        ug_code_place(coder, &use->where);
    }
}

/* ---- Across materials ----------------------------------------------------------------------- */

void ug_collect_lint(ug_lint_history *history, const ug_lint_result *result,
                     ug_findings *findings) {
    ug_arena *arena = history->tints.arena = findings->arena;
    ug_findings_merge(findings, &result->findings);
    for (uint32_t i = 0; i < result->tints.count; i++) {
        const ug_tint_use *use = &result->tints.items[i];
        const char *real = ug_real_path(result->findings.arena, use->file);
        const char *key =
            ug_format_string(result->findings.arena, "%s %s", use->tint, real ? real : use->file);
        uint32_t index = ug_set_add(&history->tints, key, strlen(key));
        if (index == history->first_uses.count) {
            ug_source *source = UG_NEW(arena, ug_source, 1);
            source->path = ug_copy_string(arena, use->where.source->path);
            UG_PUSH(arena, &history->first_uses,
                    (ug_tint_use){.material = ug_copy_string(arena, use->material),
                                  .where = {source, use->where.line}});
            continue;
        }
        const ug_tint_use *first = &history->first_uses.items[index];
        ug_add_lint(findings, UG_LINT_REPEATED_TINT, use->level, use->material, use->where,
                    ug_format_string(arena,
                                     "gives texture '%s' the same tint as material '%s' does",
                                     use->texture, first->material));
        ug_add_note(findings, first->where, "the other tint is here");
        ug_add_lint_fix(findings, UG_LINT_REPEATED_TINT, use->where,
                        "paint the tint into the texture");
    }
}
