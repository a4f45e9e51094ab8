/* A hand-written shader's variants: their cost, in all and by line, and their SPIR-V. */
#include "compiler/driver/written.h"

#include <stdlib.h>
#include <string.h>

#include "compiler/driver/lines.h"

typedef struct counting {
    ug_material_build *build;
    const ug_written_stage *stage;
    ug_compiled_variant *variant;
    bool out_of_memory;
    const uint32_t *loop; /* Being asked about, and the answer: */
    uint32_t trips;
} counting;

/* `line` is an OpLine, or null. A binary's lines are in files that may not be here. */
static ug_location locate(const counting *c, const uint32_t *line) {
    const ug_written_module *source = c->stage->source;
    if (!line)
        return (ug_location){source->file, 0};
    const char *name = (const char *)&c->stage->module.ids[line[1]].words[2];
    unsigned long number = strtoul(name, NULL, 10);
    if (source->files.count)
        return (ug_location){source->files.items[number < source->files.count ? number : 0],
                             line[2]};
    return (ug_location){ug_copy(&c->build->arena, &(ug_source){name, ""}, sizeof(ug_source)),
                         line[2]};
}

/* The N of a comment `max_iterations: N` on the line, or 0. */
static uint32_t read_stated_bound(ug_arena *arena, ug_location where) {
    static const char key[] = "max_iterations";
    const char *line = where.line ? ug_source_line(where.source, where.line) : NULL;
    line = line ? ug_copy(arena, line, strcspn(line, "\r\n")) : "";
    const char *comment = strstr(line, "/*") ? strstr(line, "/*") : strstr(line, "//");
    const char *at = comment ? strstr(comment, key) : NULL;
    at = at ? at + strlen(key) + strspn(at + strlen(key), " \t:=") : "";
    unsigned long long bound = *at >= '0' && *at <= '9' ? strtoull(at, NULL, 10) : 0;
    return bound < UINT32_MAX ? (uint32_t)bound : UINT32_MAX;
}

static void look_up_bound(void *context) {
    counting *c = context;
    const uint32_t *line = NULL;
    for (const uint32_t *at = c->stage->linked.words + UG_SPIRV_HEADER; at < c->loop;
         at += ug_word_count(at))
        line = ug_opcode(at) == SpvOpLine ? at : line;
    ug_location where = locate(c, line);
    c->trips = read_stated_bound(&c->build->arena, where);
    c->trips = c->trips ? c->trips : c->build->options->lone.max_iterations;
    if (c->trips)
        return;
    if (!c->variant->unbounded)
        c->variant->unbounded_where = where;
    c->variant->unbounded = true;
    ug_report(&c->build->diagnostics, UG_WARNING, where,
              "a loop has no known bound, so the counts are lower bounds; state one with %s",
              c->stage->source->files.count ? "the comment '// max_iterations: N' on this line"
                                            : "--max-iterations N");
}

static uint32_t find_bound(void *context, const uint32_t *loop_merge) {
    counting *c = context;
    c->loop = loop_merge;
    c->out_of_memory |= !ug_guard(look_up_bound, c);
    return c->trips;
}

static void list_lines(const counting *c, ug_stage stage, uint32_t *slots) {
    const uint32_t *line = NULL;
    bool in_code = false;
    uint32_t bound = c->stage->linked.words[UG_SPIRV_BOUND];
    UG_EACH_INSTRUCTION(at, c->stage->linked) {
        line = ug_opcode(at) == SpvOpLine ? at : line;
        in_code |= ug_opcode(at) == SpvOpLabel;
        /* A result follows its type. */
        uint32_t id = in_code && ug_word_count(at) > 2 && ug_opcode(at) != SpvOpLine &&
                              at[2] < bound && ug_is_type(&c->stage->module, at[1])
                          ? at[2]
                          : 0;
        if (!id || !slots[id])
            continue;
        ug_line_cost row = {.where = locate(c, line)};
        *(stage == UG_VERTEX ? &row.vertex_instructions : &row.instructions) = slots[id];
        UG_PUSH(&c->build->arena, &c->variant->lines, row);
        slots[id] = 0;
    }
    ug_line_cost rest = {.where = locate(c, NULL)};
    for (uint32_t id = 0; id < bound; id++)
        *(stage == UG_VERTEX ? &rest.vertex_instructions : &rest.instructions) += slots[id];
    UG_PUSH(&c->build->arena, &c->variant->lines, rest);
}

