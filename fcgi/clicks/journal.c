/* When the folds run. A fold costs MySQL a row for each link, however many clicks that link had, so
 * it waits as long as its bound allows when many links are busy, and hardly at all when few are. */
#include "clicks/journal.h"

#include "clicks/agent.h"
#include "clicks/country.h"
#include "clicks/recorder.h"
#include "clicks/round.h"
#include "store/click_rows.h"
#include "support/chore.h"
#include "support/host.h"
#include "support/log.h"
#include "support/settings.h"

#include <malloc.h>
#include <unistd.h>

#define FOLD_LOCK "click-fold.lock"

enum {
    TICK_MS = 200,
    LONGEST_PAUSE_MS = 2000,
    SWEEP_EVERY_MS = 60000,
    DRAIN_MS = 2000,
    DRAIN_RETRY_MS = 20,
    /* Up to this much is folded into history at once, and before the totals, so that a click that
     * shows in a total is in the charts too. */
    LIGHT_BYTES = 16 * 1024,
    TYPICAL_CLICK_BYTES = 36,
    /* Past this, waiting saves nothing: a round could take no more. */
    FULL_ROUND_BYTES = ROUND_MAX_SEGMENTS * SEGMENT_MAX_BYTES * 7 / 8,
};

static const struct {
    GTimeSpan wait_a_link;
    GTimeSpan bound; /* the promised one, less a margin */
} paces[FOLD_COUNT] = {
    [FOLD_TOTALS] = {G_TIME_SPAN_MILLISECOND / 2, 4200 * G_TIME_SPAN_MILLISECOND},
    [FOLD_HISTORY] = {2 * G_TIME_SPAN_MILLISECOND, 46 * G_TIME_SPAN_SECOND},
};

/* Shared by the host's workers, and changed under the fold lock. It only affects timing. */
typedef struct {
    _Atomic int64_t last_looked_at; /* on the monotonic clock, like `started_at` */
    _Atomic int64_t pause_ms;
    struct {
        _Atomic int64_t started_at;
        _Atomic GTimeSpan duration;
        _Atomic int64_t expected_links; /* 0 while it has a backlog */
    } folds[FOLD_COUNT];
} Schedule;

static Schedule *schedule;
static atomic_bool is_stopping;

/* A time that lies ahead is from before a reboot. */
static bool has_passed(GTimeSpan span, int64_t since)
{
    int64_t elapsed = g_get_monotonic_time() - since;
    return elapsed < 0 || elapsed >= span;
}

static bool is_due(Fold fold, const GArray *files)
{
    uint64_t waiting = segment_files_waiting(files, fold);
    /* A small journal must not fill up for the sake of a cheaper fold. */
    uint64_t journal_bytes = (uint64_t)settings->clicks.journal_megabytes << 20;
    if (waiting >= MIN(journal_bytes / 4, FULL_ROUND_BYTES))
        return true;
    int64_t clicks = (int64_t)(waiting / TYPICAL_CLICK_BYTES);
    int64_t links = MIN(clicks, schedule->folds[fold].expected_links);
    /* A click that just missed a round waits for the next to start and then to end. */
    GTimeSpan longest = paces[fold].bound - schedule->folds[fold].duration * 3 / 2;
    return has_passed(MIN(links * paces[fold].wait_a_link, longest),
                      schedule->folds[fold].started_at);
}

/* `deadline` is 0 for a chore, which gives way as soon as the worker stops. */
static bool must_stop(int64_t deadline)
{
    return deadline ? g_get_monotonic_time() >= deadline : is_stopping || chores_are_stopping();
}

static void note_round(Fold fold, const Round *round, const GArray *files, int64_t started_at)
{
    int64_t links = round_link_count(round);
    bool is_behind = segment_files_waiting(files, fold) > 0;
    schedule->folds[fold].started_at = started_at;
    schedule->folds[fold].duration = g_get_monotonic_time() - started_at;
    schedule->folds[fold].expected_links = fold == FOLD_TOTALS && !is_behind ? links : 0;
    /* History will have at most the links that the totals have had since it last ran. */
    if (fold == FOLD_TOTALS)
        schedule->folds[FOLD_HISTORY].expected_links += links;
    else if (is_behind)
        schedule->folds[fold].duration = paces[fold].bound;
}

static bool fold_totals(GArray *files, int64_t deadline, Problem *problem)
{
    if (segment_files_waiting(files, FOLD_TOTALS) == 0)
        return true;
    int64_t started_at = g_get_monotonic_time();
    g_autoptr(Round) round = round_begin(FOLD_TOTALS, files, problem);
    if (!round)
        return false;
    while (!round_is_done(round) && !must_stop(deadline))
        if (!round_step(round, problem))
            return false;
    note_round(FOLD_TOTALS, round, files, started_at);
    return true;
}

static bool keep_totals_fresh(Problem *problem)
{
    /* An overloaded host gives history half of the time. Totals that took all of it would be no
     * fresher, and the journal would fill. */
    if (!has_passed(schedule->folds[FOLD_TOTALS].duration * 2,
                    schedule->folds[FOLD_TOTALS].started_at))
        return true;
    g_autoptr(GArray) files = segment_files_list(problem);
    return files && (!is_due(FOLD_TOTALS, files) || fold_totals(files, 0, problem));
}

/* A round of history can outlast the bound for totals, so those take turns with it. Sharing a
 * thread keeps the two from holding memory at once, and from waiting on each other's locks. */
