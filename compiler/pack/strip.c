#include "compiler/pack/strip.h"

#include <string.h>

#include "backends/ids.h"
#include "compiler/pack/minify.h"
#include "compiler/support/set.h"

/* ---- SPIR-V --------------------------------------------------------------------------------- */

static bool is_for_debuggers(SpvOp op) {
    return op == SpvOpSource || op == SpvOpSourceContinued || op == SpvOpSourceExtension ||
           op == SpvOpLine || op == SpvOpNoLine || op == SpvOpModuleProcessed;
}

/* A pack's modules may come from anywhere, so one whose lengths do not add up is left alone. */
static bool is_sound(ug_spirv spirv) {
    if (spirv.count < UG_SPIRV_HEADER || spirv.words[0] != SpvMagicNumber)
        return false;
    size_t at = UG_SPIRV_HEADER;
    while (at < spirv.count && ug_word_count(spirv.words + at))
        at += ug_word_count(spirv.words + at);
    return at == spirv.count;
}

static ug_bytes strip_spirv(ug_arena *arena, ug_bytes code) {
    const ug_spirv spirv = {code.data, code.size / 4};
    if (!is_sound(spirv))
        return code;
    ug_set locals = {.arena = arena};
    bool in_code = false, reads_strings = false;
    UG_EACH_INSTRUCTION(at, spirv) {
        uint32_t id = in_code && ug_word_count(at) > 2 ? ug_result_of(at, NULL) : 0;
        if (id)
            ug_set_add(&locals, &id, sizeof id);
        in_code |= ug_opcode(at) == SpvOpFunction;
        /* Only sets that are not GLSL's take strings, and they need an extension. */
        reads_strings |= ug_opcode(at) == SpvOpExtension;
    }
    ug_buffer out = {.arena = arena};
    ug_buffer_append(&out, spirv.words, UG_SPIRV_HEADER * sizeof *spirv.words);
    UG_EACH_INSTRUCTION(at, spirv) {
        SpvOp op = ug_opcode(at);
        bool names_local = op == SpvOpName && ug_word_count(at) > 1 &&
                           ug_set_find(&locals, at + 1, sizeof *at) >= 0;
        if (!is_for_debuggers(op) && !names_local && (op != SpvOpString || reads_strings))
            ug_buffer_append(&out, at, ug_word_count(at) * sizeof *at);
    }
    return (ug_bytes){out.data, out.size};
}

/* ---- Materials ------------------------------------------------------------------------------ */

typedef struct stripping {
    ug_arena *arena, scratch;
    ug_target target;
    bool is_written;
    ug_bytes code[UG_STAGE_COUNT];
} stripping;

static void strip_stages(void *context) {
    stripping *work = context;
    if (work->target != UG_TARGET_SPIRV)
        ug_minify(&work->scratch, work->code, work->target, work->is_written);
    for (ug_bytes *code = work->code; code < work->code + UG_STAGE_COUNT; code++) {
        if (work->target == UG_TARGET_SPIRV)
            *code = strip_spirv(&work->scratch, *code);
        code->data = code->size ? ug_copy(work->arena, code->data, code->size) : NULL;
    }
}

void ug_strip_code(ug_arena *arena, const ug_compiled *material) {
    ug_set addresses = {.arena = arena}; /* Many variants point at the same bytes. */
    UG_ARRAY(const ug_bytes *) stripped = {0};
    bool is_written = ug_is_written(material);
    for (uint32_t i = 0; i < material->variants.count; i++) {
        ug_compiled_variant *variant = &material->variants.items[i];
        variant->terms.count = is_written ? variant->terms.count : 0;
        for (ug_target target = UG_TARGET_SPIRV; target < UG_TARGET_COUNT; target++) {
            ug_bytes *code = variant->code[target];
            if (target == UG_TARGET_DXBC)
                continue;
            uint32_t number = ug_set_add(&addresses, code, sizeof variant->code[target]);
            if (number >= stripped.count) {
                stripping work = {arena, .target = target, is_written, {code[0], code[1]}};
                ug_with_scratch(&work.scratch, strip_stages, &work);
                memcpy(code, work.code, sizeof work.code);
                UG_PUSH(arena, &stripped, code);
            }
            memmove(code, stripped.items[number], sizeof variant->code[target]);
        }
    }
}
