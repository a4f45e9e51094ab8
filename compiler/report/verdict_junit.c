/* JUnit's XML: a test case for each material, and for each file with findings that name none. */
#include <string.h>

#include "compiler/report/verdict.h"
#include "compiler/support/text.h"

typedef struct test_case {
    const char *group, *name;
    const ug_finding *failure; /* The first. */
    ug_buffer text;
} test_case;

typedef struct suite {
    ug_set keys;
    UG_ARRAY(test_case) cases;
} suite;

static test_case *find_case(suite *all, const char *group, const char *name) {
    ug_arena *arena = all->keys.arena;
    name = ug_plain_text(arena, name);
    const char *key = ug_format_string(arena, "%s %s", group, name);
    uint32_t index = ug_set_add(&all->keys, key, strlen(key));
    if (index == all->cases.count)
        UG_PUSH(arena, &all->cases, (test_case){group, name, .text.arena = arena});
    return &all->cases.items[index];
}

static const char *escaped(ug_arena *arena, const char *text) {
    ug_buffer out = {.arena = arena};
    for (; *text; text++)
        if (strchr("<>&\"", *text))
            ug_buffer_print(&out, "&#%d;", *text);
        else
            ug_buffer_append(&out, text, 1);
    return ug_buffer_text(&out);
}

static void print_case(const test_case *one, ug_buffer *out) {
    ug_arena *arena = out->arena;
    ug_buffer_print(out, "    <testcase classname=\"%s\" name=\"%s\"", one->group,
                    escaped(arena, one->name));
    if (!one->text.size) {
        ug_buffer_print(out, "/>\n");
        return;
    }
    const char *text = escaped(arena, one->text.data);
    if (one->failure)
        ug_buffer_print(out, ">\n      <failure type=\"%s\" message=\"%s\">%s</failure>\n",
                        one->failure->rule,
                        escaped(arena, ug_plain_text(arena, one->failure->message)), text);
    else
        ug_buffer_print(out, ">\n      <system-out>%s</system-out>\n", text);
    ug_buffer_print(out, "    </testcase>\n");
}

void ug_print_verdict_junit(const ug_verdict *verdict, ug_buffer *out) {
    suite all = {.keys.arena = out->arena};
    for (uint32_t i = 0; i < verdict->materials.count; i++)
        find_case(&all, "materials", verdict->materials.items[i]);
    uint32_t failures = 0;
    for (uint32_t i = 0; i < verdict->findings.list.count; i++) {
        const ug_finding *finding = &verdict->findings.list.items[i];
        test_case *one = finding->material
                             ? find_case(&all, "materials", finding->material)
                             : find_case(&all, "files", finding->path ? finding->path : "inputs");
        ug_print_findings(finding, 1, &one->text);
        if (finding->fails && !one->failure) {
            one->failure = finding;
            failures++;
        }
    }
    const char *counts = ug_format_string(out->arena, "tests=\"%u\" failures=\"%u\" errors=\"0\"",
                                          all.cases.count, failures);
    ug_buffer_print(out,
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
                    "  <testsuite name=\"underglow\" %s>\n",
                    counts, counts);
    for (uint32_t i = 0; i < all.cases.count; i++)
        print_case(&all.cases.items[i], out);
    ug_buffer_print(out, "  </testsuite>\n</testsuites>\n");
}
