/* What the incremental parsers have in common. */
#pragma once

enum parse_status {
    PARSE_DONE,
    PARSE_INCOMPLETE, /* call again with the same bytes and more after them */
    PARSE_INVALID,
};
