/* Queries, forms, cookies and FastCGI framing. */
#include "server/fields.h"
#include "server/frames.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static void a_query_is_read_as_browsers_write_it(void **state G_GNUC_UNUSED)
{
    static const char query[] = "a=1+2%2B3&&flag&b=100%&c=%4&a=last=%c3%A9&d=%41";
    Fields fields = {0};
    Problem problem;

    assert_true(fields_parse_urlencoded(&fields, query, strlen(query), &problem));
    assert_string_equal(fields.items[0].value, "1 2+3");
    assert_string_equal(fields_get(&fields, "a"), "last=é");
    assert_string_equal(fields_get(&fields, "flag"), "");
    assert_string_equal(fields_get(&fields, "b"), "100%");
    assert_string_equal(fields_get(&fields, "c"), "%4");
    assert_string_equal(fields_get(&fields, "d"), "A");
    fields_clear(&fields);
}

static void multipart_keeps_a_files_bytes(void **state G_GNUC_UNUSED)
{
    static const char type[] = "multipart/form-data; charset=utf-8; Boundary=\"a;b\"";
    static const char body[] =
        "preamble\r\n--a;b\r\ncontent-disposition: form-data; filename=\"x; name=y\"; name=file\r\n"
        "Content-Type: text/csv\r\n\r\n\xFF\0\r\n--a\r\n--a;b\r\n"
        "Content-Disposition: form-data; name=\"empty\"\r\n\r\n\r\n--a;b--\r\n";
    Fields fields = {0};
    Problem problem;

    assert_true(fields_parse_multipart(&fields, type, body, sizeof body - 1, &problem));
    assert_string_equal(fields_find(&fields, "file")->file_name, "x; name=y");
    assert_int_equal(fields_find(&fields, "file")->length, 7);
    assert_memory_equal(fields_find(&fields, "file")->value, "\xFF\0\r\n--a", 7);
    assert_string_equal(fields_get(&fields, "empty"), "");
    fields_clear(&fields);

    for (size_t length = 0; length < sizeof body - 3; length++) {
        assert_false(fields_parse_multipart(&fields, type, body, length, &problem));
        fields_clear(&fields);
    }
}

static void a_cookie_is_found_by_its_whole_name(void **state G_GNUC_UNUSED)
{
    g_autofree char *value = cookie_find("xid=1; idx=2;other=id=3;; id=4=5; id=6", "id");
    assert_string_equal(value, "4=5");
    assert_null(cookie_find("id; other=1", "id"));
}

static void a_request_is_whole_only_with_its_last_byte(void **state G_GNUC_UNUSED)
{
    static const uint8_t request[] = "\1\1\0\1\0\10\0\0\0\1\1\0\0\0\0\0" /* begin */
                                     "\1\4\0\1\0\4\4\0\1\1AB\0\0\0\0"    /* a parameter, padded */
                                     "\1\4\0\1\0\0\0\0"
                                     "\1\5\0\1\0\2\0\0hi"
                                     "\1\5\0\1\0\0\0\0";
    const size_t whole = sizeof request - 1;

    for (size_t length = 0; length < whole; length++)
        assert_int_equal(frames_inspect(request, length),
                         length < 40 ? FRAMES_PARTIAL : FRAMES_HEADERS);
    assert_int_equal(frames_inspect(request, whole), FRAMES_WHOLE);
    assert_int_equal(frames_inspect((const uint8_t *)"GET / HTTP/1.1", 14), FRAMES_FOREIGN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_query_is_read_as_browsers_write_it),
        cmocka_unit_test(multipart_keeps_a_files_bytes),
        cmocka_unit_test(a_cookie_is_found_by_its_whole_name),
        cmocka_unit_test(a_request_is_whole_only_with_its_last_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
