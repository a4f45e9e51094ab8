/* A Lua state that is cut off from the host, bounded, and the same on every run. */
#ifndef UG_SANDBOX_H
#define UG_SANDBOX_H

#include <lua.h>
#include <stdint.h>

/* Zero it once for a file: the runs of one file share one allowance of steps. */
typedef struct ug_sandbox {
    void *owner;          /* For the caller. */
    uint64_t steps;       /* Taken so far. */
    size_t memory;        /* Held by the open state. */
    const char *exceeded; /* Static text that names the limit which ended the run, or null. */
} ug_sandbox;

/* The state's globals are the safe part of the standard library, without `print` and `require`.
 * Null if there is no memory for it. Close it with lua_close. */
lua_State *ug_sandbox_open(ug_sandbox *sandbox);

static inline ug_sandbox *ug_sandbox_of(lua_State *L) {
    return *(ug_sandbox **)lua_getextraspace(L);
}

/* Counts work done in C against the limit on steps; a step is about one Lua instruction. */
void ug_sandbox_charge(lua_State *L, uint64_t steps);

/* Raises an error that no pcall can swallow. `limit` is static text. */
int ug_sandbox_stop(lua_State *L, const char *limit);

#endif
