/* A Lua state that is cut off from the host, bounded, and the same on every run. */
#ifndef UG_SANDBOX_H
#define UG_SANDBOX_H

#include <lua.h>
#include <stdbool.h>
#include <stdint.h>

#include "compiler/support/arena.h"

enum { UG_NURSERY_SIZE = 1 << 20 };

/* Zero it once for a file: the runs of one file share one allowance of steps and time. */
typedef struct ug_sandbox {
    void *owner;               /* For the caller. */
    const ug_arena *arenas[2]; /* Those that the state's C functions fill, or null. */
    char *nursery;             /* UG_NURSERY_SIZE bytes for a state's first blocks, or null. */
    double seconds;            /* Of processor time, taken so far. */
    uint64_t steps;            /* Taken so far. */
    size_t memory;             /* Held by the open state. */
    const char *exceeded;      /* Static text that names the limit which ended the run, or null. */
    /* Set it after opening. It is called from the allocator when a request passes the limit on
     * memory, so it may read the call stack but must push nothing. */
    void (*on_refusal)(lua_State *L);

    /* The rest is private, and is reset for each state. */
    lua_State *state;
    uint64_t last_step;    /* That this run may take. */
    uint64_t next_audit;   /* The step at which to look at the clock and the arenas. */
    uint64_t wall_time;    /* When `thread_time` was read, in nanoseconds. */
    double thread_time;    /* Up to which `seconds` counts. */
    double last_second;    /* That this run may take. */
    uint64_t serial;       /* Of the newest table or function. */
    size_t longest_string; /* Ever allocated. */
    size_t refused;        /* Size of a failed request that Lua may repeat after collecting. */
    size_t nursery_used;
    uint32_t jitter;
    bool collecting;
    bool outgrown; /* Some block has come from the system. */
} ug_sandbox;

/* The state's globals are the safe part of the standard library, without `print` and `require`.
 * Null if there is no memory for it. */
lua_State *ug_sandbox_open(ug_sandbox *sandbox);

/* As lua_close, but with nothing to do for a state that lies wholly in the nursery. */
void ug_sandbox_close(lua_State *L);

static inline ug_sandbox *ug_sandbox_of(lua_State *L) {
    return *(ug_sandbox **)lua_getextraspace(L);
}

/* Counts work done in C against the limit on steps; a step is about one Lua instruction. Any loop
 * that a user can make long calls it, as the other limits are checked here too. */
void ug_sandbox_charge(lua_State *L, uint64_t steps);

/* Raises an error that no pcall can swallow. `limit` is static text. */
int ug_sandbox_stop(lua_State *L, const char *limit);

/* Sets `exceeded` if the error on top of the stack is an overflow of one of Lua's own stacks.
 * Call it when lua_pcall fails. */
void ug_sandbox_note_error(lua_State *L);

/* As luaL_tolstring, but the text holds no address. */
const char *ug_sandbox_tostring(lua_State *L, int index, size_t *length);

/* As lua_next, but in sorted order. */
int ug_sandbox_next(lua_State *L, int index);

#endif
