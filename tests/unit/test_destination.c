/* The destination rules: what is stored, what is sent, and what is refused. */
#include "links/destination.h"
#include "support/settings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void use_base(const char *base_url)
{
    g_autofree char *text = g_strdup_printf(
        "[site]\nbase_url = %s\nsecret = 0123456789abcdef0123456789abcdef\n", base_url);
    Problem problem = {0};
    assert_true(settings_parse(text, NULL, &problem));
}

static int use_plain_base(void **state G_GNUC_UNUSED)
{
    use_base("https://s.example");
    return 0;
}

static void expect(const char *input, bool is_import, const char *stored, const char *location)
{
    Problem problem = {0};
    g_autofree char *url = destination_check(input, "url", is_import, &problem);
    if (!url)
        fail_msg("%s: %s", input, problem.detail);
    assert_string_equal(url, stored);
    g_autofree char *sent = destination_location(url);
    assert_string_equal(sent, location);
}

static void expect_untouched(const char *url)
{
    expect(url, false, url, url);
}

static void expect_refusal(const char *input, bool is_import, const char *cause)
{
    Problem problem = {0};
    g_autofree char *url = destination_check(input, "fallback_url", is_import, &problem);
    if (url || !strstr(problem.detail, cause))
        fail_msg("%s: wanted \"%s\", got \"%s\"", input, cause, url ? url : problem.detail);
    assert_int_equal(problem.kind, PROBLEM_INVALID);
    assert_string_equal(problem.field, "fallback_url");
}

static void nothing_is_decoded_or_normalised(void **state G_GNUC_UNUSED)
{
    expect_untouched("https://example.com/r?m=a%2Bb%40example.org&k=x%2fy%26z");
    expect_untouched("https://example.com/a+b?q=c+d%20e");
    expect_untouched("https://example.com/?f[size][]=9&x={a|b}^`");
    expect_untouched("HTTPS://Example.COM:443/a/../%7e/./b\\c?#");
    expect_untouched("https://example.com?100%#a#b");
    expect_untouched("http://r3---sn_1.example.:/");
    expect_untouched("http://192.0.2.1:8080");
    expect_untouched("http://[2001:DB8:0::1]:8080/");
    expect_untouched("https://xn--bcher-kva.example/");
    expect_untouched("https://example.com/@name?to=a@b");
    expect_untouched("mailto:a@example.com?subject=Hi");
    expect_untouched("tel:5550100");
}

