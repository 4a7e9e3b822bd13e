#include "links/create.h"

#include "abuse/allowance.h"
#include "abuse/throttle.h"
#include "links/fields.h"
#include "links/reuse.h"
#include "store/link_requests.h"

#include <string.h>

enum {
    MAX_IDEMPOTENCY_KEY_BYTES = 255,
    MAX_PASSWORDS_AN_ORDER = 50, /* each takes a slow hash */
};

static const GTimeSpan RECEIPT_LIFETIME = G_TIME_SPAN_DAY;

/* An order in progress. */
typedef struct {
    LinkOrder *order;
    Wish *wishes;
    size_t count;
    Receipt receipt; /* if it has an idempotency key */
    bool has_reuse;
    bool has_links;
} Job;

static bool check_order(const LinkOrder *order, Problem *problem)
{
    size_t passwords = 0;

    if (json_length(order->items) > LINK_ORDER_MAX_LINKS)
        return problem_set(problem, PROBLEM_TOO_LARGE, "a request may hold at most %d links",
                           LINK_ORDER_MAX_LINKS);
    for (size_t i = 0; i < json_length(order->items); i++)
        passwords +=
            !!json_object_object_get(json_object_array_get_idx(order->items, i), "password");
    if (passwords > MAX_PASSWORDS_AN_ORDER)
        return problem_in_field(problem, PROBLEM_TOO_LARGE, "password",
                                "at most %d links of a request may have one",
                                MAX_PASSWORDS_AN_ORDER);
    if (order->idempotency_key && strlen(order->idempotency_key) > MAX_IDEMPOTENCY_KEY_BYTES)
        return problem_invalid(problem, "Idempotency-Key", "is longer than %d bytes",
                               MAX_IDEMPOTENCY_KEY_BYTES);
    return true;
}

/* Visitors share one owner, and must not meet each other's keys. */
static Digest digest_of_key(const LinkOrder *order)
{
    if (order->owner.id != OWNER_ANONYMOUS)
        return digest_plain(order->idempotency_key, strlen(order->idempotency_key));

    g_autofree char *network = throttle_network(order->client_address);
    g_autofree char *key = g_strconcat(network, " ", order->idempotency_key, NULL);
    return digest_keyed("visitor's idempotency key", key, strlen(key));
}

static void job_start(Job *job, LinkOrder *order, const Link *source)
{
    const Timestamp now = g_get_real_time();

    *job = (Job){.order = order, .count = json_length(order->items)};
    job->wishes = g_new(Wish, job->count);
    for (size_t i = 0; i < job->count; i++) {
        /* A microsecond apart, so that a list shows them in the order given. */
        wish_read(&job->wishes[i], &order->owner, json_object_array_get_idx(order->items, i),
                  source, now + (Timestamp)i);
        job->wishes[i].reuses_any_open = order->reuses_any_open;
        job->has_links |= job->wishes[i].draft.link != NULL;
        job->has_reuse |= job->wishes[i].draft.link && job->wishes[i].wants_reuse;
    }
    if (order->idempotency_key) {
        const char *request = json_text(order->items);
        job->receipt = (Receipt){
            .owner_id = order->owner.id,
            .key = digest_of_key(order),
            .request = digest_keyed("request", request, strlen(request)), /* may hold a password */
        };
    }
}

static void job_clear(Job *job)
{
    for (size_t i = 0; i < job->count; i++)
        wish_clear(&job->wishes[i]);
    g_free(job->wishes);
}

static void clear_results(LinkOrder *order)
{
    for (size_t i = 0; order->outcomes && i < json_length(order->items); i++)
        link_free(order->outcomes[i].link);
    g_clear_pointer(&order->outcomes, g_free);
    g_clear_pointer(&order->replayed, json_object_put);
    order->problem.kind = PROBLEM_NONE;
}

static bool is_open(const Job *job)
{
    return !job->order->replayed && job->order->problem.kind == PROBLEM_NONE;
}

