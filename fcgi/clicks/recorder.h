/* This worker's end of the journal. clicks_record() appends through it. */
#pragma once

void recorder_start(void);
/* Closes its segments, so that a fold can finish with them. */
void recorder_stop(void);
