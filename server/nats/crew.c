#include "server/nats/crew.h"

enum { POSTED_MAX = 128 };

static void hand_back(cs_crew *crew, cs_job *job) {
    STAILQ_INSERT_TAIL(&crew->finished, job, link);
    uv_async_send(&crew->wake);
}

static void labour(void *context) {
    cs_crew *crew = context;
    uv_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        cs_job *job = STAILQ_FIRST(&crew->waiting);
        if (!job) {
            uv_cond_wait(&crew->has_work, &crew->lock);
            continue;
        }
        STAILQ_REMOVE_HEAD(&crew->waiting, link);
        uv_mutex_unlock(&crew->lock);
        job->work(job);
        uv_mutex_lock(&crew->lock);
        hand_back(crew, job);
    }
    uv_mutex_unlock(&crew->lock);
}

void cs_crew_collect(cs_crew *crew) {
    uv_mutex_lock(&crew->lock);
    cs_job *next = STAILQ_FIRST(&crew->finished);
    STAILQ_INIT(&crew->finished);
    crew->posted = 0;
    uv_cond_broadcast(&crew->has_space);
    uv_mutex_unlock(&crew->lock);
    for (cs_job *job; (job = next);) {
        next = STAILQ_NEXT(job, link);
        crew->under_way -= job->work != NULL;
        job->done(job);
    }
}

static void on_wake(uv_async_t *wake) {
    cs_crew_collect(wake->data);
}

int cs_crew_start(cs_crew *crew, uv_loop_t *loop, cs_error *error) {
    uv_async_init(loop, &crew->wake, on_wake);
    crew->wake.data = crew;
    uv_mutex_init(&crew->lock);
    uv_cond_init(&crew->has_work);
    uv_cond_init(&crew->has_space);
    STAILQ_INIT(&crew->waiting);
    STAILQ_INIT(&crew->finished);
    for (; crew->thread_count < CS_CREW_SIZE; crew->thread_count++) {
        int failure = uv_thread_create(&crew->threads[crew->thread_count], labour, crew);
        if (failure)
            return cs_fail(error, CS_E_LIMIT, "--nats: cannot start a thread: %s",
                           uv_strerror(failure));
    }
    return CS_OK;
}

void cs_crew_submit(cs_crew *crew, cs_job *job) {
    crew->under_way++;
    uv_mutex_lock(&crew->lock);
    STAILQ_INSERT_TAIL(&crew->waiting, job, link);
    uv_mutex_unlock(&crew->lock);
    uv_cond_signal(&crew->has_work);
}

bool cs_crew_post(cs_crew *crew, cs_job *job) {
    uv_mutex_lock(&crew->lock);
    while (crew->posted >= POSTED_MAX && !crew->stopping)
        uv_cond_wait(&crew->has_space, &crew->lock);
    bool taken = !crew->stopping;
    if (taken) {
        crew->posted++;
        hand_back(crew, job);
    }
    uv_mutex_unlock(&crew->lock);
    return taken;
}

void cs_crew_stop(cs_crew *crew) {
    uv_mutex_lock(&crew->lock);
    crew->stopping = true;
    uv_cond_broadcast(&crew->has_work);
    uv_cond_broadcast(&crew->has_space);
    uv_mutex_unlock(&crew->lock);
    while (crew->thread_count)
        uv_thread_join(&crew->threads[--crew->thread_count]);
    do {
        STAILQ_CONCAT(&crew->finished, &crew->waiting);
        cs_crew_collect(crew);
    } while (crew->under_way);
}
