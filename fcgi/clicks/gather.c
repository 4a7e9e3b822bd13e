/* Passes over journal records, for either fold. */
#include "clicks/gather.h"

#include "clicks/key_sample.h"
#include "clicks/visit.h"

enum {
    MAX_BYTES = 1536 * 1024,
    /* For the hash table and the allocator. */
    OVERHEAD_BYTES_A_LINK = 48,
    AGENT_SLOTS = 1024,
    /* The ua-parser rules get a twentieth of a core, and may save up a second of work. A flood of
     * distinct user agents then leaves browsers unnamed, and never the fold behind. */
    PARSE_SHARE = 20,
    PARSE_SAVINGS = G_TIME_SPAN_SECOND,
};

struct Gather {
    Fold fold;
    KeySample *sample;
    size_t links_a_pass; /* as many as would have fitted the last one; 0 during the first */

    const char *after;
    char *before; /* NULL for no bound */
    uint64_t highest_prefix;
    GHashTable *links;
    size_t bytes;
    /* What the texts of the current segment mean, by offset. */
    struct {
        uint32_t offset;
        Agent agent;
    } agents[AGENT_SLOTS];
};

Gather *gather_new(Fold fold)
{
    Gather *gather = g_new0(Gather, 1);
    gather->fold = fold;
    gather->sample = key_sample_new();
    gather->links = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, link_clicks_free);
    return gather;
}

static void set_bound(Gather *gather, const char *before)
{
    g_free(gather->before);
    gather->before = g_strdup(before);
    gather->highest_prefix = before ? segment_key_prefix(before) : UINT64_MAX;
}

void gather_begin_pass(Gather *gather, const char *after)
{
    gather->after = after;
    /* Finding the bound by narrowing alone would throw away most of the work of every pass. */
    set_bound(gather, gather->links_a_pass
                          ? key_sample_ahead(gather->sample, after, gather->links_a_pass)
                          : NULL);
}

void gather_end_pass(Gather *gather)
{
    size_t count = g_hash_table_size(gather->links);
    gather->links_a_pass = count ? count * MAX_BYTES / gather->bytes + 1 : SIZE_MAX;
    g_hash_table_remove_all(gather->links);
    gather->bytes = 0;
}

void gather_free(Gather *gather)
{
    key_sample_free(gather->sample);
    g_hash_table_unref(gather->links);
    g_free(gather->before);
    g_free(gather);
}

static Agent parse_within_budget(const char *user_agent)
{
    /* When the time spent so far will have been earned. */
    static _Atomic int64_t paid_until;

    Agent agent;
    if (agent_recall(user_agent, &agent))
        return agent;
    int64_t start = g_get_monotonic_time();
    if (paid_until > start + (int64_t)PARSE_SAVINGS * PARSE_SHARE)
        return agent_glance(user_agent);
    agent = agent_parse(user_agent);
    paid_until = MAX(paid_until, start) + (g_get_monotonic_time() - start) * PARSE_SHARE;
    return agent;
}

static const Agent *agent_at(Gather *gather, const SegmentReader *reader, uint32_t offset)
{
    typeof(gather->agents[0]) *slot = &gather->agents[(offset * 2654435761U >> 16) % AGENT_SLOTS];
    if (slot->offset != offset || !slot->agent.browser) {
        const char *text = segment_text(reader, offset);
        slot->offset = offset;
        if (gather->fold == FOLD_HISTORY)
            slot->agent = parse_within_budget(text);
        else if (!agent_recall(text, &slot->agent))
            slot->agent = agent_glance(text);
    }
    return &slot->agent;
}

static size_t bytes_of(const LinkClicks *link)
{
    return sizeof *link + strlen(link->key) + OVERHEAD_BYTES_A_LINK + click_days_bytes(&link->days);
}

static void forget(Gather *gather, const LinkClicks *link)
{
    gather->bytes -= bytes_of(link);
    g_hash_table_remove(gather->links, link->key);
}

/* Leaves the highest fifth of the keys to a later pass. */
static void narrow(Gather *gather)
{
    g_autoptr(GPtrArray) links = gather_links(gather);
    guint kept = links->len * 4 / 5;
    if (kept == 0)
        return;
    set_bound(gather, ((LinkClicks *)links->pdata[kept])->key);
    for (guint i = kept; i < links->len; i++)
        forget(gather, links->pdata[i]);
}

/* NULL for a click that predates a reset, since generations only rise. */
static LinkClicks *link_for(Gather *gather, const SegmentClick *click)
{
    LinkClicks *link = g_hash_table_lookup(gather->links, click->key);
    if (link && link->generation >= click->generation)
        return link->generation == click->generation ? link : NULL;
    if (link)
        forget(gather, link);
    link = link_clicks_new(click->key, click->generation);
    g_hash_table_insert(gather->links, link->key, link);
    gather->bytes += bytes_of(link);
    return link;
}

static void count_click(Gather *gather, const SegmentReader *reader, const SegmentClick *click,
                        LinkClicks *link)
{
    const Agent *agent = agent_at(gather, reader, click->agent);
    if (gather->fold == FOLD_HISTORY) {
        const char *host = segment_text(reader, click->referrer);
        Visit visit = {click->at, *agent, host, strlen(host), click->country};
        gather->bytes += (size_t)visit_count(&visit, &link->days);
    } else if (agent->is_bot) {
        link->totals.bot_clicks++;
    } else {
        link->totals.clicks++;
        link->totals.last_clicked_at = MAX(link->totals.last_clicked_at, click->at);
    }
}

void gather_segment(Gather *gather, SegmentReader *reader)
{
    memset(gather->agents, 0, sizeof gather->agents);
    uint64_t lowest_prefix = segment_key_prefix(gather->after);
    for (;;) {
        SegmentClick click;
        segment_skip(reader, lowest_prefix, gather->highest_prefix);
        if (!segment_next(reader, &click))
            return;
        if (!gather->links_a_pass)
            key_sample_offer(gather->sample, click.key);
        if (strcmp(click.key, gather->after) <= 0 ||
            (gather->before && strcmp(click.key, gather->before) >= 0))
            continue;
        LinkClicks *link = link_for(gather, &click);
        if (link)
            count_click(gather, reader, &click, link);
        if (gather->bytes > MAX_BYTES)
            narrow(gather);
    }
}

GPtrArray *gather_links(const Gather *gather)
{
    return link_clicks_sorted(gather->links);
}

bool gather_has_more(const Gather *gather)
{
    return gather->before != NULL;
}
