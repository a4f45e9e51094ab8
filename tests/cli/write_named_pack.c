/* write_named_pack FILE MATERIAL TIER: a valid pack with names that no source could have. */
#include "compiler/pack/pack.h"
#include "compiler/support/drafts.h"
#include "compiler/support/files.h"

static void write_pack(void *context) {
    char **words = (char **)context;
    ug_arena arena = {0};
    ug_compiled material = {.name = words[2], .class_name = ""};
    UG_PUSH(&arena, &material.tiers, (ug_tier){.name = words[3]});
    UG_PUSH(&arena, &material.passes, "color");
    UG_PUSH(&arena, &material.variants, (ug_compiled_variant){0});
    ug_write_file(words[1], ug_write_pack(&arena, &material, 1));
    ug_arena_free(&arena);
}

int main(int count, char **words) {
    return count == 4 && ug_guard(write_pack, (void *)words) ? 0 : 1;
}
