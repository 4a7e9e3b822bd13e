/* History and breakdowns: one packed row a UTC day for each link, and for each of the scopes in
 * owner_totals.h. */
#pragma once

#include "store/click_links.h"

/* Inside a transaction. Adds the `days` of `clicks`, which are in key order, to their links, and to
 * the scopes of those that are not deleted. */
bool click_history_add(LinkClicks *const *clicks, size_t count, Problem *problem);

/* Called inside every link change, with the `links` row locked. Moves the link's history between
 * scopes when its owner, tags or deleted state changed, and erases it when the generation rose or
 * `after` is NULL. Any other change costs no statement. */
bool click_history_follow(const Link *before, const Link *after, Problem *problem);
