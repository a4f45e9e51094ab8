#include "compiler/build/outputs.h"

#include <string.h>

#include "compiler/support/drafts.h"
#include "compiler/support/files.h"

bool ug_is_safe_name(const char *name) {
    size_t length = strlen(name);
    bool safe = length && name[0] != '.' && !strchr(". ", name[length - 1]) &&
                !strpbrk(name, "/\\:*?\"<>|");
    for (size_t i = 0; i < length; i++)
        safe &= (unsigned char)name[i] >= ' ';
    return safe;
}

static bool check_name(const ug_compiled *material, const char *kind, const char *name,
                       ug_diagnostics *diagnostics) {
    return ug_is_safe_name(name) ||
           ug_report(diagnostics, UG_ERROR, material->where,
                     "the %s name '%s' is not safe as a file name", kind, name);
}

bool ug_check_file_names(const ug_compiled *material, ug_diagnostics *diagnostics) {
    bool safe = check_name(material, "material", material->name, diagnostics);
    for (uint32_t i = 0; i < material->tiers.count; i++)
        safe &= check_name(material, "tier", material->tiers.items[i].name, diagnostics);
    for (uint32_t i = 0; i < material->passes.count; i++)
        safe &= check_name(material, "pass", material->passes.items[i], diagnostics);
    for (uint32_t i = 0; i < material->options.count; i++)
        safe &= check_name(material, "option", material->options.items[i], diagnostics);
    return safe;
}

bool ug_check_destination(const char *path, const ug_strings *inputs, ug_diagnostics *diagnostics) {
    const char *real = ug_real_path(diagnostics->arena, path);
    if (real && ug_file_kind_of(path) != UG_REGULAR_FILE)
        return ug_report(diagnostics, UG_ERROR, UG_FILE(path),
                         "cannot write it: it is not a regular file");
    for (uint32_t i = 0; real && i < inputs->count; i++) {
        const char *input = ug_real_path(diagnostics->arena, inputs->items[i]);
        if (input && strcmp(input, real) == 0)
            return ug_report(diagnostics, UG_ERROR, UG_FILE(path),
                             "cannot write it: it is one of the inputs");
    }
    return true;
}

bool ug_check_folder(const char *folder, ug_diagnostics *diagnostics) {
    return ug_file_kind_of(folder) == UG_FOLDER || ug_file_kind_of(folder) == UG_MISSING ||
           ug_report(diagnostics, UG_ERROR, UG_FILE(folder),
                     "cannot write into it: it is not a folder");
}

bool ug_check_written(const char *path, const char *reason, ug_diagnostics *diagnostics) {
    return !reason ||
           ug_report(diagnostics, UG_ERROR, UG_FILE(path), "cannot write it: %s", reason);
}

bool ug_save_file(const char *path, ug_bytes contents, ug_diagnostics *diagnostics) {
    return ug_check_written(path, ug_write_file(path, contents), diagnostics);
}

bool ug_save_product(const char *path, ug_bytes contents, ug_diagnostics *diagnostics) {
    return ug_check_written(path, ug_write_product(path, contents), diagnostics);
}
