#include "compiler/report/baked.h"

#include <string.h>

const char *ug_lua_string(ug_arena *arena, const char *text) {
    ug_buffer out = {.arena = arena};
    ug_buffer_print(&out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        if (*at < ' ' || *at == 127)
            ug_buffer_print(&out, "\\%03u", *at);
        else
            ug_buffer_print(&out, "%s%c", strchr("\"\\", *at) ? "\\" : "", *at);
    ug_buffer_print(&out, "\"");
    return out.data;
}