static bool replay_if_known(Job *job, Problem *problem)
{
    Receipt known = job->receipt;

    if (!job->order->idempotency_key)
        return true;
    if (!receipt_read(&known, problem))
        return false;
    if (!known.answer)
        return true;

    if (memcmp(&known.request, &job->receipt.request, sizeof known.request) == 0)
        job->order->replayed = json_tokener_parse(known.answer);
    else
        problem_invalid(&job->order->problem, "Idempotency-Key",
                        "was already used for a different request");
    g_free(known.answer);
    for (size_t i = 0; i < job->count; i++)
        job->wishes[i].draft.is_wanted = false;
    return true;
}

/* For `count` jobs of one owner. Those past the allowance are refused with its reason. */
static bool take_allowance(Job *const *jobs, size_t count, Problem *problem)
{
    const LinkOrder *first = jobs[0]->order;
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    Problem refusal = {0};
    int64_t granted = 0;

    for (size_t j = 0; j < count; j++) {
        for (size_t i = 0; i < jobs[j]->count; i++) {
            if (jobs[j]->wishes[i].draft.is_wanted)
                g_ptr_array_add(wanted, &jobs[j]->wishes[i]);
        }
    }
    if (wanted->len > 0 && !allowance_take(&first->owner, first->client_address, wanted->len,
                                           &granted, &refusal, problem))
        return false;
    for (guint i = granted; i < wanted->len; i++) {
        Wish *wish = wanted->pdata[i];
        wish->draft.is_wanted = false;
        wish->refusal = refusal;
    }
    return true;
}

static bool find_reused(Job *const *jobs, size_t count, Problem *problem)
{
    g_autoptr(GPtrArray) wishes = g_ptr_array_new();

    for (size_t j = 0; j < count; j++) {
        for (size_t i = 0; jobs[j]->has_reuse && i < jobs[j]->count; i++)
            g_ptr_array_add(wishes, &jobs[j]->wishes[i]);
    }
    return reuse_find(wishes, problem);
}

static bool for_each_owner(const GPtrArray *jobs, bool (*step)(Job *const *, size_t, Problem *),
                           Problem *problem)
{
    Job *const *all = (Job *const *)jobs->pdata;

    for (guint first = 0, end = 0; first < jobs->len; first = end) {
        const UserId owner_id = all[first]->order->owner.id;
        /* Anonymous orders have an address each. */
        for (end = first + 1; end < jobs->len && all[end]->order->owner.id == owner_id &&
                              owner_id != OWNER_ANONYMOUS;)
            end++;
        if (!step(all + first, end - first, problem))
            return false;
    }
    return true;
}

static LinkOutcome outcome_of(const Wish *asked)
{
    const Wish *wish = asked->twin ? asked->twin : asked;
    LinkOutcome outcome = {0};

    if (wish->reused || wish->draft.is_wanted) {
        outcome.link = link_copy(wish->reused ? wish->reused : wish->draft.link);
        outcome.was_reused = wish->reused || asked->twin;
    } else if (wish->draft.in_the_way) {
        draft_explain_conflict(&wish->draft, "alias", &outcome.problem);
    } else {
        outcome.problem = wish->refusal;
    }
    return outcome;
}

static bool conclude(Job *job, Problem *problem)
{
    LinkOrder *order = job->order;
    bool has_a_link = false;

    order->outcomes = g_new(LinkOutcome, job->count + 1);
    for (size_t i = 0; i < job->count; i++) {
        order->outcomes[i] = outcome_of(&job->wishes[i]);
        has_a_link |= order->outcomes[i].link != NULL;
    }
    /* A request that made nothing leaves its key free for the corrected one. */
    if (!order->idempotency_key || !has_a_link)
        return true;

    g_autoptr(json_object) answer = link_order_answer(order);
    Receipt receipt = job->receipt;
    receipt.answer = (char *)json_text(answer);
    return receipt_write(&receipt, RECEIPT_LIFETIME, problem);
}

