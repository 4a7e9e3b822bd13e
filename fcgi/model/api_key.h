/* What is known of an API key once it has been shown. It is a plain value. */
#pragma once

#include "model/user.h"

enum {
    KEY_NAME_MAX_CHARACTERS = 100,
    KEY_START_LENGTH = 8,
};

typedef struct {
    int64_t id;
    char name[4 * KEY_NAME_MAX_CHARACTERS + 1];
    char start[KEY_START_LENGTH + 1]; /* its first characters, to tell it from the others */
    bool can_write;
    Timestamp created_at;
    Timestamp last_used_at; /* to the minute; 0 for never */
} ApiKey;
