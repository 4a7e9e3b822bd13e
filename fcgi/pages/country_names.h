/* Countries' names, from the table that comes with the time zones. */
#pragma once

/* `code` itself if the table does not have it. */
const char *country_name(const char *code);
