/* "My links", and the admins' list of everybody's. */
#pragma once

#include "server/request.h"

typedef struct {
    const char *path;
    bool is_of_all_owners;
} LinkList;

extern const LinkList own_links;
extern const LinkList all_links;

/* `refusal` is why an action on the ticked links was not taken, or NULL. */
bool link_list_show(Request *request, const LinkList *list, const Problem *refusal,
                    Problem *problem);
/* The list with the request's filters and cursor. */
const char *link_list_current_path(Request *request, const LinkList *list);
/* The name to show for a link's owner, who may be anonymous or gone. */
const char *link_owner_name(Request *request, UserId owner_id, Problem *problem);
