/* /links and /links/{code} */
#include "api/handlers.h"

#include "links/change.h"
#include "links/create.h"
#include "links/fields.h"
#include "links/list.h"
#include "server/client.h"
#include "server/response.h"

/* The JSON body, or a form as the same object. */
static json_object *read_fields(const Request *request, Problem *problem)
{
    if (!request->body) {
        problem_set(problem, PROBLEM_INVALID,
                    "the body is empty; send JSON or a form, with url for a new link");
        return NULL;
    }
    if (request_has_json(request))
        return json_parse_syntax(request->body->str, request->body->len, problem);

    g_autoptr(json_object) fields = json_object_new_object();
    for (size_t i = 0; i < request->form.count; i++) {
        const Field *field = &request->form.items[i];
        if (field->file_name ? !problem_invalid(problem, field->name, "must be text, not a file")
                             : !link_fields_add_text(fields, field->name, field->value, problem))
            return NULL;
    }
    return g_steal_pointer(&fields);
}

/* `?domain=` addresses a domain here as on every other route. */
static void add_default_domain(const Request *request, json_object *items)
{
    const char *domain = fields_get(&request->query, "domain");

    for (size_t i = 0; domain && i < json_length(items); i++) {
        json_object *item = json_object_array_get_idx(items, i);
        if (json_object_is_type(item, json_type_object) && !json_object_object_get(item, "domain"))
            json_put_text(item, "domain", domain);
    }
}

static bool read_order(Request *request, LinkOrder *order, bool *is_array, Problem *problem)
{
    json_object *fields = read_fields(request, problem);
    if (!fields)
        return false;

    *is_array = json_object_is_type(fields, json_type_array);
    *order = (LinkOrder){
        .owner = request->user,
        .client_address = client_address(request),
        .items = *is_array ? fields : json_object_new_array_ext(1),
        .idempotency_key = request_param(request, "HTTP_IDEMPOTENCY_KEY"),
    };
    if (!*is_array)
        json_object_array_add(order->items, fields);
    add_default_domain(request, order->items);
    return true;
}

static void answer_order(Request *request, const LinkOrder *order, bool is_array, Problem *problem)
{
    *problem = order->outcomes && !is_array ? order->outcomes[0].problem : order->problem;
    if (problem->kind != PROBLEM_NONE)
        return;

    g_autoptr(json_object) answer = link_order_answer(order);
    if (order->replayed)
        response_header(request, "Idempotent-Replayed", "true");
    if (is_array) {
        json_object *reply = json_object_new_object();
        json_object_object_add(reply, "results", g_steal_pointer(&answer));
        response_json(request, 200, reply);
        return;
    }
    json_object *link = json_object_array_get_idx(answer, 0);
    if (json_get_bool(link, "reused")) {
        response_json(request, 200, json_object_get(link));
    } else {
        response_header(request, "Location", json_get_text(link, "short_url"));
        response_json(request, 201, json_object_get(link));
    }
}

void api_links_create_all(Request *const *requests, Problem *problems, size_t count)
{
    g_autofree LinkOrder *orders = g_new0(LinkOrder, count);
    g_autofree bool *is_array = g_new0(bool, count);
    g_autoptr(GPtrArray) readable = g_ptr_array_new();

    for (size_t i = 0; i < count; i++) {
        if (read_order(requests[i], &orders[i], &is_array[i], &problems[i]))
            g_ptr_array_add(readable, &orders[i]);
    }
    links_create_all((LinkOrder *const *)readable->pdata, readable->len);
    for (size_t i = 0; i < count; i++) {
        if (orders[i].items)
            answer_order(requests[i], &orders[i], is_array[i], &problems[i]);
        link_order_clear(&orders[i]);
    }
}

bool api_links_create(Request *request, Problem *problem)
{
    api_links_create_all(&request, problem, 1);
    return problem->kind == PROBLEM_NONE;
}

static bool read_query(const Request *request, LinkQuery *query, Problem *problem)
{
    const char *limit = request_text(request, "limit");
    int64_t number = 0;

    if (*limit && !g_ascii_string_to_signed(limit, 10, 1, LINK_PAGE_MAX, &number, NULL))
        return problem_invalid(problem, "limit", "must be a whole number from 1 to %d",
                               LINK_PAGE_MAX);
    *query = (LinkQuery){
        .owner_id = request->user.id,
        .search = request_text(request, "q"),
        .tag = request_text(request, "tag"),
        .state = request_text(request, "state"),
        .url = request_text(request, "url"),
        .domain = request_text(request, "domain"),
        .limit = (int)number,
        .cursor = request_text(request, "cursor"),
    };
    return link_sort_parse(request_text(request, "sort"), &query->sort, problem);
}

bool api_links_list(Request *request, Problem *problem)
{
    g_auto(LinkPage) page = {0};
    LinkQuery query;

    return read_query(request, &query, problem) && links_list(&query, &page, problem) &&
           response_json(request, 200, link_page_to_json(&page));
}

bool api_link_get(Request *request, Problem *problem)
{
    g_autoptr(Link) link = link_get(request->user.id, request_link_key(request), problem);
    return link && response_json(request, 200, link_to_json(link));
}

bool api_link_edit(Request *request, Problem *problem)
{
    g_autoptr(json_object) fields = read_fields(request, problem);
    g_autoptr(Link) link =
        fields ? link_edit(request->user.id, request_link_key(request), fields, problem) : NULL;
    return link && response_json(request, 200, link_to_json(link));
}

bool api_link_delete(Request *request, Problem *problem)
{
    return link_delete(request->user.id, request_link_key(request), problem) &&
           response_empty(request, 204);
}

bool api_link_restore(Request *request, Problem *problem)
{
    return link_restore(request->user.id, request_link_key(request), problem) &&
           api_link_get(request, problem);
}

bool api_link_reset_stats(Request *request, Problem *problem)
{
    return link_reset_stats(request->user.id, request_link_key(request), problem) &&
           response_empty(request, 204);
}
