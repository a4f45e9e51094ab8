/* The calling thread's own locale and clock, which libuv does not offer. */
#ifndef UG_THREAD_H
#define UG_THREAD_H

#include <stdbool.h>

/* Calls `work` with this thread alone in the "C" locale, and returns its result. False, with no
 * call, if there is no memory for the change. `work` must return. */
bool ug_in_c_locale(bool (*work)(void *context), void *context);

/* Processor time that this thread has used. */
double ug_thread_seconds(void);

#endif
