/* Any cursor is refused or names a place, and every place survives the trip through a cursor. */
#include "links/search/filter.h"

#include "target.h"

static void assert_survives(const LinkPlace *place)
{
    g_autofree char *cursor = link_cursor_encode(LINK_SORT_NEWEST, place);
    LinkPlace again = {0};
    Problem problem = {0};

    g_assert(strspn(cursor, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_") == strlen(cursor));
    g_assert(!link_cursor_decode(cursor, LINK_SORT_MOST_CLICKS, &again, &problem));
    g_assert(link_cursor_decode(cursor, LINK_SORT_NEWEST, &again, &problem));
    g_assert(again.clicks == place->clicks && again.at == place->at &&
             strcmp(again.key, place->key) == 0);
    g_free(again.key);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = text_of(data, size);
    LinkPlace place = {0};
    Problem problem = {0};
    int64_t numbers[2] = {0};

    if (link_cursor_decode(text, LINK_SORT_NEWEST, &place, &problem))
        assert_survives(&place);
    else
        assert_is_a_refusal(&problem);
    g_free(place.key);

    memcpy(numbers, data, MIN(size, sizeof numbers));
    if (link_code_is_possible(text))
        assert_survives(&(LinkPlace){numbers[0] & INT64_MAX, numbers[1], text});
    return 0;
}
