#include "server/nats/pool.h"

enum { POSTED_MAX = 128 };

static void return_to_loop(cs_pool *pool, cs_job *job) {
    STAILQ_INSERT_TAIL(&pool->finished, job, link);
    uv_async_send(&pool->wake);
}

static void run_jobs(void *context) {
    cs_pool *pool = context;
    uv_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        cs_job *job = STAILQ_FIRST(&pool->waiting);
        if (!job) {
            uv_cond_wait(&pool->has_work, &pool->lock);
            continue;
        }
        STAILQ_REMOVE_HEAD(&pool->waiting, link);
        uv_mutex_unlock(&pool->lock);
        job->work(job);
        uv_mutex_lock(&pool->lock);
        return_to_loop(pool, job);
    }
    uv_mutex_unlock(&pool->lock);
}

void cs_pool_collect(cs_pool *pool) {
    uv_mutex_lock(&pool->lock);
    cs_job *next = STAILQ_FIRST(&pool->finished);
    STAILQ_INIT(&pool->finished);
    pool->posted = 0;
    uv_cond_broadcast(&pool->has_space);
    uv_mutex_unlock(&pool->lock);
    for (cs_job *job; (job = next);) {
        next = STAILQ_NEXT(job, link);
        pool->under_way -= job->work != NULL;
        job->done(job);
    }
}

static void on_wake(uv_async_t *wake) {
    cs_pool_collect(wake->data);
}

int cs_pool_start(cs_pool *pool, uv_loop_t *loop, cs_error *error) {
    uv_async_init(loop, &pool->wake, on_wake);
    pool->wake.data = pool;
    uv_mutex_init(&pool->lock);
    uv_cond_init(&pool->has_work);
    uv_cond_init(&pool->has_space);
    STAILQ_INIT(&pool->waiting);
    STAILQ_INIT(&pool->finished);
    for (; pool->thread_count < CS_POOL_SIZE; pool->thread_count++) {
        int failure = uv_thread_create(&pool->threads[pool->thread_count], run_jobs, pool);
        if (failure)
            return cs_fail(error, CS_E_LIMIT, "--nats: cannot start a thread: %s",
                           uv_strerror(failure));
    }
    return CS_OK;
}

void cs_pool_submit(cs_pool *pool, cs_job *job) {
    pool->under_way++;
    uv_mutex_lock(&pool->lock);
    STAILQ_INSERT_TAIL(&pool->waiting, job, link);
    uv_mutex_unlock(&pool->lock);
    uv_cond_signal(&pool->has_work);
}

bool cs_pool_post(cs_pool *pool, cs_job *job) {
    uv_mutex_lock(&pool->lock);
    while (pool->posted >= POSTED_MAX && !pool->stopping)
        uv_cond_wait(&pool->has_space, &pool->lock);
    bool taken = !pool->stopping;
    if (taken) {
        pool->posted++;
        return_to_loop(pool, job);
    }
    uv_mutex_unlock(&pool->lock);
    return taken;
}

void cs_pool_stop(cs_pool *pool) {
    uv_mutex_lock(&pool->lock);
    pool->stopping = true;
    uv_cond_broadcast(&pool->has_work);
    uv_cond_broadcast(&pool->has_space);
    uv_mutex_unlock(&pool->lock);
    while (pool->thread_count)
        uv_thread_join(&pool->threads[--pool->thread_count]);
    do {
        STAILQ_CONCAT(&pool->finished, &pool->waiting);
        cs_pool_collect(pool);
    } while (pool->under_way);
}
