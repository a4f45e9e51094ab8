#include "compiler/support/jobs.h"

#include <stdlib.h>
#include <uv.h>

#include "compiler/support/arena.h"
#include "compiler/support/trail.h"

enum { MOST_THREADS = 256 };

static const uv_thread_options_t deep_stack = {UV_THREAD_HAS_STACK_SIZE, 8 << 20};

typedef struct loop {
    void (*work)(void *context, uint32_t index);
    void *context;
    uint32_t count, started, ended;
    ug_trail *trail; /* The caller's. */
    uint64_t serial;
    bool out_of_memory;
    struct loop *older;
} loop;

struct ug_jobs {
    uv_mutex_t lock;
    uv_cond_t changed;
    loop *newest; /* Of the loops with an index left to start. */
    uint64_t serial;
    bool stopping;
    uint32_t thread_count;
    uv_thread_t threads[MOST_THREADS];
};

typedef struct step {
    const loop *of;
    uint32_t index;
} step;

static void run_step(void *context) {
    const step *next = context;
    next->of->work(next->of->context, next->index);
}

/* Holds the lock on entry and on return, but not while it works. */
static void take_step(ug_jobs *jobs, loop *current) {
    step next = {current, current->started++};
    if (current->started == current->count) {
        loop **link = &jobs->newest;
        while (*link != current)
            link = &(*link)->older;
        *link = current->older;
    }
    uv_mutex_unlock(&jobs->lock);
    ug_trail *own = ug_follow_trail(current->trail);
    bool had_memory = ug_guard(run_step, &next);
    ug_follow_trail(own);
    uv_mutex_lock(&jobs->lock);
    current->out_of_memory |= !had_memory;
    if (++current->ended == current->count)
        uv_cond_broadcast(&jobs->changed);
}

/* The oldest loop has the largest steps, which need the least coordination. */
static loop *oldest_loop(const ug_jobs *jobs) {
    loop *oldest = jobs->newest;
    while (oldest->older)
        oldest = oldest->older;
    return oldest;
}

static void serve(void *context) {
    ug_jobs *jobs = context;
    uv_mutex_lock(&jobs->lock);
    while (!jobs->stopping) {
        if (jobs->newest)
            take_step(jobs, oldest_loop(jobs));
        else
            uv_cond_wait(&jobs->changed, &jobs->lock);
    }
    uv_mutex_unlock(&jobs->lock);
}

ug_jobs *ug_jobs_start(uint32_t thread_count) {
    thread_count = thread_count ? thread_count : uv_available_parallelism();
    ug_jobs *jobs = thread_count > 1 ? calloc(1, sizeof *jobs) : NULL;
    if (!jobs || uv_mutex_init(&jobs->lock) || uv_cond_init(&jobs->changed)) {
        free(jobs);
        return NULL;
    }
    while (jobs->thread_count + 1 < thread_count && jobs->thread_count < MOST_THREADS &&
           uv_thread_create_ex(&jobs->threads[jobs->thread_count], &deep_stack, serve, jobs) == 0)
        jobs->thread_count++;
    return jobs;
}

void ug_jobs_stop(ug_jobs *jobs) {
    if (!jobs)
        return;
    uv_mutex_lock(&jobs->lock);
    jobs->stopping = true;
    uv_cond_broadcast(&jobs->changed);
    uv_mutex_unlock(&jobs->lock);
    for (uint32_t i = 0; i < jobs->thread_count; i++)
        uv_thread_join(&jobs->threads[i]);
    uv_cond_destroy(&jobs->changed);
    uv_mutex_destroy(&jobs->lock);
    free(jobs);
}

bool ug_jobs_try(ug_jobs *jobs, uint32_t count, void (*work)(void *context, uint32_t index),
                 void *context) {
    if (!jobs || count < 2) {
        step next = {&(loop){.work = work, .context = context}, 0};
        while (next.index < count && ug_guard(run_step, &next))
            next.index++;
        return next.index == count;
    }
    uv_mutex_lock(&jobs->lock);
    loop own = {.work = work, .context = context, .count = count, .older = jobs->newest};
    own.serial = jobs->serial++;
    own.trail = ug_current_trail();
    jobs->newest = &own;
    uv_cond_broadcast(&jobs->changed);
    while (own.ended < count) {
        if (own.started < count)
            take_step(jobs, &own);
        else if (jobs->newest && jobs->newest->serial > own.serial) /* Never an outer loop. */
            take_step(jobs, jobs->newest);
        else
            uv_cond_wait(&jobs->changed, &jobs->lock);
    }
    uv_mutex_unlock(&jobs->lock);
    return !own.out_of_memory;
}

void ug_jobs_run(ug_jobs *jobs, uint32_t count, void (*work)(void *context, uint32_t index),
                 void *context) {
    if (!ug_jobs_try(jobs, count, work, context))
        ug_out_of_memory();
}

typedef struct deep_call {
    void (*work)(void *context);
    void *context;
    bool had_memory;
} deep_call;

static void run_deep_call(void *context) {
    deep_call *call = context;
    call->had_memory = ug_guard(call->work, call->context);
}

bool ug_guard_deep(void (*work)(void *context), void *context) {
    deep_call call = {work, context, false};
    uv_thread_t thread;
    if (uv_thread_create_ex(&thread, &deep_stack, run_deep_call, &call) == 0)
        uv_thread_join(&thread);
    else
        run_deep_call(&call);
    return call.had_memory;
}
