/* Lanes that share a time axis: the frame around them, and the lanes of a node. */
#pragma once

#include "harness/report/axis.h"
#include "harness/report/story.h"

struct lanes {
    struct buffer *out;
    const struct story *story;
    struct axis axis;
};

void lanes_open(const struct lanes *lanes);
void lanes_close(const struct lanes *lanes);

/* A row: its name, then whatever is appended until lane_close. */
void lane_open(const struct lanes *lanes, const char *class, const char *name);
void lane_close(const struct lanes *lanes);

/* Appends the x and width attributes of something that lasts from `start` to `end`, widened if
 * it would be too thin to see. */
void lane_place(const struct lanes *lanes, int64_t start, int64_t end);

/* The node's faults and roles, and under them what is wrong with its clock, links and disk. With
 * NO_NODE, the faults that belong to no one node, if there are any. */
void lanes_draw_node(const struct lanes *lanes, int node);

/* A fault's number as the lanes show it, and then the fault in words. */
void lanes_mention_fault(struct buffer *out, const struct story *story, size_t event);
