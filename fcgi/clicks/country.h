/* The country of an address, from the operator's MMDB file. */
#pragma once

#include "support/problem.h"

/* Opens clicks.country_database, if one is set. Call it before any thread looks an address up. */
bool countries_load(Problem *problem);
/* Two capitals, or "" if unknown. From any thread. */
void country_of_address(const char *address, char country[3]);
