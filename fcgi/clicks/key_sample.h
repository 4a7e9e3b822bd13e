/* An even sample of the distinct keys in a round, for cutting it into passes of like size. */
#pragma once

#include <glib.h>

typedef struct KeySample KeySample;
KeySample *key_sample_new(void);
void key_sample_offer(KeySample *sample, const char *key);
/* A key with about `count` distinct keys between `after` and itself, which the sample owns, or NULL
 * if there are not that many. Nothing may be offered afterwards. */
const char *key_sample_ahead(KeySample *sample, const char *after, size_t count);
void key_sample_free(KeySample *sample);
