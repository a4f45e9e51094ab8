#include "compiler/report/table.h"

#include "compiler/support/text.h"

enum { GUTTER = 2 };

/* The main blocks of characters that do not take one cell: marks that combine, and those that
 * Unicode's East Asian Width calls wide. The first match holds. */
static const struct {
    uint32_t first, last, width;
} widths[] = {
    {0x0300, 0x036f, 0},   {0x1100, 0x115f, 2},   {0x1160, 0x11ff, 0},   {0x1ab0, 0x1aff, 0},
    {0x1dc0, 0x1dff, 0},   {0x200b, 0x200f, 0},   {0x20d0, 0x20ff, 0},   {0x3099, 0x309a, 0},
    {0x2e80, 0xa4cf, 2},   {0xac00, 0xd7a3, 2},   {0xf900, 0xfaff, 2},   {0xfe00, 0xfe0f, 0},
    {0xfe30, 0xfe6f, 2},   {0xff01, 0xff60, 2},   {0xffe0, 0xffe6, 2},   {0x1f300, 0x1f64f, 2},
    {0x1f680, 0x1f6ff, 2}, {0x1f900, 0x1faff, 2}, {0x20000, 0x3fffd, 2},
};

static uint32_t character_width(uint32_t code) {
    for (size_t i = 0; code >= widths[0].first && i < UG_COUNT(widths); i++)
        if (code >= widths[i].first && code <= widths[i].last)
            return widths[i].width;
    return 1;
}

static uint32_t text_width(const char *text) {
    uint32_t width = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        uint32_t code = *at++;
        if (code >= 0xc0) {
            int more = 1 + (code >= 0xe0) + (code >= 0xf0);
            for (code &= 0x3fU >> more; more && (*at & 0xc0) == 0x80; more--)
                code = code << 6 | (*at++ & 0x3fU);
        }
        width += character_width(code);
    }
    return width;
}

const char *ug_printable(ug_arena *arena, const char *text) {
    char *copy = ug_copy_string(arena, text);
    for (char *at = copy; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7f)
            *at = '?';
    return ug_plain_text(arena, copy);
}

void ug_table_text(ug_table *table, const char *text) {
    UG_PUSH(table->arena, &table->cells, ug_printable(table->arena, text));
}

void ug_table_number(ug_table *table, uint32_t number) {
    UG_PUSH(table->arena, &table->cells, ug_format_string(table->arena, "%u", number));
}

void ug_table_alarm(ug_table *table) {
    UG_PUSH(table->arena, &table->alarms, table->cells.count - 1);
}

/* Spaces are owed until text follows them, so that no line ends in one. */
static void print_row(const ug_table *table, uint32_t first, const uint32_t *column_widths,
                      uint32_t *alarms_done, ug_buffer *out) {
    const char *const *cells = table->cells.items + first;
    uint32_t owed = 0;
    for (uint32_t i = 0; i < table->column_count; i++) {
        uint32_t padding = column_widths[i] - text_width(cells[i]);
        bool is_text =
            i < table->text_columns || (table->ends_in_text && i + 1 == table->column_count);
        owed += is_text ? 0 : padding;
        if (*cells[i]) {
            ug_buffer_print(out, "%*s", (int)owed, "");
            owed = 0;
        }
        bool alarms =
            *alarms_done < table->alarms.count && table->alarms.items[*alarms_done] == first + i;
        if (alarms)
            ug_buffer_style(out, UG_RED);
        ug_buffer_print(out, "%s", cells[i]);
        if (alarms || (!first && i + 1 == table->column_count))
            ug_buffer_style(out, UG_PLAIN);
        *alarms_done += alarms;
        owed += GUTTER + (is_text ? padding : 0);
    }
    ug_buffer_append(out, "\n", 1);
}

void ug_table_print(const ug_table *table, ug_buffer *out) {
    uint32_t *column_widths = UG_NEW(table->arena, uint32_t, table->column_count);
    for (uint32_t i = 0; i < table->cells.count; i++) {
        uint32_t width = text_width(table->cells.items[i]);
        uint32_t *widest = &column_widths[i % table->column_count];
        *widest = width > *widest ? width : *widest;
    }
    uint32_t alarms_done = 0;
    for (uint32_t i = 0; i + table->column_count <= table->cells.count; i += table->column_count) {
        if (!i)
            ug_buffer_style(out, UG_BOLD);
        print_row(table, i, column_widths, &alarms_done, out);
    }
}
