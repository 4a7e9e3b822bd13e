#include "model/domain.h"

void domain_free(Domain *domain)
{
    if (!domain)
        return;
    g_free(domain->host);
    g_strfreev(domain->user_names);
    g_free(domain->home_url);
    g_free(domain->not_found_url);
    g_free(domain);
}
