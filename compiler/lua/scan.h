/* Lua knows only the line on which a call starts. These look through the source text from there for
 * a part of the table that it is passed, and return null if that is not written out in the call. */
#ifndef UG_SCAN_H
#define UG_SCAN_H

/* The shallowest `key =` or `["key"] =`. */
const char *ug_scan_for_key(const char *text, const char *key);

/* The item of the first list, counted from 1. */
const char *ug_scan_for_item(const char *text, long long index);

#endif
