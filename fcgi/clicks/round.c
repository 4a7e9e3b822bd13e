/* Plans a round from MySQL's markers, and carries it out. */
#include "clicks/round.h"

#include "clicks/gather.h"
#include "store/click_history.h"
#include "store/click_totals.h"
#include "store/db.h"
#include "support/log.h"
#include "support/metrics.h"

#include <inttypes.h>

static const struct {
    bool (*add)(LinkClicks *const *clicks, size_t count, Problem *problem);
    guint links_a_transaction; /* some tens of milliseconds, which is what an edit may wait */
} folds[FOLD_COUNT] = {
    [FOLD_TOTALS] = {click_totals_add, 800},
    [FOLD_HISTORY] = {click_history_add, 1000},
};

typedef struct {
    SegmentFile *file;
    uint32_t end;
    bool is_known_intact;
    uint64_t lost_clicks; /* to damage */
} Stretch;

struct Round {
    Fold fold;
    size_t count;
    Stretch stretches[ROUND_MAX_SEGMENTS];
    ClickMarker markers[ROUND_MAX_SEGMENTS]; /* as MySQL has them; all have the same last key */
    GStringChunk *keys;
    bool is_done;
    int64_t link_count;
    Gather *gather;
    GPtrArray *links; /* of the current pass, or NULL */
    guint next_link;
};

static bool is_under_way(const ClickMarker *marker)
{
    return marker->round_to > marker->done_to;
}

/* Narrows the round to the segments that it can count together. */
static bool choose_stretches(Round *round, Problem *problem)
{
    /* Only a round that is under way has a last key. */
    const char *last_key = "";
    for (size_t i = 0; i < round->count && !*last_key; i++)
        if (is_under_way(&round->markers[i]))
            last_key = round->markers[i].last_key;

    size_t chosen = 0;
    for (size_t i = 0; i < round->count; i++) {
        ClickMarker marker = round->markers[i];
        SegmentFile *file = round->stretches[i].file;
        uint32_t end = is_under_way(&marker) ? marker.round_to : file->length;
        if (marker.done_to >= end) {
            /* Committed by a worker that never heard the answer. */
            if (!segment_file_note_folded(file, round->fold, marker.done_to, problem))
                return false;
        } else if (g_strcmp0(marker.last_key, last_key) == 0) {
            round->markers[chosen] = marker;
            round->stretches[chosen++] = (Stretch){file, MIN(end, SEGMENT_MAX_BYTES), false, 0};
        }
    }
    round->count = chosen;
    round->is_done = chosen == 0;
    return true;
}

Round *round_begin(Fold fold, GArray *files, Problem *problem)
{
    g_autoptr(Round) round = g_new0(Round, 1);
    round->fold = fold;
    round->keys = g_string_chunk_new(256);
    round->gather = gather_new(fold);
    for (guint i = 0; i < files->len && round->count < ROUND_MAX_SEGMENTS; i++) {
        SegmentFile *file = &g_array_index(files, SegmentFile, i);
        uint32_t folded_to = file->folded_to[fold];
        if (folded_to < file->length) {
            round->markers[round->count] = (ClickMarker){file->name, folded_to, folded_to, ""};
            round->stretches[round->count++].file = file;
        }
    }
    if (!click_markers_read(fold, round->markers, round->count, round->keys, problem) ||
        !choose_stretches(round, problem))
        return NULL;
    return g_steal_pointer(&round);
}

/* The header says how many clicks a segment should have. If damage before `start` has been reported
 * already, the missing ones are shared out by bytes. */
static uint64_t count_lost_clicks(const Stretch *stretch, SegmentReader reader, uint32_t start)
{
    uint64_t sound_clicks = 0;
    reader.offset = sizeof(SegmentHeader);
    reader.damaged_bytes = 0;
    uint32_t earlier_damage = 0;
    for (SegmentClick click; segment_next(&reader, &click); sound_clicks++)
        if (reader.offset <= start)
            earlier_damage = reader.damaged_bytes;
    if (stretch->file->clicks <= sound_clicks)
        return 0;
    uint64_t missing = stretch->file->clicks - sound_clicks;
    uint64_t new_damage = reader.damaged_bytes - earlier_damage;
    return (missing * new_damage + reader.damaged_bytes - 1) / MAX(reader.damaged_bytes, 1);
}

