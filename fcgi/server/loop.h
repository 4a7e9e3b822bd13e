/* A worker's event loop. */
#pragma once

#include "support/problem.h"

/* Call it before any thread starts: a stop signal must reach the loop and interrupt no read. */
void loop_hold_signals(void);
/* Serves the listening socket until a stop signal, and then finishes the requests it has. */
bool loop_run(int listener, Problem *problem);
