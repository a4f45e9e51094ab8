#include "compiler/support/trail.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "compiler/support/paths.h"
#include "compiler/support/system.h"

typedef struct ug_trail_link {
    struct ug_trail_link *before;
    ug_mark mark;
    char text[]; /* Its path and its detail. */
} link;

static _Thread_local ug_trail *current;

ug_trail *ug_follow_trail(ug_trail *trail) {
    ug_trail *former = current;
    current = trail;
    return former;
}

ug_trail *ug_current_trail(void) {
    return current;
}

void ug_leave_mark(ug_mark mark) {
    if (!current)
        return;
    const char *detail = mark.detail ? mark.detail : "";
    size_t path_size = strlen(mark.path) + 1, detail_size = strlen(detail) + 1;
    link *added = malloc(sizeof *added + path_size + detail_size);
    if (!added) {
        current->is_broken = true;
        return;
    }
    added->mark = mark;
    added->mark.path = memcpy(added->text, mark.path, path_size);
    added->mark.detail = memcpy(added->text + path_size, detail, detail_size);
    added->before = atomic_exchange(&current->last, added);
}

void ug_mark_answer(ug_question question, const char *path, const char *answer) {
    if (!current)
        return;
    ug_digest digest = ug_digest_of(answer, strlen(answer));
    digest.bytes[0] ^= 1; /* So that why a file cannot be read is no file's contents. */
    ug_leave_mark((ug_mark){question, path, .answer = digest});
}

/* A source that spells out an absolute path means that one in every checkout. */
void ug_mark_contents(const char *path, ug_bytes contents) {
    if (!current)
        return;
    ug_leave_mark(
        (ug_mark){UG_ASKED_CONTENTS, path, .answer = ug_digest_of(contents.data, contents.size)});
    if (ug_path_root(current->base) && strstr(contents.data, current->base))
        ug_mark_answer(UG_ASKED_BASE, "", current->base);
}

/* The answer is the way there from the base. */
void ug_mark_real_path(const char *path, const char *real) {
    if (!current)
        return;
    char way[UG_LONGEST_PATH + 16] = "";
    if (real) {
        const char *base = current->real_base;
        size_t common = 0;
        for (size_t i = 0; base[i] && (base[i] == real[i] || (base[i] == '/' && !real[i])); i++) {
            common = base[i] == '/' ? i + 1 : common;
            if (!real[i])
                break;
        }
        unsigned ups = 0;
        for (const char *at = base + common; *at; at++)
            ups += *at == '/';
        (void)snprintf(way, sizeof way, "%u %s", ups, common > strlen(real) ? "" : real + common);
    }
    ug_mark_answer(UG_ASKED_REAL_PATH, path, way);
}

static int compare_marks(const void *left, const void *right) {
    const ug_mark *a = left, *b = right;
    int order = (int)a->question - (int)b->question;
    order = order ? order : strcmp(a->path, b->path);
    order = order ? order : strcmp(a->detail, b->detail);
    return order ? order : memcmp(&a->answer, &b->answer, sizeof a->answer);
}

ug_marks ug_list_marks(ug_arena *arena, const ug_trail *trail) {
    ug_marks all = {0};
    for (const link *at = trail->last; at; at = at->before)
        UG_PUSH(arena, &all, at->mark);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, compare_marks);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all.count; i++)
        if (!kept || compare_marks(&all.items[kept - 1], &all.items[i]))
            all.items[kept++] = all.items[i];
    all.count = kept;
    return all;
}

void ug_clear_trail(ug_trail *trail) {
    for (link *at = trail->last, *before; at; at = before) {
        before = at->before;
        free(at);
    }
    trail->last = NULL;
    trail->is_broken = false;
}
