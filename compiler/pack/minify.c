#include "compiler/pack/minify.h"

#include <string.h>

#include "compiler/support/text.h"

typedef enum token_kind { WORD, NUMBER, SIGN, DIRECTIVE } token_kind;

typedef struct token {
    token_kind kind;
    const char *text;
    size_t size;
    bool is_apart; /* From the one before. */
    bool in_function;
    bool is_needless; /* Leaving it out changes nothing. */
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

/* ---- Parentheses ---------------------------------------------------------------------------- */

/* How tightly a sign binds. UNKNOWN stands for all that might bind otherwise. */
typedef enum binding { LOOSEST, SUM, PRODUCT, UNKNOWN } binding;

static binding binding_of(const token *sign, const char *loosest) {
    if (sign->kind != SIGN)
        return UNKNOWN;
    if (strchr(loosest, *sign->text))
        return LOOSEST;
    return strchr("+-", *sign->text) ? SUM : strchr("*/", *sign->text) ? PRODUCT : UNKNOWN;
}

typedef struct group {
    token *open;
    binding weakest; /* Of the signs in it, but for those in deeper groups. */
} group;

/* SPIRV-Cross encloses every operand. Sums and products need that only beside a stronger sign. */
static void mark_parentheses(ug_arena *arena, const tokens *all) {
    UG_ARRAY(group) open = {0};
    for (uint32_t i = 1; i + 1 < all->count; i++) {
        token *at = &all->items[i];
        group *inner = open.count ? &open.items[open.count - 1] : NULL;
        if (*at->text == '(' || *at->text == '[') {
            UG_PUSH(arena, &open, ((group){at, UNKNOWN}));
        } else if (inner && (*at->text == ')' || *at->text == ']')) {
            token *first = inner->open;
            bool is_expression = at->in_function && *at->text == ')' && inner->weakest != UNKNOWN &&
                                 binding_of(first + 1, "") == UNKNOWN &&
                                 binding_of(at - 1, "") == UNKNOWN;
            first->is_needless = at->is_needless = is_expression &&
                                                   binding_of(first - 1, "=(,") < inner->weakest &&
                                                   binding_of(at + 1, ";,)") <= inner->weakest;
            open.count--;
        } else if (inner && at->kind == SIGN && *at->text != '.') {
            binding own = binding_of(at, "");
            own = own == UNKNOWN ? LOOSEST : own;
            inner->weakest = own < inner->weakest ? own : inner->weakest;
        }
    }
}

/* ---- Names ---------------------------------------------------------------------------------- */

/* The emitter calls a local l_NAME, a varying v_NAME, a colour o_NAME and a block's instance
 * u_NAME, and a contract can give those prefixes to nothing else. Each becomes a letter, or a
 * letter and a number. A hand-written shader loses only names that it spells nowhere outside its
 * functions. */
typedef struct renamer {
    bool is_own_glsl;
    ug_set kept, renamed;
    ug_strings names; /* By number in `renamed`. */
    uint32_t serial;
} renamer;

static bool is_private_global(const renamer *r, const token *word) {
    return r->is_own_glsl && word->kind == WORD &&
           (ug_starts_with(word->text, "v_") || ug_starts_with(word->text, "u_") ||
            ug_starts_with(word->text, "o_"));
}

static bool is_local(const token *word) {
    return word->kind == WORD && word->in_function && ug_starts_with(word->text, "l_");
}

/* `T a = x; T b = y;` becomes `T a = x, b = y;`. */
static void join_declarations(const tokens *all) {
    const token *type = NULL; /* Of the statement before, if it declares a local. */
    for (uint32_t i = 0; i + 3 < all->count; i++) {
        token *end = &all->items[i];
        if (!strchr(";{}", *end->text))
            continue;
        bool declares = end[1].kind == WORD && is_local(end + 2) && *end[3].text == '=';
        if (declares && type && *end->text == ';' && type->size == end[1].size &&
            memcmp(type->text, end[1].text, type->size) == 0) {
            end->text = ",";
            end[1].is_needless = true;
        }
        type = declares ? end + 1 : NULL;
    }
}

static void note_kept(renamer *r, const tokens *all) {
    for (uint32_t index = 0; index < all->count; index++) {
        const token *of = &all->items[index];
        if (of->kind == WORD && !is_local(of) && !is_private_global(r, of))
            ug_set_add(&r->kept, of->text, of->size);
        for (size_t i = 1; of->kind == DIRECTIVE && i < of->size;) {
            size_t size = is_in_word(of->text[i]) ? read_token(of->text + i).size : 1;
            ug_set_add(&r->kept, of->text + i, size);
            i += size;
        }
    }
}

/* Null for one that is kept. */
static const char *short_name(renamer *r, const token *word) {
    /* The commonest first, which compresses best. */
    static const char letters[] = "etionacrlmsvpdfuhgxybzwkqj";
    ug_arena *arena = r->kept.arena;
    if (word->kind != WORD || ug_set_find(&r->kept, word->text, word->size) >= 0)
        return NULL;
    uint32_t number = ug_set_add(&r->renamed, word->text, word->size);
    for (; number == r->names.count; r->serial++) {
        const char *name =
            ug_format_string(arena, "%c%.0u", letters[r->serial % 26], r->serial / 26);
        if (ug_set_find(&r->kept, name, strlen(name)) < 0)
            UG_PUSH(arena, &r->names, name);
    }
    return r->names.items[number];
}

/* Every language takes 1. for 1.0. */
static size_t short_size(const token *of) {
    bool is_whole =
        of->kind == NUMBER && of->size > 2 && ug_starts_with(of->text + of->size - 2, ".0");
    return of->size - is_whole;
}

/* `locals` is a copy, as each stage's locals start again from the same name. */
static ug_bytes write_tokens(renamer *shared, renamer locals, const tokens *all) {
    ug_buffer out = {.arena = shared->kept.arena};
    const token *last = NULL;
    for (const token *next = all->items; next && next < all->items + all->count; next++) {
        if (next->is_needless)
            continue;
        if (last && (next->kind == DIRECTIVE || last->kind == DIRECTIVE))
            ug_buffer_append(&out, "\n", 1);
        else if (last && (next->is_apart || last + 1 != next) && would_join(last, next))
            ug_buffer_append(&out, " ", 1);
        const char *name = short_name(is_local(next) ? &locals : shared, next);
        ug_buffer_append(&out, name ? name : next->text, name ? strlen(name) : short_size(next));
        last = next;
    }
    if (last && last->kind == DIRECTIVE)
        ug_buffer_append(&out, "\n", 1);
    return (ug_bytes){out.data, out.size};
}

void ug_minify(ug_arena *arena, ug_bytes stages[UG_STAGE_COUNT], ug_target target,
               bool is_written) {
    bool is_glsl = target == UG_TARGET_GLSL || target == UG_TARGET_ESSL;
    renamer shared = {is_glsl && !is_written, .kept.arena = arena, .renamed.arena = arena};
    tokens all[UG_STAGE_COUNT];
    for (ug_stage stage = 0; stage < UG_STAGE_COUNT; stage++) {
        all[stage] = read_tokens(arena, ug_copy(arena, stages[stage].data, stages[stage].size));
        if (!is_written) /* Its own text may have casts and macros. */
            mark_parentheses(arena, &all[stage]);
        if (!is_written && target != UG_TARGET_WGSL)
            join_declarations(&all[stage]);
        note_kept(&shared, &all[stage]);
    }
    for (ug_stage stage = 0; stage < UG_STAGE_COUNT; stage++)
        for (uint32_t i = 0; i < all[stage].count; i++)
            if (is_private_global(&shared, &all[stage].items[i]))
                short_name(&shared, &all[stage].items[i]);
    const renamer locals = {.kept = shared.kept, .renamed.arena = arena, .serial = shared.serial};
    for (ug_stage stage = 0; stage < UG_STAGE_COUNT; stage++)
        stages[stage] = write_tokens(&shared, locals, &all[stage]);
}