static bool fulfil(Drafts *drafts, void *context, Problem *problem)
{
    const GPtrArray *jobs = context;

    /* Before reuse, so that no item counts on an earlier one whose alias is taken. */
    if (!drafts_claim(drafts, problem))
        return false;
    for (guint j = 0; j < jobs->len; j++)
        clear_results(((Job *)jobs->pdata[j])->order);
    if (!for_each_owner(jobs, find_reused, problem))
        return false;
    /* After the claims: if the request's first copy has just taken its alias, it is seen here. */
    for (guint j = 0; j < jobs->len; j++) {
        if (!replay_if_known(jobs->pdata[j], problem))
            return false;
    }
    if (!for_each_owner(jobs, take_allowance, problem) || !drafts_save(drafts, problem))
        return false;
    for (guint j = 0; j < jobs->len; j++) {
        if (is_open(jobs->pdata[j]) && !conclude(jobs->pdata[j], problem))
            return false;
    }
    return true;
}

static int compare_owners(const void *first, const void *second)
{
    const UserId a = (*(Job *const *)first)->order->owner.id;
    const UserId b = (*(Job *const *)second)->order->owner.id;
    return (a > b) - (a < b);
}

/* The first try may have died between its commit and telling the cache. */
static void announce_replayed(json_object *answer)
{
    g_autoptr(GPtrArray) links = link_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

    for (size_t i = 0; i < json_length(answer); i++) {
        json_object *item = json_object_array_get_idx(answer, i);
        const char *code = json_get_text(item, "code");
        /* An alias has a second row, in lower case. */
        for (int in_lower_case = 0; code && in_lower_case <= 1; in_lower_case++) {
            g_autofree char *spelling = in_lower_case ? g_ascii_strdown(code, -1) : g_strdup(code);
            g_autoptr(Link) link = link_new(0, 0);
            link->key = link_key_new(json_get_text(item, "domain"), spelling);
            if (g_hash_table_contains(seen, link->key))
                continue;
            g_hash_table_add(seen, link->key);
            g_ptr_array_add(links, g_steal_pointer(&link));
        }
    }
    entries_announce(links, false, 0);
}

static bool commit_jobs(GPtrArray *jobs, Problem *problem)
{
    g_autoptr(GPtrArray) drafts = g_ptr_array_new();

    g_ptr_array_sort(jobs, compare_owners);
    for (guint j = 0; j < jobs->len; j++) {
        Job *job = jobs->pdata[j];
        for (size_t i = 0; i < job->count; i++) {
            if (job->wishes[i].draft.link)
                g_ptr_array_add(drafts, &job->wishes[i].draft);
        }
    }
    const bool is_committed = jobs->len == 0 || drafts_commit(drafts, true, fulfil, jobs, problem);
    for (guint j = 0; j < jobs->len; j++) {
        LinkOrder *order = ((Job *)jobs->pdata[j])->order;
        if (!is_committed) {
            clear_results(order);
            order->problem = *problem;
        } else if (order->replayed) {
            announce_replayed(order->replayed);
        }
    }
    return is_committed;
}

static void commit_alone(Job *job)
{
    g_autoptr(GPtrArray) one = g_ptr_array_new();
    Problem problem;

    g_ptr_array_add(one, job);
    commit_jobs(one, &problem);
}

/* An order that wants an earlier one's alias gets it if that one is answered by reuse. */
static bool takes_new_aliases(const Job *job, GHashTable *aliases)
{
    bool are_new = true;

    for (size_t i = 0; i < job->count; i++) {
        const Link *link = job->wishes[i].draft.link;
        if (link && link->key)
            are_new &= g_hash_table_add(aliases, g_ascii_strdown(link->key, -1));
    }
    return are_new;
}

/* A repeated key must see its first use committed, and no other order may reuse a link that a
 * replay then leaves unmade. */
