#include "links/lookup/guards.h"

#include "abuse/throttle.h"
#include "links/change.h"
#include "links/fields.h"
#include "store/links.h"
#include "support/secrets.h"

#include <string.h>

enum {
    GUESSES_AN_ADDRESS = 10,
    GUESSES_A_LINK = 1000, /* high, since reaching it shuts out those who know the password */
};

static const GTimeSpan GUESS_WINDOW = 15 * G_TIME_SPAN_MINUTE;

bool guard_check_password(const LinkEntry *entry, const char *password, const char *client_address,
                          Problem *problem)
{
    static const char by_address[] = "link password by address";
    static const char by_link[] = "link password";
    g_autofree char *network = throttle_network(client_address);
    g_autofree char *guesser = g_strconcat(network, " ", entry->key, NULL);

    if (!throttle_take(by_address, guesser, GUESSES_AN_ADDRESS, GUESS_WINDOW, problem) ||
        !throttle_take(by_link, entry->key, GUESSES_A_LINK, GUESS_WINDOW, problem))
        return false;
    if (strlen(password) > LINK_PASSWORD_MAX_BYTES ||
        !password_matches(entry->controls->password_hash, password))
        return problem_in_field(problem, PROBLEM_UNAUTHENTICATED, "password", "is not right");
    throttle_give_back(by_address, guesser);
    throttle_give_back(by_link, entry->key);
    return true;
}

/* link_change() itself ends a link that is out of clicks. */
static bool change_nothing(Link *link G_GNUC_UNUSED, void *context G_GNUC_UNUSED,
                           Problem *problem G_GNUC_UNUSED)
{
    return true;
}

bool guard_take_click(const LinkEntry *entry, bool *was_taken, Problem *problem)
{
    int64_t left = 0;
    Problem left_to_the_next_visitor;

    if (!link_store_use_click(entry->key, entry->controls->max_clicks, &left, problem))
        return false;
    *was_taken = left >= 0;
    if (left <= 0)
        link_free(
            link_change(OWNER_ANY, entry->key, change_nothing, NULL, &left_to_the_next_visitor));
    return true;
}
