/* What Windows programs put before UTF-8, and what Excel needs there to read it. */
#pragma once

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
