#include "base/parallel.h"

#include <omp.h>
#include <string.h>

typedef struct loop {
    uint32_t count;
    uint32_t grain;
    uint32_t range_count;
    atomic_uint_least64_t next_range;
    atomic_bool stopped;
    tb_session *session;
    void (*perform)(struct loop *self, tb_range range);
    void *work;
} loop;

int tb_worker_count(void) {
    const tb_session *session = tb_session_current();
    return session && session->host.threads > 0 ? session->host.threads : omp_get_max_threads();
}

static void take_ranges(loop *self, int worker) {
    tb_session *outer = tb_session_switch(self->session);
    while (!self->stopped) {
        uint64_t range = self->next_range++;
        if (range >= self->range_count) {
            break;
        }
        uint32_t first = (uint32_t)range * self->grain;
        uint32_t end = self->count - first < self->grain ? self->count : first + self->grain;
        self->perform(self, (tb_range){first, end, worker});
    }
    tb_session_switch(outer);
}

static void run(loop *self) {
    self->grain = self->grain > 0 ? self->grain : 1;
    self->range_count = self->count / self->grain + (self->count % self->grain > 0);
    self->session = tb_session_current();
    int workers = self->range_count > 1 ? tb_worker_count() : 1;
    if (workers == 1) {
        take_ranges(self, 0);
    } else if (omp_in_parallel()) {
#pragma omp taskgroup
        {
            for (int worker = 1; worker < workers && (uint32_t)worker < self->range_count;
                 worker++) {
#pragma omp task firstprivate(self, worker)
                take_ranges(self, worker);
            }
            take_ranges(self, 0);
        }
    } else {
#pragma omp parallel num_threads(workers)
        take_ranges(self, omp_get_thread_num());
    }
}

typedef struct plain_work {
    tb_range_work *work;
    const void *context;
} plain_work;

static void perform_plain(loop *self, tb_range range) {
    const plain_work *plain = self->work;
    plain->work(plain->context, range.first, range.end);
}

void tb_parallel_ranges(uint32_t count, uint32_t grain, tb_range_work *work, const void *context) {
    plain_work plain = {work, context};
    run(&(loop){.count = count, .grain = grain, .perform = perform_plain, .work = &plain});
}

typedef struct graph_work {
    tb_node_work *work;
    void *context;
} graph_work;

static void perform_node(loop *self, tb_range range) {
    const graph_work *graph = self->work;
    graph->work(graph->context, range.first);
}

void tb_parallel_graph(uint32_t count, tb_node_work *work, void *context) {
    graph_work graph = {work, context};
#pragma omp taskgroup
    run(&(loop){.count = count, .grain = 1, .perform = perform_node, .work = &graph});
}

void tb_parallel_spawn(tb_node_work *work, void *context, uint32_t node) {
    tb_session *session = tb_session_current();
#pragma omp task firstprivate(work, context, node, session) if (tb_worker_count() > 1)
    {
        tb_session *outer = tb_session_switch(session);
        work(context, node);
        tb_session_switch(outer);
    }
}

/* Tasks end in any order, so what they have to tell is kept with its range, and sorted later. */
typedef struct task_work {
    tb_task *task;
    void *context;
    tb_log *log;
    bool reports_progress;
    atomic_uint done;
    tb_status status;
    uint32_t failed_at;
    tb_log told;
    uint32_t warned_at[TB_MAX_WARNINGS];
} task_work;

static void keep_warning(task_work *self, const tb_warning *warning, uint32_t first) {
    tb_log *told = &self->told;
    int place = 0;
    while (place < told->warning_count && told->warnings[place].kind != warning->kind) {
        place++;
    }
    if (place == TB_MAX_WARNINGS) {
        return;
    }
    bool fresh = place == told->warning_count;
    size_t count = warning->count + (fresh ? 0 : told->warnings[place].count);
    told->warning_count += fresh;
    if (fresh || first < self->warned_at[place]) {
        told->warnings[place] = *warning;
        self->warned_at[place] = first;
    }
    told->warnings[place].count = count;
}

static void keep_told(task_work *self, const tb_log *log, tb_status status, uint32_t first) {
    for (int i = 0; i < log->warning_count; i++) {
        keep_warning(self, &log->warnings[i], first);
    }
    if (status != TB_OK && (self->status == TB_OK || first < self->failed_at)) {
        self->status = status;
        self->failed_at = first;
        memcpy(self->told.error, log->error, strlen(log->error) + 1);
        self->told.out_of_memory = log->out_of_memory;
    }
}

/* A log is large, and most tasks leave theirs empty, so only what marks it empty is set. */
static void start_log(tb_log *log) {
    log->error[0] = 0;
    log->out_of_memory = false;
    log->warning_count = 0;
    log->progress = NULL;
    log->progress_context = NULL;
}

static void perform_task(loop *self, tb_range range) {
    task_work *work = self->work;
    tb_log log;
    start_log(&log);
    tb_status status = tb_carry_on(&log);
    status = status == TB_OK ? work->task(work->context, range, &log) : status;
    if (status != TB_OK) {
        self->stopped = true;
    }
    if (status != TB_OK || log.warning_count > 0) {
#pragma omp critical(tb_tasks)
        keep_told(work, &log, status, range.first);
    }
    if (work->reports_progress) {
        tb_progress(work->log, (double)++work->done / self->range_count);
    }
}

static void sort_warnings(task_work *self) {
    tb_warning *warnings = self->told.warnings;
    for (int sorted = 1; sorted < self->told.warning_count; sorted++) {
        tb_warning warning = warnings[sorted];
        uint32_t first = self->warned_at[sorted];
        int place = sorted;
        for (; place > 0 && self->warned_at[place - 1] > first; place--) {
            warnings[place] = warnings[place - 1];
            self->warned_at[place] = self->warned_at[place - 1];
        }
        warnings[place] = warning;
        self->warned_at[place] = first;
    }
}

static tb_status run_tasks(uint32_t count, uint32_t grain, tb_task *task, void *context,
                           bool reports_progress, tb_log *log) {
    task_work work;
    work.task = task;
    work.context = context;
    work.log = log;
    work.reports_progress = reports_progress;
    atomic_init(&work.done, 0);
    work.status = TB_OK;
    start_log(&work.told);
    run(&(loop){.count = count, .grain = grain, .perform = perform_task, .work = &work});
    sort_warnings(&work);
    if (log && work.told.error[0]) {
        log->error[0] = 0; /* an older error would otherwise stand in for this one */
    }
    tb_log_merge(log, &work.told);
    return work.status;
}

tb_status tb_parallel_tasks(uint32_t count, uint32_t grain, tb_task *task, void *context,
                            tb_log *log) {
    return run_tasks(count, grain, task, context, false, log);
}

tb_status tb_parallel_with_progress(uint32_t count, uint32_t grain, tb_task *task, void *context,
                                    tb_log *log) {
    return run_tasks(count, grain, task, context, true, log);
}