static void the_location_is_ascii(void **state G_GNUC_UNUSED)
{
    static const char *const pairs[][2] = {
        {"https://bücher.example/é", "https://xn--bcher-kva.example/%C3%A9"},
        {"https://BÜCHER.example.:8443", "https://xn--bcher-kva.example.:8443"},
        {"https://bu\u0308cher。example/", "https://xn--bcher-kva.example/"},
        {"https://faß.example/", "https://xn--fa-hia.example/"},
        {"https://ΟΔΟΣ.example/", "https://xn--pxavbq.example/"},
        {"https://οδος.example/", "https://xn--pxavbm.example/"},
        {"https://☕.example/", "https://xn--53h.example/"},
        {"https://example.com/a b?\"<>\"#🚀", "https://example.com/a%20b?%22%3C%3E%22#%F0%9F%9A%80"},
        {"tel:+1 555 0100", "tel:+1%20555%200100"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        expect(pairs[i][0], false, pairs[i][0], pairs[i][1]);

    g_autofree char *unchecked = destination_location("https://ex\xff\r\nSet-Cookie: a");
    assert_string_equal(unchecked, "https://ex%FF%0D%0ASet-Cookie:%20a");
}

static void pasted_text_is_trimmed_and_given_a_scheme(void **state G_GNUC_UNUSED)
{
    static const char *const pairs[][2] = {
        {"  https://example.com/a \n", "https://example.com/a"},
        {"\u00a0https://example.com/a\u3000\t", "https://example.com/a"},
        {"example.com/a", "https://example.com/a"},
        {"example.com:8080/a", "https://example.com:8080/a"},
        {"example.com?next=http://a.example", "https://example.com?next=http://a.example"},
        {"localhost:3000", "https://localhost:3000"},
        {"192.0.2.1:81", "https://192.0.2.1:81"},
        {"[2001:db8::1]/a", "https://[2001:db8::1]/a"},
        {"//example.com/a", "https://example.com/a"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        expect(pairs[i][0], false, pairs[i][1], pairs[i][1]);
}

static void bad_input_is_refused_with_its_cause(void **state G_GNUC_UNUSED)
{
    static const char *const pairs[][2] = {
        {"", "is empty"},
        {" \n", "is empty"},
        {"hello", "not a URL"},
        {"see example.com", "not a URL"},
        {"/b", "not a URL"},
        {"../b.html", "not a URL"},
        {"https://example.com/a\r\nSet-Cookie: a=b", "control"},
        {"https://example.com/a\tb", "control"},
        {"https://example.com/\x7f", "control"},
        {"https://example.com/\xc2\x85/", "control"},
        {"https://example.com/\xc3", "UTF-8"},
        {"JavaScript:alert(1)", "scheme"},
        {"javascript:1", "scheme"},
        {"javascript://example.com/%0Aalert(1)", "scheme"},
        {"data:text/html,hi", "scheme"},
        {"mailto:", "nothing after"},
        {"https:example.com", "must start with https://"},
        {"https:/example.com", "must start with https://"},
        {"https:///a", "missing"},
        {"https://good.example\\@other.example", "backslash"},
        {"https://exa mple.com", "only letters"},
        {"https://good.example／.other.example", "only letters"},
        {"https://a..example", "dots"},
        {"https://0x7f.1", "IPv4"},
        {"https://192.0.2.010", "IPv4"},
        {"https://3221225985", "IPv4"},
        {"https://[2001:db8::1", "IPv6"},
        {"https://[2001:db8::1]x", "IPv6"},
        {"https://xn--a.example", "punycode"},
        {"https://a\u200db.example", "punycode"},
        {"https://a\U000E0100b.example", "punycode"},
        {"https://example.com:65536", "port"},
        {"https://example.com:99999999999999999999", "port"},
        {"https://example.com:8o", "port"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        expect_refusal(pairs[i][0], false, pairs[i][1]);
        expect_refusal(pairs[i][0], true, pairs[i][1]);
    }
}

static void an_import_keeps_what_worked_elsewhere(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][3] = {
        {"ftp://files.example/a", "scheme", "ftp://files.example/a"},
        {"magnet:?xt=urn:btih:1", "scheme", "magnet:?xt=urn:btih:1"},
        {"https://me:p@ss@example.com/", "user name", "https://me:p@ss@example.com/"},
        {"http://b%C3%BCcher.example/", "percent", "http://xn--bcher-kva.example/"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        expect_refusal(cases[i][0], false, cases[i][1]);
        expect(cases[i][0], true, cases[i][0], cases[i][2]);
    }
    expect_refusal("https://other.example@%73.example/a", true, DESTINATION_LOOP_CAUSE);
}

static void the_limit_counts_the_stored_bytes(void **state G_GNUC_UNUSED)
{
    g_autofree char *filler =
        g_strnfill(DESTINATION_MAX_BYTES - strlen("https://example.com/#"), 'a');
    g_autofree char *longest = g_strconcat("https://example.com/#", filler, NULL);
    g_autofree char *too_long = g_strconcat("example.com/#a", filler, NULL);
    expect_untouched(longest);
    expect_refusal(too_long, false, "65,535");
}

static void expect_loops(const char *const *loops, const char *const *others)
{
    for (; *loops; loops++)
        expect_refusal(*loops, false, DESTINATION_LOOP_CAUSE);
    for (; *others; others++)
        expect_untouched(*others);
}

static void own_short_links_are_refused_in_any_spelling(void **state G_GNUC_UNUSED)
{
    expect_loops((const char *[]){"https://s.example/a", "http://S.EXAMPLE:80/loop", "s.example/a",
                                  "https://s.example.:0443/a?b", "https://ｓ。example/a",
                                  "https://s.example//a", "https://s.example/-/go/a",
                                  "https://s.example/-/%2e%2E/a", "https://s.example/-/..\\a",
                                  "https://s.example/-", NULL},
                 (const char *[]){"https://s.example", "https://s.example/?a#b",
                                  "https://s.example/a/..", "https://s.example/-/links",
                                  "https://s.example:8443/a", "https://www.s.example/a",
                                  "https://s.example.com/a", "mailto:a@s.example", NULL});
}

static void the_rest_of_a_shared_host_is_allowed(void **state G_GNUC_UNUSED)
{
    use_base("https://example.com/tools/go");
    expect_loops((const char *[]){"https://example.com/tools/go/a",
                                  "http://example.com/blog/../tools/./go/a",
                                  "https://example.com/../tools//%67o/a", NULL},
                 (const char *[]){"https://example.com/blog/a",
                                  "https://example.com/tools/gopher/a",
                                  "https://example.com/tools/go/", "https://example.com/Tools/go/a",
                                  "https://example.com/tools/go/../a", NULL});
}

static void an_unusual_port_is_a_site_of_its_own(void **state G_GNUC_UNUSED)
{
    use_base("http://192.0.2.1:8080");
    expect_loops(
        (const char *[]){"http://192.0.2.1:8080/a", "http://[::ffff:c000:201]:8080/a", NULL},
        (const char *[]){"http://192.0.2.1/a", "http://192.0.2.1:8081/a", NULL});
    use_base("http://[2001:db8::1]:8080");
    expect_loops((const char *[]){"http://[2001:DB8:0:0::01]:8080/a", NULL},
                 (const char *[]){"http://[2001:db8::2]:8080/a", NULL});
}

static void a_visitors_query_goes_before_the_fragment(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][3] = {
        {"https://example.com/?a=1#top", "my%20key=2&b.c=3",
         "https://example.com/?a=1&my%20key=2&b.c=3#top"},
        {"https://example.com/#/page?x", "a", "https://example.com/?a#/page?x"},
        {"https://example.com/?", "a&&b", "https://example.com/?a&&b"},
        {"https://example.com/?a&", "b", "https://example.com/?a&b"},
        {"https://example.com/?why?", "b", "https://example.com/?why?&b"},
        {"https://example.com/#top", "", "https://example.com/#top"},
        {"https://example.com", "é\r\n#other", "https://example.com?%C3%A9%0D%0A"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *location = destination_add_query(cases[i][0], cases[i][1]);
        assert_string_equal(location, cases[i][2]);
    }
}

/* Whatever follows a good host is accepted, and the Location says the same as the input. */
static void any_tail_survives(void **state G_GNUC_UNUSED)
{
    static const char *const pieces[] = {"/", "\\", "?",  "#",   "&",  "+",   "..",  "@", ":",
                                         "[", "|",  "\"", "<a>", " x", "%2f", "%7E", "é", "🚀"};
    GRand *random = g_rand_new_with_seed(20270102);
    for (int round = 0; round < 20000; round++) {
        g_autoptr(GString) input = g_string_new("https://example.com/");
        g_autoptr(GString) wanted = g_string_new(input->str);
        for (int count = g_rand_int_range(random, 0, 12); count > 0; count--) {
            const char *piece = pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))];
            g_string_append(input, piece);
            g_string_append_uri_escaped(wanted, piece, "/\\?#&+@:[|%", false);
        }
        expect(input->str, false, input->str, wanted->str);
    }
    g_rand_free(random);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup(name, use_plain_base)
    const struct CMUnitTest tests[] = {
        TEST(nothing_is_decoded_or_normalised),
        TEST(the_location_is_ascii),
        TEST(pasted_text_is_trimmed_and_given_a_scheme),
        TEST(bad_input_is_refused_with_its_cause),
        TEST(an_import_keeps_what_worked_elsewhere),
        TEST(the_limit_counts_the_stored_bytes),
        TEST(own_short_links_are_refused_in_any_spelling),
        TEST(the_rest_of_a_shared_host_is_allowed),
        TEST(an_unusual_port_is_a_site_of_its_own),
        TEST(a_visitors_query_goes_before_the_fragment),
        TEST(any_tail_survives),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
