#include "server/http/body.h"

void cs_worker_init(cs_worker *worker, uv_loop_t *loop) {
    *worker = (cs_worker){.loop = loop};
    TAILQ_INIT(&worker->waiting);
}

void cs_worker_stop(cs_worker *worker) {
    worker->stopped = true;
}

static void free_body(cs_body *body) {
    cs_buffer_free(&body->piece);
    body->steps->free(body);
}

static void write_on_thread(uv_work_t *work) {
    cs_body *body = work->data;
    int status = body->steps->write ? body->steps->write(body, &body->error) : CS_OK;
    if (status < 0)
        body->status = status;
    if (body->piece.failed)
        body->status = cs_fail_memory(&body->error);
}

static void enqueue(cs_body *body) {
    body->phase = CS_BODY_WAITING;
    TAILQ_INSERT_TAIL(&body->worker->waiting, body, link);
}

static void start_next(cs_worker *worker);

static void on_written(uv_work_t *work, int status) {
    cs_body *body = work->data;
    cs_worker *worker = body->worker;
    (void)status;
    body->phase = CS_BODY_IDLE;
    if (!body->made)
        free_body(body);
    else if (body->status > 0 && !body->piece.size)
        enqueue(body);
    else
        body->made(body->context);
    worker->busy = false;
    start_next(worker);
}

static void start_next(cs_worker *worker) {
    cs_body *body = TAILQ_FIRST(&worker->waiting);
    if (worker->busy || worker->stopped || !body)
        return;
    TAILQ_REMOVE(&worker->waiting, body, link);
    worker->busy = true;
    body->phase = CS_BODY_WRITING;
    body->status = body->steps->read(body, &body->error);
    body->work.data = body;
    uv_queue_work(worker->loop, &body->work, write_on_thread, on_written);
}

void cs_body_make_piece(cs_body *body, void (*made)(void *context), void *context) {
    body->made = made;
    body->context = context;
    cs_buffer_clear(&body->piece);
    enqueue(body);
    start_next(body->worker);
}

void cs_body_close(cs_body *body) {
    if (!body)
        return;
    body->made = NULL;
    if (body->phase == CS_BODY_WAITING)
        TAILQ_REMOVE(&body->worker->waiting, body, link);
    if (body->phase != CS_BODY_WRITING)
        free_body(body);
}
