/* A loop lives on its caller's stack, and is listed in the pool while it may have tasks left. The caller works through
 * it too, so it ends even if every worker is busy with another loop, or none could be started. */
#include "backends/host/threads.h"

#include <assert.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/arith.h"
#include "base/clock.h"
#include "base/threads.h"

enum {
    MAX_SHARES = 64,
    CACHE_LINE = 64,
    SPIN_NS = 100000, /* bridges the gap between a network's layers, where a sleep and a wake-up would cost more */
};

/* A range of tasks. A thread empties its own share first, and then helps with the others. */
typedef struct share {
    _Alignas(CACHE_LINE) _Atomic int64_t next;
    int64_t end;
} share;

typedef struct loop {
    share shares[MAX_SHARES];
    task_function *function;
    const void *context;
    struct loop *next;
    fenv_t environment; /* the caller's rounding and flushing, so that no result depends on who computed it */
    int share_count, threads, joined;
    atomic_uint workers; /* those inside it */
    atomic_bool drained;
} loop;

struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    loop *loops;
    atomic_uint posts;    /* lets an idle worker watch for news without the lock */
    atomic_uint sleepers; /* callers that wait on `left` */
    bool closing;
    int started, capacity;
    pthread_t workers[];
};

static void relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* Waits a short while for `*word` to differ from `value`, and tells whether it does. */
static bool spin_while(const atomic_uint *word, unsigned value) {
    const uint64_t deadline = now_ns() + SPIN_NS;
    while (atomic_load(word) == value) {
        if (now_ns() > deadline)
            return false;
        relax();
    }
    return true;
}

static void work_through(loop *l, int thread) {
    for (int i = 0; i < l->share_count; i++) {
        share *s = &l->shares[(thread + i) % l->share_count];
        for (int64_t task; (task = atomic_fetch_add_explicit(&s->next, 1, memory_order_relaxed)) < s->end;)
            l->function(l->context, task, thread);
    }
    atomic_store(&l->drained, true);
}

static loop *find_open_loop(const thread_pool *pool) {
    loop *l = pool->loops;
    while (l && (l->joined == l->threads || atomic_load(&l->drained)))
        l = l->next;
    return l;
}

/* Joins a loop that wants another thread. NULL once the pool closes. */
static loop *join_loop(thread_pool *pool, int *thread) {
    loop *l;
    pthread_mutex_lock(&pool->lock);
    for (bool patient = true; !(l = find_open_loop(pool)) && !pool->closing;) {
        if (patient) {
            const unsigned seen = atomic_load(&pool->posts);
            pthread_mutex_unlock(&pool->lock);
            patient = spin_while(&pool->posts, seen);
            pthread_mutex_lock(&pool->lock);
        } else {
            pthread_cond_wait(&pool->posted, &pool->lock);
            patient = true;
        }
    }
    if (l) {
        *thread = l->joined++;
        atomic_fetch_add(&l->workers, 1);
    }
    pthread_mutex_unlock(&pool->lock);
    return l;
}

static void *serve(void *argument) {
    thread_pool *pool = argument;
    int thread;
    for (loop *l; (l = join_loop(pool, &thread));) {
        fesetenv(&l->environment);
        work_through(l, thread);
        /* The loop may be gone as soon as its count drops. */
        if (atomic_fetch_sub(&l->workers, 1) == 1 && atomic_load(&pool->sleepers)) {
            pthread_mutex_lock(&pool->lock);
            pthread_cond_broadcast(&pool->left);
            pthread_mutex_unlock(&pool->lock);
        }
    }
    return NULL;
}

static void start_workers(thread_pool *pool, int wanted) {
    assert(wanted <= pool->capacity);
    while (pool->started < wanted && start_thread(&pool->workers[pool->started], serve, pool))
        pthread_setname_np(pool->workers[pool->started++], "snn-host");
}

static void post(thread_pool *pool, loop *l) {
    const int wanted = l->threads - 1;
    pthread_mutex_lock(&pool->lock);
    if (pool->started < wanted)
        start_workers(pool, wanted);
    l->next = pool->loops;
    pool->loops = l;
    pthread_mutex_unlock(&pool->lock);
    atomic_fetch_add(&pool->posts, 1);
    if (wanted == pool->capacity)
        pthread_cond_broadcast(&pool->posted);
    else
        for (int i = 0; i < wanted; i++)
            pthread_cond_signal(&pool->posted);
}

static void withdraw(thread_pool *pool, loop *l) {
    pthread_mutex_lock(&pool->lock);
    loop **link = &pool->loops;
    while (*link != l)
        link = &(*link)->next;
    *link = l->next;
    pthread_mutex_unlock(&pool->lock);
}

static void await_workers(thread_pool *pool, const loop *l) {
    unsigned inside;
    while ((inside = atomic_load(&l->workers)) && spin_while(&l->workers, inside)) {
    }
    if (!inside)
        return;
    pthread_mutex_lock(&pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while (atomic_load(&l->workers))
        pthread_cond_wait(&pool->left, &pool->lock);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->lock);
}

void snni_threads_run(thread_pool *pool, int threads, int64_t tasks, task_function *function, const void *context) {
    threads = (int)min64(min64(threads, pool->capacity + 1), tasks);
    if (threads <= 1) {
        for (int64_t task = 0; task < tasks; task++)
            function(context, task, 0);
        return;
    }
    const int shares = (int)min64(threads, MAX_SHARES);
    loop l = {.function = function, .context = context, .share_count = shares, .threads = threads, .joined = 1};
    fegetenv(&l.environment);
    for (int i = 0; i < shares; i++) {
        atomic_init(&l.shares[i].next, i ? l.shares[i - 1].end : 0);
        l.shares[i].end = tasks / shares * (i + 1) + min64(i + 1, tasks % shares);
    }
    /* A caller that was cancelled while it waited would leave the workers on a stack that is gone. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    post(pool, &l);
    work_through(&l, 0);
    withdraw(pool, &l);
    await_workers(pool, &l);
    pthread_setcancelstate(cancel_state, NULL);
}

thread_pool *snni_threads_create(int threads) {
    assert(threads >= 1);
    thread_pool *pool = calloc(1, sizeof *pool + (size_t)(threads - 1) * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pool->capacity = threads - 1;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->left, NULL);
    return pool;
}

void snni_threads_release(thread_pool *pool) {
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_mutex_unlock(&pool->lock);
    atomic_fetch_add(&pool->posts, 1);
    pthread_cond_broadcast(&pool->posted);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->left);
    pthread_cond_destroy(&pool->posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
