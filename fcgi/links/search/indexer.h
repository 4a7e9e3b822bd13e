/* Writes the terms of new and changed links in the background, since writing them with each link
 * would make creates several times slower. Lists read the backlog too, so nothing is ever missing
 * unless more than a thousand of an owner's links are waiting. */
#pragma once

#include "support/problem.h"

/* A chore. It returns when the backlog is empty, but for a burst that is still going on. */
bool links_index_backlog(Problem *problem);
