#include "compiler/support/thread.h"

#include <locale.h>

#ifdef _WIN32

#include <stdlib.h>
#include <string.h>
#include <windows.h>

bool ug_in_c_locale(bool (*work)(void *context), void *context) {
    char *outer = _strdup(setlocale(LC_ALL, NULL));
    if (!outer)
        return false;
    int mode = _configthreadlocale(_ENABLE_PER_THREAD_LOCALE);
    setlocale(LC_ALL, "C");
    bool result = work(context);
    setlocale(LC_ALL, outer);
    _configthreadlocale(mode);
    free(outer);
    return result;
}

double ug_thread_seconds(void) {
    FILETIME created, ended, kernel, user;
    GetThreadTimes(GetCurrentThread(), &created, &ended, &kernel, &user);
    double high = (double)kernel.dwHighDateTime + user.dwHighDateTime;
    return (high * 0x1p32 + kernel.dwLowDateTime + user.dwLowDateTime) * 1e-7;
}

#else

#include <time.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

bool ug_in_c_locale(bool (*work)(void *context), void *context) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    locale_t outer = uselocale(plain);
    bool result = work(context);
    uselocale(outer);
    freelocale(plain);
    return result;
}

double ug_thread_seconds(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
