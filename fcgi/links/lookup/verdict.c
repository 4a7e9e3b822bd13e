#include "links/lookup/verdict.h"

#include "abuse/policy.h"
#include "clicks/agent.h"
#include "links/destination.h"

#include <sodium.h>
#include <string.h>

enum {
    PERMANENT_CACHE_SECONDS = 86400,
};

/* The tag with the highest quality, in lower case. */
static char *preferred_language(const char *header)
{
    g_auto(GStrv) ranges = g_strsplit(header ? header : "", ",", 32);
    const char *best = "";
    double best_quality = 0;

    for (GStrv range = ranges; *range; range++) {
        const char *weight = strstr(*range, "q=");
        const double quality = weight ? g_ascii_strtod(weight + 2, NULL) : 1;
        (*range)[strcspn(*range, ";")] = '\0';
        if (quality > best_quality) {
            best_quality = quality;
            best = g_strstrip(*range);
        }
    }
    return g_ascii_strdown(best, -1);
}

static bool speaks(const char *language, const char *wanted)
{
    const size_t length = strlen(wanted);
    return strncmp(language, wanted, length) == 0 && (!language[length] || language[length] == '-');
}

static const LinkRule *choose_rule(const LinkControls *controls, const Visitor *visitor)
{
    g_autofree char *language = preferred_language(visitor->accept_language);
    const Agent agent = agent_glance(visitor->user_agent);
    const LinkRule *chosen = NULL;
    uint32_t total_weight = 0;

    for (const LinkRule *rule = controls->rules; rule < controls->rules + controls->rule_count;
         rule++) {
        if ((rule->device && !agent_is(&agent, rule->device)) ||
            (rule->language && !speaks(language, rule->language)) ||
            (rule->country && strcmp(rule->country, visitor->country) != 0))
            continue;
        if (!rule->weight && !chosen)
            return rule;
        /* Each takes over with its share of the weight so far, which draws fairly in one pass. */
        total_weight += rule->weight;
        if (rule->weight && randombytes_uniform(total_weight) < rule->weight)
            chosen = rule;
    }
    return chosen;
}

static bool may_view(const LinkEntry *entry, UserId viewer_id)
{
    for (size_t i = 0; i < entry->controls->viewer_count; i++) {
        if (entry->controls->viewers[i].id == viewer_id)
            return true;
    }
    return viewer_id == entry->owner_id;
}

bool link_is_guarded(const LinkControls *controls)
{
    return controls->password_hash || controls->is_private || controls->max_clicks;
}

static void lead_to(Verdict *verdict, char *location)
{
    g_free(verdict->own_location);
    verdict->location = verdict->own_location = location;
}

static int64_t cache_seconds_of(const LinkEntry *entry, Timestamp now)
{
    const LinkControls *controls = entry->controls;
    const bool is_permanent = controls->redirect_status == 301 || controls->redirect_status == 308;

    if (!is_permanent || link_is_guarded(controls) || controls->rule_count)
        return 0;
    return entry->expires_at
               ? MIN((entry->expires_at - now) / G_USEC_PER_SEC, PERMANENT_CACHE_SECONDS)
               : PERMANENT_CACHE_SECONDS;
}

static Verdict unless_blocked(Verdict verdict)
{
    if (policy_blocks_url(verdict.location))
        verdict_clear(&verdict);
    return verdict;
}

static Verdict redirect_for(const LinkEntry *entry, const Visitor *visitor)
{
    const LinkControls *controls = entry->controls;
    const LinkRule *rule = controls->rule_count ? choose_rule(controls, visitor) : NULL;
    Verdict verdict = {
        .kind = controls->max_clicks ? VERDICT_NEEDS_A_CLICK : VERDICT_REDIRECT,
        .status = controls->redirect_status ? controls->redirect_status : 302,
        .location = entry->location,
        .cache_seconds = cache_seconds_of(entry, visitor->now),
    };

    if (rule)
        lead_to(&verdict, destination_location(rule->url));
    if (controls->forward_query && *visitor->raw_query)
        lead_to(&verdict, destination_add_query(verdict.location, visitor->raw_query));
    return unless_blocked(verdict);
}

Verdict verdict_for_ended(const LinkEntry *entry)
{
    Verdict verdict = {.kind = VERDICT_FALLBACK, .status = 302};

    if (!entry->controls->fallback_url)
        return (Verdict){.kind = VERDICT_NOT_FOUND};
    lead_to(&verdict, destination_location(entry->controls->fallback_url));
    return unless_blocked(verdict);
}

Verdict verdict_for(const LinkEntry *entry, const Visitor *visitor)
{
    if (!entry || policy_owner_is_banned(entry->owner_id))
        return (Verdict){.kind = VERDICT_NOT_FOUND};

    const LinkControls *controls = entry->controls;
    const LinkState state = link_state_of(controls, entry->expires_at, visitor->now);
    if (state != LINK_ACTIVE && !(state == LINK_ENDED && controls->fallback_url))
        return (Verdict){.kind = VERDICT_NOT_FOUND};
    if (controls->is_private && !may_view(entry, visitor->viewer_id))
        return (Verdict){.kind = visitor->viewer_id ? VERDICT_FORBIDDEN : VERDICT_NEEDS_LOGIN};
    if (controls->password_hash && !visitor->knows_password)
        return (Verdict){.kind = VERDICT_NEEDS_PASSWORD};
    /* After the guards, since a fallback is one of the link's destinations. */
    if (state == LINK_ENDED)
        return verdict_for_ended(entry);
    if (controls->max_clicks && (visitor->is_head || agent_glance(visitor->user_agent).is_bot))
        return (Verdict){.kind = VERDICT_WITHHELD};
    return redirect_for(entry, visitor);
}

void verdict_clear(Verdict *verdict)
{
    g_free(verdict->own_location);
    *verdict = (Verdict){.kind = VERDICT_NOT_FOUND};
}
