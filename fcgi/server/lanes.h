/* The threads that run whatever may wait: a queue for each Lane. Only the event loop calls these.
 */
#pragma once

#include "server/exchange.h"
#include "server/route.h"

void lanes_start(void);
/* Submits a request that has just been routed to the lane that fits it. */
void lanes_assign(Exchange *exchange);
/* Answers 503 at once if the lane is full. */
void lanes_submit(Exchange *exchange, Lane lane);
/* That answer. */
void lanes_refuse(Exchange *exchange);
void lanes_stop(void);
