#include "links/reuse.h"

#include "links/list.h"
#include "links/search/terms.h"
#include "store/link_index.h"
#include "store/link_requests.h"
#include "store/links.h"

#include <string.h>

/* A client that asks for a short URL cannot use one that is guarded or leads elsewhere. */
static bool is_open_to_all(const Link *link, Timestamp now)
{
    const LinkControls *controls = &link->controls;
    return link_state(link, now) == LINK_ACTIVE && !controls->password_hash &&
           !controls->is_private && controls->max_clicks == 0 && controls->rule_count == 0;
}

const Link *reuse_oldest_open(const GPtrArray *links, Timestamp now)
{
    for (guint i = links->len; i-- > 0;) {
        if (is_open_to_all(links->pdata[i], now))
            return links->pdata[i];
    }
    return NULL;
}

/* A link is reused only where it does what was asked: a request for a guarded or a short-lived
 * link must not get an open one, nor the other way round. */
static bool satisfies(const Link *found, const Wish *wish)
{
    const Link *wanted = wish->draft.link;

    if (found->owner_id != wanted->owner_id || strcmp(found->url, wanted->url) != 0)
        return false;
    if (wish->reuses_any_open)
        return is_open_to_all(found, wanted->created_at);

    g_autofree char *domain = link_key_domain(found->key);
    g_autofree char *found_controls = link_controls_encode(&found->controls);
    g_autofree char *wanted_controls = link_controls_encode(&wanted->controls);
    return g_strcmp0(domain, wish->draft.domain) == 0 &&
           link_state(found, wanted->created_at) == link_state(wanted, wanted->created_at) &&
           g_strcmp0(found_controls, wanted_controls) == 0 &&
           (found->expires_at == wanted->expires_at ||
            (wanted->expires_at && !wish->names_expiry)) &&
           (wish->draft.is_drawn ? strlen(link_key_code(found->key)) >= (size_t)wish->draft.length
                                 : g_ascii_strcasecmp(found->key, wanted->key) == 0);
}

static bool find_stored(Wish *wish, const char *last_key, Problem *problem)
{
    const Link *wanted = wish->draft.link;
    const LinkQuery query = {.owner_id = wanted->owner_id,
                             .url = wanted->url,
                             .limit = wish->reuses_any_open ? LINK_PAGE_MAX : LINK_PAGE_DEFAULT};
    g_auto(LinkPage) page = {0};

    /* The index may be behind after an import, and the last key never is. */
    g_autoptr(Link) last = link_store_find(last_key, LINK_READ_TOTALS, problem);
    if (!last && problem->kind != PROBLEM_NOT_FOUND)
        return false;
    if (last && satisfies(last, wish))
        wish->reused = g_steal_pointer(&last);
    if (wish->reused && !wish->reuses_any_open)
        return true;

    if (!links_list(&query, &page, problem))
        return false;
    for (guint i = 0; i < page.links->len; i++) {
        const Link *found = page.links->pdata[i];
        if (satisfies(found, wish) &&
            (!wish->reused || found->created_at < wish->reused->created_at)) {
            link_free(wish->reused);
            wish->reused = link_copy(found);
        }
    }
    return true;
}

static const Wish *find_twin(const GPtrArray *wishes, const Wish *wish)
{
    for (guint i = 0; wishes->pdata[i] != wish; i++) {
        const Wish *earlier = wishes->pdata[i];
        if (earlier->draft.link && earlier->draft.is_wanted && satisfies(earlier->draft.link, wish))
            return earlier;
    }
    return NULL;
}

/* A crowd that repeats one URL costs one search. */
static bool share_earlier_find(Wish *wish, const GPtrArray *wishes)
{
    for (guint i = 0; !wish->reused && wishes->pdata[i] != wish; i++) {
        const Wish *earlier = wishes->pdata[i];
        if (earlier->reused && earlier->reuses_any_open == wish->reuses_any_open &&
            satisfies(earlier->reused, wish))
            wish->reused = link_copy(earlier->reused);
    }
    return wish->reused != NULL;
}

static bool settle(Wish *wish, const GPtrArray *wishes, const HeldDestination *held,
                   bool may_be_indexed, Problem *problem)
{
    const Link *link = wish->draft.link;
    const bool is_new =
        wish->draft.is_wanted && !may_be_indexed && strcmp(held->last_key, link->key) == 0;

    if (!is_new && !share_earlier_find(wish, wishes) && !find_stored(wish, held->last_key, problem))
        return false;
    wish->twin = wish->reused ? NULL : find_twin(wishes, wish);
    wish->draft.is_wanted &= !wish->reused && !wish->twin;

    const Link *given = wish->twin ? wish->twin->draft.link : wish->reused ? wish->reused : link;
    return (given == link && !wish->draft.is_wanted) || strcmp(given->key, held->last_key) == 0 ||
           reused_destination_set(link->owner_id, &held->digest, given->key, problem);
}

/* Most destinations are new, and a few statements show that for all of them together. */
bool reuse_find(const GPtrArray *wishes, Problem *problem)
{
    g_autoptr(GPtrArray) asking = g_ptr_array_new();
    g_autoptr(GArray) held = held_destinations_new();
    g_autoptr(GArray) probes = url_probes_new();

    for (guint i = 0; i < wishes->len; i++) {
        Wish *wish = wishes->pdata[i];
        const Link *link = wish->draft.link;
        g_clear_pointer(&wish->reused, link_free);
        wish->twin = NULL;
        if (!link || !wish->wants_reuse)
            continue;
        const HeldDestination destination = {digest_plain(link->url, strlen(link->url)),
                                             g_strdup(link->key)};
        const UrlProbe probe = {link->url, term_of_url(link->url), false};
        g_ptr_array_add(asking, wish);
        g_array_append_val(held, destination);
        g_array_append_val(probes, probe);
    }
    if (asking->len == 0)
        return true;

    const UserId owner_id = ((const Wish *)asking->pdata[0])->draft.link->owner_id;
    if (!reused_destinations_hold(owner_id, held, problem) ||
        !link_index_probe_urls(owner_id, probes, problem))
        return false;
    for (guint i = 0; i < asking->len; i++) {
        if (!settle(asking->pdata[i], wishes, &g_array_index(held, HeldDestination, i),
                    g_array_index(probes, UrlProbe, i).may_be_known, problem))
            return false;
    }
    return true;
}
