/* The country of an address, from the operator's MMDB file. */
#include "clicks/country.h"

#include "support/settings.h"

#include <maxminddb.h>

static MMDB_s database;
static bool is_open;

bool countries_load(Problem *problem)
{
    const char *path = settings->clicks.country_database;
    if (is_open || !*path)
        return true;
    int status = MMDB_open(path, MMDB_MODE_MMAP, &database);
    if (status != MMDB_SUCCESS)
        return problem_invalid(problem, "clicks.country_database", "cannot use %s: %s", path,
                               MMDB_strerror(status));
    is_open = true;
    return true;
}

static bool read_country(MMDB_entry_s *entry, const char *const *path, char country[3])
{
    MMDB_entry_data_s value;
    if (MMDB_aget_value(entry, &value, path) != MMDB_SUCCESS || !value.has_data ||
        value.type != MMDB_DATA_TYPE_UTF8_STRING || value.data_size != 2 ||
        !g_ascii_isalpha(value.utf8_string[0]) || !g_ascii_isalpha(value.utf8_string[1]))
        return false;
    country[0] = g_ascii_toupper(value.utf8_string[0]);
    country[1] = g_ascii_toupper(value.utf8_string[1]);
    country[2] = '\0';
    return true;
}

void country_of_address(const char *address, char country[3])
{
    /* MaxMind and DB-IP use the first layout; IPinfo and others use the flat ones. */
    static const char *const layouts[][3] = {
        {"country", "iso_code"},
        {"country_code"},
        {"country"},
        {"registered_country", "iso_code"},
    };

    country[0] = '\0';
    if (!is_open || !address || !*address)
        return;
    int address_error = 0;
    int status = MMDB_SUCCESS;
    MMDB_lookup_result_s found = MMDB_lookup_string(&database, address, &address_error, &status);
    if (address_error || status != MMDB_SUCCESS || !found.found_entry)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++)
        if (read_country(&found.entry, layouts[i], country))
            return;
}
