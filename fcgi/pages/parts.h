/* Small pieces that several pages show. */
#pragma once

#include "model/link.h"
#include "pages/html.h"

/* `kind` is "plain", "good", "warning" or "bad". */
void write_badge(Page *page, const char *kind, const char *label);
/* The link's state unless it is active, and what guards it. */
void write_link_badges(Page *page, const Link *link);
/* Each tag leads to `list_path` filtered by it. */
void write_tags(Page *page, const Link *link, const char *list_path);
void write_empty(Page *page, const char *headline, const char *advice);
/* A term of a <dl>. Nothing is written for NULL or "". */
void write_fact(Page *page, const char *term, const char *value);
/* A large number, within a <dl class="figures">. */
void write_figure(Page *page, const char *term, const char *value);
void write_tab(Page *page, const char *path, const char *label, bool is_current);
/* The way on, and the way back to the start. `path` has the filters but no cursor. */
void write_pager(Page *page, const char *path, const char *next_cursor);
/* Opens a folded section; the caller closes it with end_fold(). */
void begin_fold(Page *page, const char *title, const char *summary, bool is_open);
void end_fold(Page *page);

/* Copy buttons stay hidden without JavaScript. A main one takes the focus. */
void write_copy_button(Page *page, const char *text, bool is_main);
/* A key or a one-time link, on the only page that will ever show it. */
void write_secret(Page *page, const char *headline, const char *secret, const char *advice);
/* Starts a reply that the browser saves, under `name` with any awkward characters replaced. */
GString *start_download(Request *request, const char *content_type, const char *name);
