/* A thread of its own draws the line, so that the clock runs on through one long file. */
#include "compiler/cli/progress.h"

#include <stdio.h>
#include <uv.h>

#include "compiler/support/system.h"

enum { BAR_WIDTH = 20, TICK_NANOSECONDS = 100000000, QUIET_TICKS = 3 };

static struct {
    ug_progress counts;
    const char *label;
    uv_thread_t thread;
    uv_mutex_t lock;
    uv_cond_t stopped;
    bool running, stopping, drawn, line_is_open;
} meter;

static void erase(void) {
    if (meter.drawn)
        ug_write_terminal(stderr, "\r\033[K");
    meter.drawn = false;
}

static void draw(void) {
    uint32_t files = meter.counts.files;
    uint64_t elapsed = uv_hrtime() - meter.counts.started;
    if (!files || meter.line_is_open || elapsed / TICK_NANOSECONDS < QUIET_TICKS) {
        erase();
        return;
    }
    double share = meter.counts.steps / (double)meter.counts.total;
    int filled = (int)(share * BAR_WIDTH);
    /* With wrapping off, a narrow terminal cuts the line, and one erasure removes all of it. */
    char line[160];
    (void)snprintf(line, sizeof line,
                   "\r\033[?7l%s [%-*.*s] %d%% of %u file%s, %.0f s\033[K\033[?7h", meter.label,
                   BAR_WIDTH, filled, "####################", (int)(share * 100), files,
                   files == 1 ? "" : "s", (double)elapsed / 1e9);
    ug_write_terminal(stderr, line);
    meter.drawn = true;
}

static void keep_drawing(void *context) {
    (void)context;
    uv_mutex_lock(&meter.lock);
    for (; !meter.stopping; uv_cond_timedwait(&meter.stopped, &meter.lock, TICK_NANOSECONDS))
        draw();
    erase();
    uv_mutex_unlock(&meter.lock);
}

ug_progress *ug_start_progress(const char *label) {
    meter.label = label;
    meter.running = uv_mutex_init(&meter.lock) == 0 && uv_cond_init(&meter.stopped) == 0 &&
                    uv_thread_create(&meter.thread, keep_drawing, NULL) == 0;
    return meter.running ? &meter.counts : NULL;
}

void ug_stop_progress(void) {
    if (!meter.running)
        return;
    uv_mutex_lock(&meter.lock);
    meter.stopping = true;
    uv_cond_signal(&meter.stopped);
    uv_mutex_unlock(&meter.lock);
    uv_thread_join(&meter.thread);
    meter.running = false;
}

void ug_hide_progress(void) {
    if (!meter.running)
        return;
    uv_mutex_lock(&meter.lock);
    erase();
}

void ug_resume_progress(bool line_is_open) {
    if (!meter.running)
        return;
    meter.line_is_open = line_is_open;
    uv_mutex_unlock(&meter.lock);
}
