/* Threads for the calls to libnats, any of which may block, and a bounded way back to the loop.
 * The loop's own pool is left free to sync logs. */
#ifndef CS_POOL_H
#define CS_POOL_H

#include "proto/error.h"

#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

enum { CS_POOL_SIZE = 8 };

/* The first member of a larger struct, which `done` frees. */
typedef struct cs_job cs_job;
struct cs_job {
    STAILQ_ENTRY(cs_job) link;
    void (*work)(cs_job *job); /* on one of the threads; not at all if the pool stops first */
    void (*done)(cs_job *job); /* then on the loop */
};

typedef STAILQ_HEAD(cs_jobs, cs_job) cs_jobs;

typedef struct cs_pool {
    unsigned under_way; /* submitted and not yet done; the loop's own */
    uv_async_t wake;
    uv_thread_t threads[CS_POOL_SIZE];
    unsigned thread_count;
    uv_mutex_t lock; /* over the rest */
    uv_cond_t has_work, has_space;
    cs_jobs waiting, finished;
    unsigned posted;
    bool stopping;
} cs_pool;

/* Stop it even if this fails. */
int cs_pool_start(cs_pool *pool, uv_loop_t *loop, cs_error *error);
void cs_pool_submit(cs_pool *pool, cs_job *job);
/* From any other thread, a job with no `work`. It waits while the loop has too many already.
 * False, and `done` is not called, once the pool is stopping. */
bool cs_pool_post(cs_pool *pool, cs_job *job);
/* Calls `done` for the jobs that have finished, in place of a loop that has stopped. */
void cs_pool_collect(cs_pool *pool);
/* Waits for the work that has begun, and calls every `done`. The caller closes `wake`. */
void cs_pool_stop(cs_pool *pool);

#endif
