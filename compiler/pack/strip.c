#include "compiler/pack/strip.h"

#include <string.h>

#include "backends/ids.h"
#include "compiler/support/set.h"
#include "compiler/support/text.h"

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

/* ---- Text ----------------------------------------------------------------------------------- */

typedef enum token_kind { WORD, NUMBER, SIGN, DIRECTIVE } token_kind;

typedef struct token {
    token_kind kind;
    const char *text;
    size_t size;
    bool is_apart; /* From the one before. */
    bool in_function;
} token;

typedef UG_ARRAY(token) tokens;

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static bool is_in_word(char letter) {
    return is_digit(letter) || letter == '_' || letter & 0x80 ||
           (ug_lower_case(letter) >= 'a' && ug_lower_case(letter) <= 'z');
}

static const char *skip_space(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        const char *end = ug_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (!end && !ug_starts_with(at, "//"))
            return at;
        at = end ? end + 2 : at + strcspn(at, "\n");
    }
}

static token read_token(const char *at) {
    token found = {SIGN, at, .size = 1};
    if (*at == '#') {
        found.kind = DIRECTIVE;
        while (at[found.size] && (at[found.size] != '\n' || at[found.size - 1] == '\\'))
            found.size++;
    } else if (*at == '"') {
        found.size += strcspn(at + 1, "\"");
        found.size += at[found.size] != 0;
    } else if (is_in_word(*at)) {
        found.kind = is_digit(*at) ? NUMBER : WORD;
        while (is_in_word(at[found.size]) || (found.kind == NUMBER && at[found.size] == '.'))
            found.size++;
    }
    return found;
}

/* A function's body is the outermost brace after a declaration with parentheses. A block's has none
 * but those of `layout` and `register`, and a struct's none but those of attributes. */
static tokens read_tokens(ug_arena *arena, const char *text) {
    tokens all = {0};
    uint32_t depth = 0;
    bool is_data = false, has_parameters = false;
    for (const char *end = text, *at; *(at = skip_space(end));) {
        token next = read_token(at);
        next.is_apart = at != end;
        end = at + next.size;
        if (!depth && next.kind == WORD)
            is_data |= strstr(" struct uniform buffer cbuffer tbuffer in out namespace ",
                              ug_format_string(arena, " %.*s ", (int)next.size, at)) &&
                       !has_parameters;
        has_parameters |= !depth && *at == '(' && all.count &&
                          !ug_starts_with(all.items[all.count - 1].text, "layout");
        depth += *at == '{';
        depth -= depth && *at == '}';
        next.in_function = depth && has_parameters && !is_data;
        if (!depth && (*at == ';' || *at == '}'))
            is_data = has_parameters = false;
        UG_PUSH(arena, &all, next);
    }
    return all;
}

/* Whether they would read as something else side by side. */
static bool would_join(const token *a, const token *b) {
    char last = a->text[a->size - 1], first = *b->text;
    if (a->kind != SIGN && (b->kind != SIGN || first == '.'))
        return true;
    if (a->kind == NUMBER)
        return strchr("eEpP", last) && strchr("+-", first);
    if (a->kind == WORD || b->kind == WORD)
        return false;
    return last == '.' || (strchr("+-*/%&|^<>=!:[]", last) && (first == last || first == '=' ||
                                                               strchr(last == '-'   ? ">"
                                                                      : last == '<' ? ":"
                                                                                    : "*/",
                                                                      first)));
}

/* The emitter calls its locals l_NAME. They become l0, l1 and so on, but for any that is also
 * spelled outside a function. */
typedef struct renamer {
    ug_set outside, locals;
    UG_ARRAY(const char *) names; /* By number in `locals`. */
    uint32_t serial;
} renamer;

static bool is_local(const token *word) {
    return word->kind == WORD && word->in_function && ug_starts_with(word->text, "l_");
}

static void note_outside(renamer *r, const token *of) {
    if (of->kind == WORD && !is_local(of))
        ug_set_add(&r->outside, of->text, of->size);
    for (size_t i = 1; of->kind == DIRECTIVE && i < of->size;) {
        size_t size = is_in_word(of->text[i]) ? read_token(of->text + i).size : 1;
        ug_set_add(&r->outside, of->text + i, size);
        i += size;
    }
}

static const char *short_name(renamer *r, const token *word) {
    ug_arena *arena = r->locals.arena;
    uint32_t number = ug_set_add(&r->locals, word->text, word->size);
    while (number == r->names.count) {
        const char *name = ug_format_string(arena, "l%u", r->serial++);
        if (ug_set_find(&r->outside, name, strlen(name)) < 0)
            UG_PUSH(arena, &r->names, name);
    }
    return r->names.items[number];
}

static ug_bytes strip_text(ug_arena *arena, ug_bytes code) {
    const tokens all = read_tokens(arena, ug_copy(arena, code.data, code.size));
    renamer r = {.outside.arena = arena, .locals.arena = arena};
    for (uint32_t i = 0; i < all.count; i++)
        note_outside(&r, &all.items[i]);
    ug_buffer out = {.arena = arena};
    for (uint32_t i = 0; i < all.count; i++) {
        const token *next = &all.items[i];
        if (i && (next->kind == DIRECTIVE || next[-1].kind == DIRECTIVE))
            ug_buffer_append(&out, "\n", 1);
        else if (i && next->is_apart && would_join(next - 1, next))
            ug_buffer_append(&out, " ", 1);
        if (is_local(next) && ug_set_find(&r.outside, next->text, next->size) < 0)
            ug_buffer_print(&out, "%s", short_name(&r, next));
        else
            ug_buffer_append(&out, next->text, next->size);
    }
    ug_buffer_append(&out, "\n", 1);
    return (ug_bytes){out.data, out.size};
}

/* ---- Materials ------------------------------------------------------------------------------ */

typedef struct stripping {
    ug_arena *arena, scratch;
    ug_target target;
    ug_bytes code;
} stripping;

static void strip_code(void *context) {
    stripping *work = context;
    work->code =
        (work->target == UG_TARGET_SPIRV ? strip_spirv : strip_text)(&work->scratch, work->code);
    work->code.data = ug_copy(work->arena, work->code.data, work->code.size);
}

void ug_strip_code(ug_arena *arena, const ug_compiled *material) {
    ug_set addresses = {.arena = arena}; /* Many variants point at the same bytes. */
    UG_ARRAY(ug_bytes) stripped = {0};
    for (uint32_t i = 0; i < material->variants.count * UG_STAGE_COUNT; i++) {
        for (ug_target target = UG_TARGET_SPIRV; target < UG_TARGET_COUNT; target++) {
            ug_bytes *code =
                &material->variants.items[i / UG_STAGE_COUNT].code[target][i % UG_STAGE_COUNT];
            if (!code->size || target == UG_TARGET_DXBC)
                continue;
            uint32_t number = ug_set_add(&addresses, code, sizeof *code);
            if (number == stripped.count) {
                stripping work = {arena, .target = target, .code = *code};
                ug_with_scratch(&work.scratch, strip_code, &work);
                UG_PUSH(arena, &stripped, work.code);
            }
            *code = stripped.items[number];
        }
    }
}
