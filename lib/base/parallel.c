#include "base/parallel.h"

#include "base/pool.h"

#include <string.h>

int tb_worker_count(void) {
    const tb_session *session = tb_session_current();
    return session ? session->host.threads : tb_usual_threads();
}

/* How a loop is cut into ranges. */
typedef struct cut {
    uint32_t count;
    uint32_t grain;
} cut;

static cut cut_of(uint32_t count, uint32_t grain) {
    return (cut){count, grain > 0 ? grain : 1};
}

static uint32_t range_count(cut whole) {
    return whole.count / whole.grain + (whole.count % whole.grain > 0);
}

static tb_range range_at(cut whole, uint32_t index, int worker) {
    uint32_t first = index * whole.grain;
    uint32_t end = whole.count - first < whole.grain ? whole.count : first + whole.grain;
    return (tb_range){first, end, worker};
}

typedef struct plain_work {
    cut whole;
    tb_range_work *work;
    const void *context;
} plain_work;

static void perform_plain(tb_loop *loop, uint32_t index, int worker) {
    const plain_work *plain = loop->work;
    tb_range range = range_at(plain->whole, index, worker);
    plain->work(plain->context, range.first, range.end);
}

void tb_parallel_ranges(uint32_t count, uint32_t grain, tb_range_work *work, const void *context) {
    plain_work plain = {cut_of(count, grain), work, context};
    tb_loop_run(&(tb_loop){range_count(plain.whole), perform_plain, &plain}, tb_worker_count());
}

typedef struct graph_work {
    tb_node_work *work;
    void *context;
} graph_work;

static void perform_node(tb_loop *loop, uint32_t node, int worker) {
    (void)worker;
    const graph_work *graph = loop->work;
    graph->work(graph->context, node);
}

void tb_parallel_graph(uint32_t count, tb_node_work *work, void *context) {
    graph_work graph = {work, context};
    tb_loop_run(&(tb_loop){count, perform_node, &graph, .grows = true}, tb_worker_count());
}

void tb_parallel_spawn(uint32_t node) {
    tb_loop_add(node);
}

/* Tasks end in any order, so what they have to tell is kept with its range, and sorted later. */
typedef struct task_work {
    cut whole;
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

static void perform_task(tb_loop *loop, uint32_t index, int worker) {
    task_work *work = loop->work;
    tb_range range = range_at(work->whole, index, worker);
    tb_log log;
    start_log(&log);
    tb_status status = tb_carry_on(&log);
    status = status == TB_OK ? work->task(work->context, range, &log) : status;
    if (status != TB_OK) {
        loop->stopped = true;
    }
    if (status != TB_OK || log.warning_count > 0) {
#pragma omp critical(tb_tasks)
        keep_told(work, &log, status, range.first);
    }
    if (work->reports_progress) {
        tb_progress(work->log, (double)++work->done / loop->count);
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
    work.whole = cut_of(count, grain);
    work.task = task;
    work.context = context;
    work.log = log;
    work.reports_progress = reports_progress;
    atomic_init(&work.done, 0);
    work.status = TB_OK;
    start_log(&work.told);
    tb_loop_run(&(tb_loop){range_count(work.whole), perform_task, &work}, tb_worker_count());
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
