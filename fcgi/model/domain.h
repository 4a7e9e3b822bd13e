/* An extra domain, as admins see it. It owns all that it points to. */
#pragma once

#include "model/user.h"

typedef struct {
    char *host;          /* lower-case ASCII */
    bool is_for_all;     /* every account may use it; otherwise admins and `user_names` may */
    GStrv user_names;    /* never NULL */
    char *home_url;      /* where "/" leads; "" for nowhere */
    char *not_found_url; /* where unknown codes lead; "" for the 404 page */
} Domain;

void domain_free(Domain *domain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Domain, domain_free)
