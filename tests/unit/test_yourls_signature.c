/* YOURLS's tokens and time-limited signatures, against values computed with Python's hashlib. */
#include "accounts/yourls_signature.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define TOKEN "405b4c1c41"
#define SIGNED_AT "1800000000"

static void each_version_has_its_token(G_GNUC_UNUSED void **state)
{
    static const char *const expected[] = {"bc9c2d970f", TOKEN, "85e92e7423f826c37cd333aa6dc6651f"};

    for (YourlsFormula formula = 0; formula < YOURLS_FORMULA_COUNT; formula++) {
        g_autofree char *token = yourls_token_derive(formula, "editor", "a cookie key");
        assert_string_equal(token, expected[formula]);
    }
}

static bool matches(const char *signature, const char *hash, int64_t seconds_later)
{
    return yourls_signature_matches(&(YourlsSignature){signature, SIGNED_AT, hash}, TOKEN,
                                    (1800000000 + seconds_later) * G_USEC_PER_SEC);
}

static void a_signature_lasts_twelve_hours_either_way(G_GNUC_UNUSED void **state)
{
    static const char time_first[] = "aa064a55d1c8e49cf6201e0fd1d5b623";
    static const char token_first[] = "97c1c78c663965ce43c22da0ea66956b497b3d3c";

    assert_true(matches(time_first, NULL, 43199));
    assert_true(matches(time_first, "md5", -43199));
    assert_true(matches(token_first, NULL, 0));
    assert_false(matches(time_first, NULL, 43200));
    assert_false(matches(time_first, NULL, -43200));
    assert_false(matches(time_first, "sha256", 0));
    assert_false(matches(time_first, "crc32", 0));
    assert_false(matches(TOKEN, NULL, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_version_has_its_token),
        cmocka_unit_test(a_signature_lasts_twelve_hours_either_way),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
