#include <string.h>

#include "compiler/build/batch.h"
#include "compiler/build/loose.h"
#include "compiler/build/outputs.h"
#include "compiler/cli/commands.h"
#include "compiler/cli/console.h"
#include "compiler/pack/reflection.h"
#include "compiler/preview/selection.h"
#include "compiler/report/costs.h"
#include "compiler/report/explanation.h"
#include "compiler/support/extensions.h"
#include "compiler/support/files.h"
#include "compiler/support/names.h"

typedef struct request {
    const ug_flag_value *flags;
    ug_target code; /* UG_TARGET_NONE asks for costs. */
} request;

static void start_paragraph(ug_buffer *out) {
    if (out->size)
        ug_buffer_print(out, "\n");
}

static void print_code(const ug_compiled *material, const ug_compiled_variant *variant,
                       ug_target target, ug_buffer *out) {
    ug_arena *arena = out->arena;
    const char *stem = ug_variant_stem(arena, material, variant);
    for (ug_stage stage = 0; stage < UG_STAGE_COUNT; stage++) {
        ug_bytes code = variant->code[target][stage];
        if (!code.size)
            continue;
        start_paragraph(out);
        ug_buffer_print(
            out, "// %s/%s\n", ug_printable(arena, material->name),
            ug_printable(arena, ug_shader_file_name(arena, stem, target,
                                                    ug_stage_extension(material, stage))));
        ug_buffer_append(out, code.data, code.size);
    }
}

static bool shows_cycles(const ug_compile_result *result) {
    return result->unit && result->unit->names_profile;
}

static void print_costs(ug_compile_result *result, const ug_compiled *material,
                        const ug_compiled_variant *variant, ug_buffer *out) {
    start_paragraph(out);
    ug_print_term_costs(material, variant, out);
    if (shows_cycles(result))
        ug_print_cycles(&result->unit->profile, variant, out);
    ug_savings savings = {0};
    if (result->unit) {
        ug_print_shares(ug_split_shared(out->arena, result->unit, material, variant), out);
        ug_find_savings(out->arena, result->unit, material, variant, &savings);
        ug_print_savings(variant, &savings, result->unit->for_time, out);
    }
    ug_print_option_costs(material, variant, out);
}

static bool explain_material(const request *asked, ug_compile_result *result,
                             const ug_compiled *material, ug_buffer *out) {
    ug_diagnostics *diagnostics = &result->diagnostics;
    UG_ARRAY(const ug_compiled_variant *) listed = {0};
    const ug_flag_value *flags = asked->flags;
    const char *pass =
        flags[UG_FLAG_PASS].given ? flags[UG_FLAG_PASS].text : material->passes.items[0];
    const ug_strings *options = flags[UG_FLAG_OPTION].given ? &flags[UG_FLAG_OPTION].list : NULL;
    ug_selection selection;
    if (!ug_select(material, pass, options, &selection, diagnostics))
        return false;
    bool highest_only = asked->code && !flags[UG_FLAG_TIER].given;
    for (uint32_t tier = 0; tier < material->tiers.count; tier++) {
        if (highest_only && tier + 1 < material->tiers.count)
            continue;
        const ug_compiled_variant *variant = ug_selected_variant(material, tier, &selection);
        if (!variant) {
            ug_report(diagnostics, UG_NOTE, material->where,
                      "material '%s' is not drawn in pass '%s' on tier '%s'", material->name, pass,
                      material->tiers.items[tier].name);
        } else if (asked->code) {
            print_code(material, variant, asked->code, out);
        } else {
            print_costs(result, material, variant, out);
            UG_PUSH(out->arena, &listed, variant);
        }
    }
    ug_print_listing(material, listed.items, listed.count, false, out);
    if (shows_cycles(result))
        ug_print_listing(material, listed.items, listed.count, true, out);
    return true;
}

static void explain_file(void *context, ug_batch_file *file) {
    const request *asked = context;
    ug_compile_result *result = &file->result;
    const char *wanted = asked->flags[UG_FLAG_MATERIAL].text;
    ug_buffer out = {.arena = &result->arena};
    ug_strings names = {0};
    for (uint32_t i = 0; i < result->materials.count; i++) {
        const ug_compiled *material = &result->materials.items[i];
        UG_PUSH(&result->arena, &names, material->name);
        if (!wanted || strcmp(wanted, material->name) == 0)
            file->failed |= !explain_material(asked, result, material, &out);
    }
    if (wanted && !file->failed && ug_strings_find(&names, wanted) < 0) {
        ug_report(&result->diagnostics, UG_ERROR, UG_FILE(file->path), "no material '%s'%s", wanted,
                  ug_suggest(&result->arena, wanted, names.items, names.count));
        file->failed = true;
    }
    file->product = out.size ? ug_copy(&result->arena, &out, sizeof out) : NULL;
}

static void print_file(void *context, ug_batch_file *file) {
    (void)context;
    if (file->product)
        ug_print_styled(stdout, file->product);
    else if (file->result.ir)
        ug_print(file->result.ir);
}

static const char *check_call(const ug_arguments *arguments) {
    const ug_flag_value *flags = arguments->flags;
    if (ug_file_kind_of(arguments->paths.items[0]) == UG_FOLDER)
        return "'explain' takes a file, not a folder";
    if (!flags[UG_FLAG_IR].given)
        return NULL;
    if (ug_is_pack_path(arguments->paths.items[0]))
        return "--ir needs a source file: a pack does not hold the IR";
    if (flags[UG_FLAG_CODE].given || flags[UG_FLAG_MATERIAL].given || flags[UG_FLAG_PASS].given ||
        flags[UG_FLAG_OPTION].given)
        return "--ir prints the whole file, so it cannot go with --code, --material, --pass or "
               "--option";
    return NULL;
}

static ug_status run(ug_arena *arena, const ug_arguments *arguments, ug_compile_options options) {
    const char *problem = check_call(arguments);
    if (problem)
        return ug_wrong_call(arena, &ug_explain_command, problem);
    request asked = {.flags = arguments->flags};
    if (asked.flags[UG_FLAG_CODE].given) {
        asked.code = (ug_target)ug_name_index(ug_target_names, asked.flags[UG_FLAG_CODE].text);
        options.targets = 1U << asked.code;
    }
    options.count_only = !asked.code;
    options.print_ir = asked.flags[UG_FLAG_IR].given;
    const ug_batch batch = {options, options.print_ir ? NULL : explain_file, print_file,
                            ug_print_diagnostics, .context = &asked};
    return ug_run_batch(&batch, &arguments->paths) ? UG_FINE : UG_FAILED;
}

const ug_command ug_explain_command = {
    .name = "explain",
    .usage = "FILE",
    .summary = "print the cost of each term and line, the IR or the code",
    .description = "Prints what each term, option and line costs on each tier, and what other\n"
                   "forms would save. With --code it prints the shaders instead, of the highest\n"
                   "tier unless --tier names others.",
    .flags = {UG_COMMON_FLAGS, UG_CODE_FLAGS, UG_SHADER_FLAGS, UG_FLAG(MATERIAL), UG_FLAG(PASS),
              UG_FLAG(OPTION), UG_FLAG(IR), UG_FLAG(CODE)},
    .least_paths = 1,
    .most_paths = 1,
    .run = run,
};