static bool can_share(const Job *job, const GPtrArray *others)
{
    for (guint j = 0; job->order->idempotency_key && j < others->len; j++) {
        const Job *other = others->pdata[j];
        if (memcmp(&other->receipt.key, &job->receipt.key, sizeof job->receipt.key) == 0)
            return false;
    }
    return !job->has_reuse || !job->order->idempotency_key;
}

static void create_all(LinkOrder *const *orders, size_t count, const Link *source)
{
    g_autofree Job *jobs = g_new0(Job, count);
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_autoptr(GHashTable) aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Problem problem;

    for (size_t i = 0; i < count; i++) {
        if (!check_order(orders[i], &orders[i]->problem))
            continue;
        job_start(&jobs[i], orders[i], source);
        if (!jobs[i].has_links && !orders[i]->idempotency_key)
            conclude(&jobs[i], &problem);
        else if (can_share(&jobs[i], shared) && takes_new_aliases(&jobs[i], aliases))
            g_ptr_array_add(shared, &jobs[i]);
        else
            g_ptr_array_add(alone, &jobs[i]);
    }
    /* One order that the database refuses must not fail the rest. After an outage the commit may
     * have happened, so it is not repeated. */
    if (!commit_jobs(shared, &problem) && problem.kind != PROBLEM_UNAVAILABLE && shared->len > 1)
        g_ptr_array_extend(alone, shared, NULL, NULL);
    for (guint i = 0; i < alone->len; i++)
        commit_alone(alone->pdata[i]);
    for (size_t i = 0; i < count; i++)
        job_clear(&jobs[i]);
}

void links_create_all(LinkOrder *const *orders, size_t count)
{
    create_all(orders, count, NULL);
}

json_object *link_order_answer(const LinkOrder *order)
{
    if (order->replayed)
        return json_object_get(order->replayed);

    json_object *answer = json_object_new_array_ext((int)json_length(order->items) + 1);
    for (size_t i = 0; i < json_length(order->items); i++) {
        const LinkOutcome *outcome = &order->outcomes[i];
        json_object *item =
            outcome->link ? link_to_json(outcome->link) : json_from_problem(&outcome->problem);
        if (outcome->was_reused)
            json_put_bool(item, "reused", true);
        json_object_array_add(answer, item);
    }
    return answer;
}

void link_order_clear(LinkOrder *order)
{
    clear_results(order);
    g_clear_pointer(&order->items, json_object_put);
}

static Link *create_one(LinkOrder order, json_object *fields, const Link *source, bool *was_reused,
                        Problem *problem)
{
    Link *link = NULL;

    order.items = json_object_new_array();
    json_object_array_add(order.items, json_object_get(fields));
    create_all(&(LinkOrder *){&order}, 1, source);
    *problem = order.outcomes ? order.outcomes[0].problem : order.problem;
    if (order.outcomes)
        link = g_steal_pointer(&order.outcomes[0].link);
    if (was_reused)
        *was_reused = link && order.outcomes[0].was_reused;
    link_order_clear(&order);
    return link;
}

Link *link_create(const User *owner, const char *client_address, json_object *fields,
                  bool *was_reused, Problem *problem)
{
    return create_one((LinkOrder){.owner = *owner, .client_address = client_address}, fields, NULL,
                      was_reused, problem);
}

Link *link_duplicate(const User *owner, const Link *source, const char *alias, Problem *problem)
{
    g_autoptr(json_object) fields = json_object_new_object();
    g_autofree char *domain = link_key_domain(source->key);

    if (source->controls.banned) {
        problem_set(problem, PROBLEM_FORBIDDEN, "an admin has banned this link");
        return NULL;
    }
    json_put_text(fields, "alias", alias);
    json_put_text(fields, "domain", domain);
    return create_one((LinkOrder){.owner = *owner, .client_address = ""}, fields, source, NULL,
                      problem);
}
