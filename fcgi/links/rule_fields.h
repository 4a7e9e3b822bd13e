/* The checks on a link's routing rules. */
#pragma once

#include "model/link_controls.h"

/* Replaces the rules with those of a JSON array. */
bool link_rules_read(json_object *rules, bool is_import, LinkControls *controls, Problem *problem);
