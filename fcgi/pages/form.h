/* Forms. When a post is refused, its fields show what was typed, and the one at fault says why. */
#pragma once

#include "pages/html.h"

typedef struct {
    const char *value; /* NULL ends a list */
    const char *label;
} Choice;

typedef struct {
    const char *name;
    const char *label;
    const char *type;      /* of an <input>, or "textarea"; NULL is "text" */
    const Choice *choices; /* makes it a <select> */
    const char *value;     /* until something is typed; a checkbox is ticked by "on" */
    const char *hint;
    const char *placeholder;
    const char *autocomplete; /* NULL is "off" */
    const char *input_mode;
    const char *accept;
    const char *suggestions; /* the id of a <datalist> */
    const char *field;       /* what a Problem calls it, if not `name` */
    bool is_required;
    bool has_focus;
} Input;

/* Opens a form that posts to `path` with the form token; the caller closes it. */
void form_begin(Page *page, const char *path, const char *css_class);
void form_begin_upload(Page *page, const char *path);
/* A whole form that is only a button. */
void form_button(Page *page, const char *path, const char *css_class, const char *label);
/* A labelled control. */
void form_input(Page *page, Input input);
/* Each text is both a value and its label. The result lives with the request. */
const Choice *form_choices(Request *request, const Choice *first_or_null, GStrv texts);
/* Nothing is written for a NULL value. */
void form_hidden(Page *page, const char *name, const char *value);
/* Shows the page's refusal here if it is about this field. */
void form_error(Page *page, const char *field);
/* Whether the refusal is about one of these NULL-terminated fields. */
bool form_refuses_any(const Page *page, const char *const *fields);

/* What a posted form holds; "" if the field is absent. Unlike request_text(), never the query. */
const char *form_text(const Request *request, const char *name);
bool form_is_ticked(const Request *request, const char *name);
/* Every value of a repeated field, NULL-terminated. The result lives with the request. */
const char **form_values(Request *request, const Fields *fields, const char *name);
/* An uploaded file, or NULL if none was chosen. */
const Field *form_file(const Request *request, const char *name);
/* The account that a field names. */
bool form_account(const Request *request, const char *name, User *user, Problem *problem);
/* The route's placeholder as a row's id; PROBLEM_NOT_FOUND if it cannot be one. */
bool form_id_in_path(const Request *request, int64_t *id, Problem *problem);
