#include "compiler/report/examine.h"

#include <string.h>

#include "compiler/analysis/blame.h"

static void copy_essl(const ug_compiled *from, ug_compiled *to) {
    to->target_versions[UG_TARGET_ESSL] = from->target_versions[UG_TARGET_ESSL];
    for (uint32_t i = 0; i < to->variants.count; i++)
        memcpy(to->variants.items[i].code[UG_TARGET_ESSL],
               from->variants.items[i].code[UG_TARGET_ESSL], UG_STAGE_COUNT * sizeof(ug_bytes));
}

/* The page draws with ESSL, which a project need not build, and whose limits it need not meet. */
static void add_essl(ug_compile_options options, ug_batch_file *file) {
    const ug_compiled_list *materials = &file->result.materials;
    if (!file->result.unit || !materials->count ||
        materials->items[0].target_versions[UG_TARGET_ESSL])
        return;
    options.targets = 1U << UG_TARGET_ESSL;
    options.pictures = false;
    ug_compile_result again;
    ug_compile_file(file->path, (ug_bytes){0}, &options, &again);
    ug_arena_adopt(&file->result.arena, &again.arena);
    if (again.out_of_memory)
        ug_out_of_memory();
    for (uint32_t i = 0; i < again.materials.count; i++)
        for (uint32_t j = 0; j < materials->count; j++)
            if (strcmp(again.materials.items[i].name, materials->items[j].name) == 0 &&
                again.materials.items[i].variants.count == materials->items[j].variants.count)
                copy_essl(&again.materials.items[i], &materials->items[j]);
}

static void compile_stand_ins(ug_compile_options options, ug_batch_file *file,
                              ug_compile_result *stand_ins) {
    options.targets = 1U << UG_TARGET_ESSL;
    options.stand_in = true;
    ug_compile_file(file->path, (ug_bytes){0}, &options, stand_ins);
    ug_arena_adopt(&file->result.arena, &stand_ins->arena);
    if (stand_ins->out_of_memory)
        ug_out_of_memory();
}

ug_examined *ug_begin_examining(ug_batch_file *file) {
    ug_examined *made = file->product = UG_NEW(&file->result.arena, ug_examined, 1);
    made->lint.findings.arena = made->leaflet.arena = made->errors.arena = &file->result.arena;
    return made;
}

ug_examined *ug_examine_file(const ug_page *page, ug_compile_options options, ug_batch_file *file) {
    ug_compile_result *result = &file->result;
    ug_examined *made = ug_begin_examining(file);
    add_essl(options, file);
    if (result->unit && result->unit->stand_in)
        compile_stand_ins(options, file, &made->stand_ins);
    for (uint32_t i = 0; i < result->materials.count; i++) {
        ug_blame_budget(result->unit, &result->materials.items[i], &made->lint.findings);
        ug_lint(result->unit, &result->materials.items[i], options.cache, &made->lint);
    }
    made->leaflet = ug_make_leaflet(file->path, result, &made->stand_ins, options.mesh);
    file->failed |= result->diagnostics.error_count > 0;
    if (file->failed)
        ug_add_diagnostics(
            &made->errors,
            (ug_finding){"compile", .material = ug_page_text(page, &result->arena, file->path)},
            &result->diagnostics);
    return made;
}