static bool fold_history(GArray *files, int64_t deadline, Problem *problem)
{
    if (segment_files_waiting(files, FOLD_HISTORY) == 0)
        return true;
    int64_t started_at = g_get_monotonic_time();
    g_autoptr(Round) round = round_begin(FOLD_HISTORY, files, problem);
    if (!round)
        return false;
    while (!round_is_done(round) && !must_stop(deadline)) {
        if (!round_step(round, problem))
            return false;
        if (!deadline && !round_is_done(round) && round_is_between_passes(round) &&
            !keep_totals_fresh(problem))
            return false;
    }
    note_round(FOLD_HISTORY, round, files, started_at);
    return true;
}

static bool remove_finished(const GArray *files, Problem *problem)
{
    g_autoptr(GArray) names = g_array_new(false, false, sizeof(SegmentName));
    for (guint i = 0; i < files->len; i++) {
        const SegmentFile *file = &g_array_index(files, SegmentFile, i);
        if (!file->is_closed || file->folded_to[FOLD_TOTALS] < file->length ||
            file->folded_to[FOLD_HISTORY] < file->length)
            continue;
        /* An empty one has no markers, and can go while MySQL is down. */
        if (file->length > sizeof(SegmentHeader))
            g_array_append_val(names, file->name);
        else if (!segment_file_remove(&file->name, problem))
            return false;
    }
    if (!click_markers_retire((SegmentName *)names->data, names->len, problem))
        return false;
    for (guint i = 0; i < names->len; i++)
        if (!segment_file_remove(&g_array_index(names, SegmentName, i), problem))
            return false;
    return true;
}

static bool fold_what_is_due(GArray *files, Problem *problem)
{
    if (segment_files_waiting(files, FOLD_HISTORY) <= LIGHT_BYTES) {
        /* Trouble with history must not hold up the totals. */
        Problem history_problem = {0};
        bool has_history = fold_history(files, 0, &history_problem);
        if (!fold_totals(files, 0, problem))
            return false;
        *problem = history_problem;
        return has_history;
    }
    bool is_folded = (!is_due(FOLD_TOTALS, files) || fold_totals(files, 0, problem)) &&
                     (!is_due(FOLD_HISTORY, files) || fold_history(files, 0, problem));
    /* The next big round may fall to another worker. */
    malloc_trim(0);
    return is_folded;
}

static bool fold_tick(Problem *problem)
{
    /* However many workers there are, the host looks about once a tick. An outage leaves many
     * segments to look at, and then it does so less often. */
    int64_t pause_ms = MIN(schedule->pause_ms, LONGEST_PAUSE_MS);
    if (is_stopping || !has_passed(pause_ms * G_TIME_SPAN_MILLISECOND, schedule->last_looked_at))
        return true;
    int lock = host_try_lock(FOLD_LOCK);
    if (lock < 0)
        return true;
    schedule->last_looked_at = g_get_monotonic_time();
    g_autoptr(GArray) files = segment_files_list(problem);
    bool is_well = files && fold_what_is_due(files, problem);
    is_well = files && remove_finished(files, problem) && is_well;
    schedule->pause_ms =
        is_well || !files ? TICK_MS : CLAMP(files->len * 2, TICK_MS, LONGEST_PAUSE_MS);
    close(lock);
    return is_well;
}

static bool sweep(Problem *problem)
{
    GTimeSpan retention = settings->clicks.retention;
    int32_t first_kept = (int32_t)((g_get_real_time() - retention) / G_TIME_SPAN_DAY);
    for (bool has_more = retention > 0; has_more && !must_stop(0);)
        if (!click_rows_expire(first_kept, &has_more, problem))
            return false;
    return click_markers_sweep(problem);
}

bool clicks_start(Problem *problem)
{
    if (!agents_load(problem) || !countries_load(problem))
        return false;
    schedule = host_map("click-schedule", sizeof *schedule, problem);
    if (!schedule || !segment_files_prepare(problem))
        return false;
    is_stopping = false;
    recorder_start();
    /* The drain needs the same lock, so the chore takes it by itself. */
    chore_start(&(Chore){"click fold", TICK_MS, false, fold_tick});
    chore_start(&(Chore){"click sweep", SWEEP_EVERY_MS, true, sweep});
    return true;
}

static bool drain(int64_t deadline, Problem *problem)
{
    g_autoptr(GArray) files = segment_files_list(problem);
    if (!files)
        return false;
    for (Fold fold = 0; fold < FOLD_COUNT; fold++)
        while (segment_files_waiting(files, fold) > 0 && !must_stop(deadline))
            if (!(fold == FOLD_TOTALS ? fold_totals : fold_history)(files, deadline, problem))
                return false;
    return remove_finished(files, problem);
}

void clicks_stop(void)
{
    if (!schedule || atomic_exchange(&is_stopping, true))
        return;
    recorder_stop();
    int64_t deadline = g_get_monotonic_time() + DRAIN_MS * G_TIME_SPAN_MILLISECOND;
    int lock = -1;
    while ((lock = host_try_lock(FOLD_LOCK)) < 0 && !must_stop(deadline))
        g_usleep(DRAIN_RETRY_MS * G_TIME_SPAN_MILLISECOND);
    if (lock < 0)
        return;
    Problem problem = {0};
    if (!drain(deadline, &problem))
        log_error("clicks stay in the journal for the next worker: %s", problem.detail);
    close(lock);
}

uint64_t clicks_backlog_bytes(void)
{
    Problem problem = {0};
    g_autoptr(GArray) files = segment_files_list(&problem);
    if (!files)
        return 0;
    return MAX(segment_files_waiting(files, FOLD_TOTALS),
               segment_files_waiting(files, FOLD_HISTORY));
}
