/* Writes replies as PHP does, byte for byte, since some clients read them with patterns. */
#include "api/yourls_reply.h"

#include <string.h>

#define JSON_TYPE "application/json; charset=utf-8"

enum {
    CALLBACK_MAX_BYTES = 200,
    REPLACEMENT_CHARACTER = 0xFFFD,
};

void yourls_reply_clear(YourlsReply *reply)
{
    g_clear_pointer(&reply->fields, json_object_put);
    g_clear_pointer(&reply->simple, g_free);
}

void yourls_reply_status(YourlsReply *reply, const char *name, int status)
{
    g_autofree char *text = g_strdup_printf("%d", status);
    json_put_text(reply->fields, name, text);
    reply->status = status;
}

json_object *yourls_nest(json_object *parent, const char *name)
{
    json_object *child = json_object_new_object();
    json_object_object_add(parent, name, child);
    return child;
}

void yourls_put_time(json_object *object, const char *name, Timestamp moment)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(moment / G_TIME_SPAN_SECOND);
    g_autofree char *text = g_date_time_format(time, "%Y-%m-%d %H:%M:%S");
    json_put_text(object, name, text);
}

const char *yourls_parameter(const Request *request, const char *name)
{
    const char *posted = fields_get(&request->form, name);
    return posted ? posted : fields_get(&request->query, name);
}

static const char *callback_of(const Request *request)
{
    const char *callback = yourls_parameter(request, "callback");
    return callback ? callback : yourls_parameter(request, "jsonp");
}

static bool has_format(const Request *request, const char *format)
{
    const char *asked = yourls_parameter(request, "format");
    return strcmp(asked ? asked : "xml", format) == 0;
}

/* Brackets are allowed because the yourls-api client names its callbacks holder[123]. */
bool yourls_refuse_callback(Request *request)
{
    const char *callback = callback_of(request);
    if (!callback || !has_format(request, "jsonp"))
        return false;
    const size_t length = strspn(callback, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_$.[]");
    if (callback[length] == '\0' && length <= CALLBACK_MAX_BYTES)
        return false;
    g_string_append(response_start(request, 400, JSON_TYPE),
                    "{\"errorCode\":\"400\",\"error\":\"Invalid callback parameter\"}");
    return true;
}

/* All in ASCII, with slashes escaped. */
static void write_json(GString *out, json_object *fields)
{
    const char *text = json_object_to_json_string_ext(fields, JSON_C_TO_STRING_PLAIN);
    g_autofree gunichar2 *units = g_utf8_to_utf16(text, -1, NULL, NULL, NULL);
    g_assert(units);
    for (const gunichar2 *unit = units; *unit; unit++) {
        if (*unit < 0x80)
            g_string_append_c(out, (char)*unit);
        else
            g_string_append_printf(out, "\\u%04x", *unit);
    }
}

/* GLib's escaping writes controls as references, which XML 1.0 forbids too. */
static void write_xml_text(GString *out, const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        const bool is_allowed = character < ' ' ? character == '\t' || character == '\n'
                                                : character != 0xFFFE && character != 0xFFFF;
        if (character == '&')
            g_string_append(out, "&amp;");
        else if (character == '<')
            g_string_append(out, "&lt;");
        else if (character == '>')
            g_string_append(out, "&gt;");
        else
            g_string_append_unichar(out, is_allowed ? character : REPLACEMENT_CHARACTER);
    }
}

/* The names are this program's own, and the objects are at most three deep. */
static void write_xml(GString *out, const char *name,
                      json_object *value) // NOLINT(misc-no-recursion)
{
    g_string_append_printf(out, "<%s>", name);
    if (json_object_is_type(value, json_type_object)) {
        struct json_object_iter field;
        json_object_object_foreachC(value, field)
        {
            write_xml(out, field.key, field.val);
        }
    } else {
        write_xml_text(out, json_object_get_string(value));
    }
    g_string_append_printf(out, "</%s>", name);
}

void yourls_reply_send(Request *request, YourlsReply *reply)
{
    const char *callback = callback_of(request);
    if (callback)
        json_put_text(reply->fields, "callback", callback);

    if (has_format(request, "json")) {
        write_json(response_start(request, reply->status, JSON_TYPE), reply->fields);
    } else if (has_format(request, "jsonp")) {
        GString *out =
            response_start(request, reply->status, "application/javascript; charset=utf-8");
        g_string_append_printf(out, "%s(", callback ? callback : "");
        write_json(out, reply->fields);
        g_string_append_c(out, ')');
    } else if (has_format(request, "xml")) {
        GString *out = response_start(request, reply->status, "application/xml; charset=utf-8");
        g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        write_xml(out, "root", reply->fields);
        g_string_append_c(out, '\n');
    } else {
        g_string_append(response_start(request, reply->status, "text/plain; charset=utf-8"),
                        reply->simple ? reply->simple : "");
    }
}