static uint32_t count_outputs(const ug_reflection *module) {
    uint32_t scalars = 0;
    for (uint32_t i = 0; i < module->variables.count; i++)
        if (module->variables.items[i].role == UG_ROLE_OUTPUT &&
            !module->ids[module->variables.items[i].id].is_position)
            scalars += module->ids[module->variables.items[i].type].scalars;
    return scalars;
}

static bool add_stage(ug_material_build *build, ug_compiled_variant *variant, ug_stage stage,
                      const ug_written_stage *written) {
    ug_arena *arena = &build->arena;
    const char *problem = ug_check_spirv(arena, written->linked);
    counting c = {build, written, .variant = variant};
    uint32_t *slots = UG_NEW(arena, uint32_t, written->linked.words[UG_SPIRV_BOUND]);
    ug_counts counts;
    if (problem ||
        !ug_count_bounded(written->linked, &(ug_loop_bounds){find_bound, &c}, &counts, slots))
        return ug_report(&build->diagnostics, UG_ERROR, locate(&c, NULL), "%s",
                         problem ? problem : "it holds too many values to count");
    if (c.out_of_memory)
        ug_out_of_memory();
    list_lines(&c, stage, slots);
    ug_spirv code = ug_strip_lines(arena, written->linked);
    if (ug_keeps_spirv(build))
        variant->code[UG_TARGET_SPIRV][stage] = (ug_bytes){code.words, code.count * 4};

    ug_cost *cost = &variant->cost;
    uint64_t samples = (uint64_t)cost->samples + counts.samples;
    cost->samples = samples < UG_UNLIMITED ? (uint32_t)samples : UG_UNLIMITED - 1;
    cost->textures += counts.textures;
    for (uint32_t shared = variant->textures & written->textures; shared && cost->textures;
         shared &= shared - 1)
        cost->textures--;
    variant->blocks |= written->blocks;
    variant->textures |= written->textures;
    variant->attributes |= written->attributes;
    if (stage == UG_VERTEX) {
        cost->vertex_instructions = counts.slots;
        cost->varyings = count_outputs(&written->module);
    } else {
        cost->instructions = counts.slots;
        cost->scalar_ops = counts.scalar_ops;
        cost->varyings = counts.inputs;
        variant->state.color_write = build->material->domain != UG_DOMAIN_COMPUTE;
        variant->state.discards = written->module.discards;
    }
    return true;
}

/* Compute needs GLSL 430 and ESSL 310, and a binary keeps its version of SPIR-V. */
static void raise_versions(ug_compiled *compiled, const ug_written_stage *stage) {
    bool computes = compiled->domain == UG_DOMAIN_COMPUTE;
    const uint32_t least[UG_TARGET_COUNT] = {
        [UG_TARGET_SPIRV] = 100 + 10 * (stage->linked.words[UG_SPIRV_VERSION] >> 8 & 0xff),
        [UG_TARGET_GLSL] = computes ? 430 : 0,
        [UG_TARGET_ESSL] = computes ? 310 : 0};
    for (int i = 0; i < UG_TARGET_COUNT; i++)
        if (compiled->target_versions[i] && compiled->target_versions[i] < least[i])
            compiled->target_versions[i] = least[i];
}

bool ug_compile_written(ug_material_build *build, const ug_written_stage *stages) {
    for (uint32_t i = 0; i < build->material->written.count; i++, stages += UG_STAGE_COUNT) {
        const ug_written_variant *written = &build->material->written.items[i];
        if (!(build->tiers >> written->tier & 1))
            continue;
        ug_compiled_variant variant = {.options = written->options,
                                       .options_read = written->options_read,
                                       .state = written->state};
        for (uint32_t tier = 0; tier < written->tier; tier++)
            variant.tier += build->tiers >> tier & 1;
        for (ug_stage stage = 0; stage < UG_STAGE_COUNT; stage++) {
            if (!stages[stage].source)
                continue;
            if (!add_stage(build, &variant, stage, &stages[stage]))
                return false;
            raise_versions(&build->compiled, &stages[stage]);
        }
        variant.lines = ug_sum_lines(&build->arena, variant.lines);
        UG_PUSH(&build->arena, &variant.terms,
                (ug_term_cost){"base", "", variant.cost.instructions,
                               variant.cost.vertex_instructions});
        UG_PUSH(&build->arena, &build->compiled.variants, variant);
    }
    return true;
}
