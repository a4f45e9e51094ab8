#include "compiler/report/costs.h"

#include "compiler/analysis/budget.h"
#include "compiler/pack/reflection.h"
#include "compiler/support/names.h"

ug_table ug_cost_table(ug_arena *arena, bool by_variant) {
    ug_table table = {.arena = arena, .column_count = UG_METRIC_COUNT + 3, .text_columns = 2};
    ug_table_text(&table, "material");
    ug_table_text(&table, by_variant ? "variant" : "tier");
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++) {
        ug_table_text(&table, ug_metric_names[metric]);
        if (metric == 0)
            ug_table_text(&table, "budget");
    }
    return table;
}

static void add_row(ug_table *table, const ug_compiled *material, const char *label,
                    const ug_tier *tier, const ug_cost *cost, bool unbounded) {
    ug_table_text(table, material->name);
    ug_table_text(table, label);
    for (int metric = 0; metric < UG_METRIC_COUNT; metric++) {
        if (tier->absent)
            ug_table_text(table, "-");
        else if (unbounded)
            ug_table_text(table, ug_format_string(table->arena, ">=%u", ug_cost_get(cost, metric)));
        else
            ug_table_number(table, ug_cost_get(cost, metric));
        if (!tier->absent && ug_cost_get(cost, metric) > ug_cost_get(&tier->budget, metric))
            ug_table_alarm(table);
        if (metric == 0 && tier->budget.instructions == UG_UNLIMITED)
            ug_table_text(table, "-");
        else if (metric == 0)
            ug_table_number(table, tier->budget.instructions);
    }
}

void ug_add_tier_rows(ug_table *table, const ug_compiled *material) {
    for (uint32_t i = 0; i < material->tiers.count; i++) {
        const ug_tier *tier = &material->tiers.items[i];
        add_row(table, material, tier->name, tier, &tier->cost, ug_unbounded_variant(material, i));
    }
}

void ug_add_variant_rows(ug_table *table, const ug_compiled *material) {
    for (uint32_t i = 0; i < material->variants.count; i++) {
        const ug_compiled_variant *variant = &material->variants.items[i];
        add_row(table, material, ug_variant_stem(table->arena, material, variant),
                &material->tiers.items[variant->tier], &variant->cost, variant->unbounded);
    }
}

static void add_term_row(ug_table *table, const ug_term_cost *term) {
    ug_table_text(table, term->name);
    ug_table_text(table, term->form);
    ug_table_number(table, term->instructions);
    ug_table_number(table, term->vertex_instructions);
}

void ug_print_term_costs(const ug_compiled *material, const ug_compiled_variant *variant,
                         ug_buffer *out) {
    static const char *const headings[] = {"term", "form", "instructions", "vertex_instructions"};
    ug_arena *arena = out->arena;
    ug_buffer_print(out, "%s: %s", ug_printable(arena, material->name),
                    ug_printable(arena, ug_variant_stem(arena, material, variant)));
    uint32_t limit = material->tiers.items[variant->tier].budget.instructions;
    if (limit != UG_UNLIMITED)
        ug_buffer_print(out, " (budget %u)", limit);
    ug_buffer_print(out, "\n");

    ug_table table = {.arena = arena, .column_count = UG_COUNT(headings), .text_columns = 2};
    for (size_t i = 0; i < UG_COUNT(headings); i++)
        ug_table_text(&table, headings[i]);
    for (uint32_t i = 0; i < variant->terms.count; i++)
        add_term_row(&table, &variant->terms.items[i]);
    add_term_row(&table, &(ug_term_cost){"total", "", variant->cost.instructions,
                                         variant->cost.vertex_instructions});
    ug_table_print(&table, out);
}
