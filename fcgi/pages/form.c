/* Forms and their controls. */
#include "pages/form.h"

#include "accounts/users.h"
#include "pages/paths.h"
#include "server/access.h"

#include <string.h>

static void open_form(Page *page, const char *path, const char *css_class, const char *encoding)
{
    html(page, "<form method=\"post\" action=\"%s\"", href(page->request, path));
    html_attribute(page, "class", css_class);
    html_attribute(page, "enctype", encoding);
    html(page, ">");
    form_hidden(page, FORM_TOKEN_FIELD, access_form_token(page->request));
}

void form_begin(Page *page, const char *path, const char *css_class)
{
    open_form(page, path, css_class, NULL);
}

void form_begin_upload(Page *page, const char *path)
{
    open_form(page, path, "stack", "multipart/form-data");
}

void form_button(Page *page, const char *path, const char *css_class, const char *label)
{
    form_begin(page, path, "inline");
    html(page, "<button");
    html_attribute(page, "class", css_class);
    html(page, ">%s</button></form>", label);
}

const Choice *form_choices(Request *request, const Choice *first_or_null, GStrv texts)
{
    Choice *choices = request_keep(request, g_new0(Choice, g_strv_length(texts) + 2));
    Choice *next = choices;
    if (first_or_null)
        *next++ = *first_or_null;
    for (; *texts; texts++, next++)
        next->value = next->label = request_keep(request, g_strdup(*texts));
    return choices;
}

void form_hidden(Page *page, const char *name, const char *value)
{
    if (value)
        html(page, "<input type=\"hidden\" name=\"%s\" value=\"%s\">", name, value);
}

static bool refuses(const Page *page, const char *field)
{
    if (!page->refusal || !g_str_has_prefix(page->refusal->field, field))
        return false;
    /* "rules[2].url" is about the field "rules". */
    char next = page->refusal->field[strlen(field)];
    return next == '\0' || next == '[' || next == '.';
}

bool form_refuses_any(const Page *page, const char *const *fields)
{
    for (; *fields; fields++)
        if (refuses(page, *fields))
            return true;
    return false;
}

void form_error(Page *page, const char *field)
{
    if (page->is_refusal_shown || !refuses(page, field))
        return;
    html(page, "<p class=\"error\" id=\"error\" role=\"alert\">%s</p>",
         text_sentence(page->request, problem_cause(page->refusal)));
    page->is_refusal_shown = true;
}

static bool has_type(const Input *input, const char *type)
{
    return g_strcmp0(input->type, type) == 0;
}

static const char *shown_value(const Page *page, const Input *input)
{
    if (has_type(input, "password"))
        return "";
    const char *typed = fields_get(&page->request->form, input->name);
    if (typed)
        return typed;
    /* Browsers leave an unticked box out of the post. */
    bool was_unticked = page->request->method == HTTP_POST && has_type(input, "checkbox");
    return input->value && !was_unticked ? input->value : "";
}

static void write_attributes(Page *page, const Input *input)
{
    bool is_at_fault = refuses(page, input->field);
    html(page, " id=\"field-%s\" name=\"%s\"", input->name, input->name);
    html_attribute(page, "placeholder", input->placeholder);
    html_flag(page, "required", input->is_required);
    html_flag(page, "autofocus",
              page->refusal && *page->refusal->field ? is_at_fault : input->has_focus);
    if (is_at_fault)
        html(page, " aria-invalid=\"true\" aria-describedby=\"error\"");
    else if (input->hint)
        html(page, " aria-describedby=\"hint-%s\"", input->name);
}

static void write_select(Page *page, const Input *input, const char *value)
{
    bool is_listed = false;
    html(page, "<select");
    write_attributes(page, input);
    html(page, ">");
    for (const Choice *choice = input->choices; choice->value; choice++) {
        bool is_selected = strcmp(choice->value, value) == 0;
        is_listed |= is_selected;
        html(page, "<option value=\"%s\"%s>%s</option>", choice->value,
             is_selected ? " selected" : "", choice->label);
    }
    /* Otherwise saving the form would replace it with the first choice. */
    if (!is_listed && *value)
        html(page, "<option value=\"%s\" selected>%s</option>", value, value);
    html(page, "</select>");
}

static void write_control(Page *page, const Input *input)
{
    const char *value = shown_value(page, input);
    if (input->choices) {
        write_select(page, input, value);
        return;
    }
    if (has_type(input, "textarea")) {
        html(page, "<textarea rows=\"4\"");
        write_attributes(page, input);
        html(page, ">\n%s</textarea>", value);
        return;
    }
    html(page, "<input type=\"%s\"", input->type ? input->type : "text");
    write_attributes(page, input);
    if (has_type(input, "checkbox"))
        html_flag(page, "checked", *value);
    else if (has_type(input, "file"))
        html_attribute(page, "accept", input->accept);
    else
        html(page, " value=\"%s\" autocomplete=\"%s\" autocapitalize=\"none\"", value,
             input->autocomplete ? input->autocomplete : "off");
    html_attribute(page, "inputmode", input->input_mode);
    html_attribute(page, "list", input->suggestions);
    html(page, ">");
}

void form_input(Page *page, Input input)
{
    if (!input.field)
        input.field = input.name;
    html(page, "<div class=\"%s\"><label for=\"field-%s\">%s</label>",
         has_type(&input, "checkbox") ? "field tick" : "field", input.name, input.label);
    write_control(page, &input);
    form_error(page, input.field);
    if (input.hint)
        html(page, "<p class=\"hint\" id=\"hint-%s\">%s</p>", input.name, input.hint);
    html(page, "</div>");
}

const char *form_text(const Request *request, const char *name)
{
    const char *text = fields_get(&request->form, name);
    return text ? text : "";
}

bool form_is_ticked(const Request *request, const char *name)
{
    return *form_text(request, name) != '\0';
}

const char **form_values(Request *request, const Fields *fields, const char *name)
{
    const char **values = request_keep(request, g_new0(const char *, fields->count + 1));
    const char **next = values;
    for (size_t i = 0; i < fields->count; i++)
        if (!fields->items[i].file_name && strcmp(fields->items[i].name, name) == 0)
            *next++ = fields->items[i].value;
    return values;
}

const Field *form_file(const Request *request, const char *name)
{
    const Field *field = fields_find(&request->form, name);
    return field && field->file_name && *field->file_name ? field : NULL;
}

bool form_account(const Request *request, const char *name, User *user, Problem *problem)
{
    g_autofree char *typed = g_strstrip(g_strdup(request_text(request, name)));
    if (!*typed)
        return problem_invalid(problem, name, "type an account's name");
    if (user_find_by_name(typed, user, problem))
        return true;
    if (problem->kind == PROBLEM_NOT_FOUND)
        problem_invalid(problem, name, "no account has this name");
    return false;
}

bool form_id_in_path(const Request *request, int64_t *id, Problem *problem)
{
    if (!g_ascii_string_to_signed(request->argument, 10, 1, G_MAXINT64, id, NULL))
        return problem_set(problem, PROBLEM_NOT_FOUND, "there is nothing at this address");
    return true;
}
