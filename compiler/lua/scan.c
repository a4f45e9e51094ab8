#include "compiler/lua/scan.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include "compiler/support/text.h"

static bool is_word(char c) {
    return c == '_' || (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Past the [[ ]] or [=[ ]=] that starts here, or null if none does. */
static const char *skip_long_bracket(const char *at) {
    size_t level = *at == '[' ? strspn(at + 1, "=") : 0;
    if (*at != '[' || at[level + 1] != '[')
        return NULL;
    for (const char *end = strchr(at, ']'); end; end = strchr(end + 1, ']'))
        if (strspn(end + 1, "=") == level && end[level + 1] == ']')
            return end + level + 2;
    return at + strlen(at);
}

static bool is_comment(const char *at) {
    return at[0] == '-' && at[1] == '-';
}

/* Past a comment, a string, a word or else one character. */
static const char *skip_token(const char *at) {
    const char *end = skip_long_bracket(is_comment(at) ? at + 2 : at);
    if (end)
        return end;
    if (is_comment(at))
        return at + strcspn(at, "\r\n");
    end = at + 1;
    if (*at == '"' || *at == '\'') {
        while (*end && *end != *at)
            end += end[0] == '\\' && end[1] ? 2 : 1;
        return *end ? end + 1 : end;
    }
    while (is_word(*at) && is_word(*end))
        end++;
    return end;
}

static int depth_change(char c) {
    return (c == '{' || c == '(') - (c == '}' || c == ')');
}

static bool assigns_key(const char *at, const char *key) {
    bool quoted = at[0] == '[' && (at[1] == '"' || at[1] == '\'');
    at += quoted ? 2 : 0;
    if (!ug_starts_with(at, key))
        return false;
    at += strlen(key);
    at += quoted ? strspn(at, "\"']") : 0;
    at += strspn(at, " \t");
    return at[0] == '=' && at[1] != '=';
}

const char *ug_scan_for_key(const char *text, const char *key) {
    const char *found = NULL;
    int depth = 0;
    int shallowest = INT_MAX;
    bool opened = false;
    for (const char *at = text; *at; at = skip_token(at)) {
        if (opened && depth <= 0 && (*at == '\n' || *at == '\r'))
            break;
        depth += depth_change(*at);
        opened |= depth != 0;
        if (depth > 0 && depth < shallowest && assigns_key(at, key)) {
            shallowest = depth;
            found = at;
        }
    }
    return found;
}

const char *ug_scan_for_item(const char *text, long long index) {
    const char *at = text;
    while (*at && *at != '{' && *at != ')')
        at = skip_token(at);
    if (*at++ != '{')
        return NULL;
    for (int depth = 0; *at && depth >= 0; at = skip_token(at)) {
        if (index == 1 && !strchr(" \t\r\n", *at) && !is_comment(at))
            return at;
        depth += depth_change(*at);
        index -= depth == 0 && (*at == ',' || *at == ';');
    }
    return NULL;
}
