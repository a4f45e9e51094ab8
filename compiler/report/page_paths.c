/* A page gets shared, so it does not say where on its maker's disk the files lie. */
#include <string.h>

#include "compiler/report/page.h"
#include "compiler/support/files.h"
#include "compiler/support/text.h"

static void add_folders_above(ug_page *page, const char *path) {
    for (size_t i = 0; path && ug_path_root(path) && path[i]; i++)
        if (ug_is_separator(path[i]) && path[i + 1])
            ug_set_add(&page->folders, path, i + 1);
}

void ug_add_page_folders(ug_page *page, const char *path) {
    add_folders_above(page, path);
    add_folders_above(page, ug_real_path(page->folders.arena, path));
}

static size_t known_folder_length(const ug_page *page, const char *text) {
    size_t length = 0;
    for (size_t i = 0; ug_path_root(text) && text[i]; i++) {
        if (!ug_is_separator(text[i]))
            continue;
        if (ug_set_find(&page->folders, text, i + 1) < 0)
            break;
        length = i + 1;
    }
    return length;
}

const char *ug_page_text(const ug_page *page, ug_arena *scratch, const char *text) {
    ug_buffer shown = {.arena = scratch};
    for (const char *at = text = ug_without_dot(text); *at; at++) {
        size_t folder = at == text || strchr(" '\"(", at[-1]) ? known_folder_length(page, at) : 0;
        /* Within a message, a slash alone may be a division. */
        at += (folder > 1 || at == text) && at[folder] ? folder : 0;
        ug_buffer_append(&shown, at, 1);
    }
    return ug_plain_lines(scratch, ug_buffer_text(&shown));
}
