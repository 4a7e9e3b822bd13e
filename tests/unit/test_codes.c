/* The code strategies, as far as they need no database. */
#include "links/codes/code_strategy.h"
#include "support/settings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define SECRET "0123456789abcdef0123456789abcdef"

enum {
    SEED = 20270102,
    OWNER = 7,
};

static void configure(const char *secret, const char *links)
{
    g_autofree char *text = g_strdup_printf(
        "[site]\nbase_url = https://s.example\nsecret = %s\n[links]\n%s\n", secret, links);
    Problem problem = {0};
    assert_true(settings_parse(text, NULL, &problem));
}

static char *generate(UserId owner_id, const char *url, int length, int attempt)
{
    Problem problem = {0};
    char *code = code_generate(owner_id, url, length, attempt, &problem);
    assert_non_null(code);
    return code;
}

static size_t length_at(int length, int attempt)
{
    g_autofree char *code = generate(OWNER, "https://example.com/", length, attempt);
    return strlen(code);
}

static void assert_shape(const char *code, size_t length)
{
    assert_int_equal(strlen(code), length);
    assert_int_equal(strspn(code, code_alphabet()), length);
}

/* At each position every character comes up between half and twice as often as its share, which
 * with 300 expected is more than eight standard deviations. */
static void assert_evenly_spread(char *(*make)(int number))
{
    enum {
        LENGTH = 7,
        EXPECTED = 300,
    };
    const char *alphabet = code_alphabet();
    int counts[LENGTH][128] = {0};
    for (int number = 0; number < EXPECTED * (int)strlen(alphabet); number++) {
        g_autofree char *code = make(number);
        assert_shape(code, LENGTH);
        for (int i = 0; i < LENGTH; i++)
            counts[i][(int)code[i]]++;
    }
    for (int i = 0; i < LENGTH; i++)
        for (const char *character = alphabet; *character; character++)
            assert_in_range(counts[i][(int)*character], EXPECTED / 2, EXPECTED * 2);
}

static char *code_of_page(int number)
{
    g_autofree char *url = g_strdup_printf("https://example.com/%d", number);
    return generate(OWNER, url, 0, 0);
}

static char *code_of_count(int number)
{
    return code_of_number(number, 7);
}

static void every_strategy_uses_the_whole_alphabet_evenly(void **state G_GNUC_UNUSED)
{
    configure(SECRET, "");
    assert_int_equal(strlen(code_alphabet()), 62);
    assert_evenly_spread(code_of_page);
    assert_evenly_spread(code_of_count);

    configure(SECRET, "code_strategy = hash\ncode_alphabet = readable");
    assert_int_equal(strlen(code_alphabet()), 56);
    assert_null(strpbrk(code_alphabet(), "0Oo1Il"));
    assert_evenly_spread(code_of_page);
    assert_evenly_spread(code_of_count);
}

static void a_hash_depends_on_owner_destination_and_secret(void **state G_GNUC_UNUSED)
{
    configure(SECRET, "code_strategy = hash");
    g_autofree char *code = generate(OWNER, "https://example.com/a", 0, 0);
    g_autofree char *same = generate(OWNER, "https://example.com/a", 0, 0);
    g_autofree char *other_owner = generate(OWNER + 1, "https://example.com/a", 0, 0);
    g_autofree char *other_url = generate(OWNER, "https://example.com/b", 0, 0);
    g_autofree char *retry = generate(OWNER, "https://example.com/a", 0, 1);
    g_autofree char *next_retry = generate(OWNER, "https://example.com/a", 0, 1);
    configure(SECRET "x", "code_strategy = hash");
    g_autofree char *other_secret = generate(OWNER, "https://example.com/a", 0, 0);

    assert_string_equal(code, same);
    assert_string_not_equal(code, other_owner);
    assert_string_not_equal(code, other_url);
    assert_string_not_equal(code, other_secret);
    assert_string_not_equal(code, retry);
    assert_string_not_equal(retry, next_retry);
}

/* 200,000 random draws from the shortest codes would repeat some thirty times. */
static void counter_values_never_share_a_code(void **state G_GNUC_UNUSED)
{
    configure(SECRET, "code_alphabet = readable");
    GRand *random = g_rand_new_with_seed(SEED);
    static const int lengths[] = {5, 6, 10, 11, CODE_MAX_LENGTH};
    for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        const uint64_t first = g_rand_int_range(random, 0, 500000000);
        for (uint64_t number = first; number < first + (i == 0 ? 200000 : 5000); number++) {
            char *code = code_of_number(number, lengths[i]);
            assert_shape(code, lengths[i]);
            assert_true(g_hash_table_add(seen, code));
        }
    }
    g_rand_free(random);
}

static void the_counter_is_keyed_and_outgrows_its_length(void **state G_GNUC_UNUSED)
{
    const uint64_t five_characters = 62ULL * 62 * 62 * 62 * 62;
    configure(SECRET, "");
    g_autofree char *last = code_of_number(five_characters - 1, 5);
    g_autofree char *next = code_of_number(five_characters, 5);
    assert_shape(last, 5);
    assert_shape(next, 6);

    configure(SECRET "x", "");
    g_autofree char *elsewhere = code_of_number(five_characters - 1, 5);
    assert_string_not_equal(last, elsewhere);
}

static void a_request_may_ask_for_a_longer_code(void **state G_GNUC_UNUSED)
{
    configure(SECRET, "code_strategy = hash");
    for (int length = 7; length <= CODE_MAX_LENGTH; length++)
        assert_int_equal(length_at(length, 0), length);
    assert_int_equal(length_at(CODE_MAX_LENGTH, CODE_MAX_ATTEMPTS), CODE_MAX_LENGTH);

    static const int refused[] = {-1, 6, CODE_MAX_LENGTH + 1};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        Problem problem = {0};
        assert_null(code_generate(OWNER, "https://example.com/", refused[i], 0, &problem));
        assert_string_equal(problem.detail, "length: must be from 7 to 64");
    }
}

static void the_services_own_paths_are_reserved(void **state G_GNUC_UNUSED)
{
    assert_true(code_is_reserved("links"));
    assert_true(code_is_reserved("LiNkS"));
    assert_true(code_is_reserved("Robots.txt"));
    assert_true(code_is_reserved("favicon.ico"));
    assert_true(code_is_reserved("yourls-api.php"));
    assert_false(code_is_reserved("links2"));
    assert_false(code_is_reserved("api"));
}

/* Last, since what it teaches the process is not forgotten. */
static void collisions_grow_the_length_once_and_for_all(void **state G_GNUC_UNUSED)
{
    configure(SECRET, "code_length = 5");
    assert_int_equal(length_at(0, 7), 5);
    assert_int_equal(length_at(0, 0), 5);
    for (int link = 0; link < 100; link++)
        assert_int_equal(length_at(0, 8), 6);
    assert_int_equal(length_at(0, 0), 6);
    assert_int_equal(length_at(0, 16), 7);
    assert_int_equal(length_at(0, 0), 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_uses_the_whole_alphabet_evenly),
        cmocka_unit_test(a_hash_depends_on_owner_destination_and_secret),
        cmocka_unit_test(counter_values_never_share_a_code),
        cmocka_unit_test(the_counter_is_keyed_and_outgrows_its_length),
        cmocka_unit_test(a_request_may_ask_for_a_longer_code),
        cmocka_unit_test(the_services_own_paths_are_reserved),
        cmocka_unit_test(collisions_grow_the_length_once_and_for_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
