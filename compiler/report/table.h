/* Text in aligned columns, for a terminal. */
#ifndef UG_TABLE_H
#define UG_TABLE_H

#include "compiler/support/buffer.h"

/* Start one as `ug_table table = {.arena = arena, .column_count = 4, .text_columns = 2}`, and add
 * cells row by row. */
typedef struct ug_table {
    ug_arena *arena;
    uint32_t column_count;
    uint32_t text_columns; /* These come first and align left. The rest align right. */
    bool ends_in_text;     /* Then the last column aligns left too. */
    ug_strings cells;
    UG_ARRAY(uint32_t) alarms; /* Numbers of cells, rising. */
} ug_table;

/* Copies the text. */
void ug_table_text(ug_table *table, const char *text);
void ug_table_number(ug_table *table, uint32_t number);

/* Makes the last cell stand out. */
void ug_table_alarm(ug_table *table);

/* The first row is styled as a heading. */
void ug_table_print(const ug_table *table, ug_buffer *out);

/* A copy that is safe for a terminal: ug_plain_text, with question marks for ASCII's controls. */
const char *ug_printable(ug_arena *arena, const char *text);

#endif
