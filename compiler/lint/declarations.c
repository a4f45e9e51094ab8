/* Rules about what a material declares. */
#include "compiler/lint/rules.h"

void ug_lint_declarations(ug_linter *linter) {
    static const char fix[] = "remove it, or use it";
    const ug_source_material *material = linter->material;
    if (*material->lint.missed_pattern)
        ug_object(linter, UG_LINT_NAME, material->lint.name_where, "",
                  "rename its file, or give it a name", "has a name that does not match '%s'",
                  material->lint.missed_pattern);
    if (material->written.count) /* Its declarations are read by code that has no graph. */
        return;
    for (uint32_t i = 0; i < material->parameters.count; i++) {
        const ug_declared_parameter *unread =
            &linter->unit->parameters.items[material->parameters.items[i]];
        ug_object(linter, UG_LINT_UNUSED, unread->where, unread->member.name, fix,
                  "has parameter '%s', which nothing reads", unread->member.name);
    }
    for (uint32_t i = 0; i < material->textures.count; i++) {
        const ug_declared_texture *unread =
            &linter->unit->textures.items[material->textures.items[i]];
        ug_object(linter, UG_LINT_UNUSED, unread->where, unread->texture.name, fix,
                  "has texture '%s', which nothing reads", unread->texture.name);
    }
}