static bool start_pass(Round *round, Problem *problem)
{
    uint32_t longest = 0;
    for (size_t i = 0; i < round->count; i++)
        longest = MAX(longest, round->stretches[i].end);
    g_autofree uint8_t *bytes = g_malloc(longest);

    gather_begin_pass(round->gather, round->markers[0].last_key);
    for (size_t i = 0; i < round->count; i++) {
        Stretch *stretch = &round->stretches[i];
        const ClickMarker *marker = &round->markers[i];
        if (!segment_file_read(&marker->segment, bytes, stretch->end, problem))
            return false;
        SegmentReader reader = {marker->segment,          bytes, marker->done_to, stretch->end,
                                stretch->is_known_intact, 0};
        gather_segment(round->gather, &reader);
        stretch->is_known_intact = reader.damaged_bytes == 0;
        if (!stretch->is_known_intact)
            stretch->lost_clicks = count_lost_clicks(stretch, reader, marker->done_to);
    }
    round->links = gather_links(round->gather);
    round->next_link = 0;
    return true;
}

static void end_pass(Round *round)
{
    g_clear_pointer(&round->links, g_ptr_array_unref);
    gather_end_pass(round->gather);
}

typedef struct {
    const Round *round;
    LinkClicks *const *links;
    size_t count;
    ClickMarker markers[ROUND_MAX_SEGMENTS];
} Step;

static bool write_step(void *context, Problem *problem)
{
    const Step *step = context;
    const Round *round = step->round;
    return click_markers_move(round->fold, round->markers, step->markers, round->count, problem) &&
           folds[round->fold].add(step->links, step->count, problem);
}

static bool finish(Round *round, Problem *problem)
{
    round->is_done = true;
    for (size_t i = 0; i < round->count; i++) {
        const Stretch *stretch = &round->stretches[i];
        if (round->fold == FOLD_TOTALS && !stretch->is_known_intact) {
            metrics_add(METRIC_CLICKS_LOST, stretch->lost_clicks);
            log_error("journal segment %s is torn or damaged: %" PRIu64 " clicks were LOST",
                      stretch->file->name.text, stretch->lost_clicks);
        }
        if (!segment_file_note_folded(stretch->file, round->fold, stretch->end, problem))
            return false;
    }
    return true;
}

bool round_step(Round *round, Problem *problem)
{
    if (!round->links && !start_pass(round, problem))
        return false;

    guint left = round->links->len - round->next_link;
    if (left == 0 && gather_has_more(round->gather)) {
        end_pass(round);
        return true;
    }
    Step step = {.round = round, .count = MIN(left, folds[round->fold].links_a_transaction)};
    step.links = left ? (LinkClicks *const *)round->links->pdata + round->next_link : NULL;
    bool ends_pass = step.count == left;
    bool ends_round = !step.links || (ends_pass && !gather_has_more(round->gather));
    const char *last_key =
        ends_round ? "" : g_string_chunk_insert(round->keys, step.links[step.count - 1]->key);
    for (size_t i = 0; i < round->count; i++) {
        uint32_t end = round->stretches[i].end;
        step.markers[i] = (ClickMarker){
            round->markers[i].segment, ends_round ? end : round->markers[i].done_to, end, last_key};
    }
    if (!db_transaction(write_step, &step, problem))
        return false;

    memcpy(round->markers, step.markers, sizeof step.markers);
    round->next_link += (guint)step.count;
    round->link_count += (int64_t)step.count;
    for (size_t i = 0; step.links && i < step.count; i++) {
        const ClickTotals *totals = &step.links[i]->totals;
        metrics_add(METRIC_CLICKS_FOLDED, (uint64_t)(totals->clicks + totals->bot_clicks));
    }
    if (ends_pass)
        end_pass(round);
    return !ends_round || finish(round, problem);
}

bool round_is_done(const Round *round)
{
    return round->is_done;
}

bool round_is_between_passes(const Round *round)
{
    return !round->links;
}

int64_t round_link_count(const Round *round)
{
    return round->link_count;
}

void round_free(Round *round)
{
    end_pass(round);
    gather_free(round->gather);
    g_string_chunk_free(round->keys);
    g_free(round);
}
