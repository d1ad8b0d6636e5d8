/* Small histories, written out in tests. */
#pragma once

#include <criterion/criterion.h>

#include "harness/check/check.h"

/* The histories are written with ' for ", and their times are in milliseconds. */
#define OP(client, node, command, start, reply)                                                    \
    "{'client':" #client ",'node':'" #node "','command':[" command "],'start':" #start "000,"      \
    "'end':" #start "100,'reply':" reply "}\n"
#define LOST(client, node, command, start)                                                         \
    "{'client':" #client ",'node':'" #node "','command':[" command "],'start':" #start "000}\n"
#define EVENT(kind, node, start, rest)                                                             \
    "{'event':'" #kind "','node':'" #node "','start':" #start "000,'end':" #start "100" rest "}\n"

#define SET(node, start, value) OP(1, node, "'SET','k','" #value "'", start, "'OK'")
#define SET_PX(start, ttl) OP(1, a, "'SET','k','v','PX','" #ttl "'", start, "'OK'")
#define GET(node, start, reply) OP(2, node, "'GET','k'", start, reply)
#define LOCK(client, node, start)                                                                  \
    OP(client, node, "'SET','k','t" #client "','NX','PX','4000'", start, "'OK'")

#define ID "'aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa'"
#define PAIR EVENT(start, a, 1, "") EVENT(start, b, 2, ",'peer':'a'")
#define LINKED                                                                                     \
    PAIR "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID                        \
         ",'offset':0,'start':3000}\n" ACK(4, 0)
#define ACK(time, offset) "{'event':'ack','time':" #time "000,'offset':" #offset "}\n"
#define STREAM(command, offset, time)                                                              \
    "{'event':'stream','command':[" command "],'offset':" #offset ",'seen':" #time "000,"          \
    "'delivered':" #time "000}\n"

#define CONFIG(node, pairs) "{'event':'node','node':'" #node "','config':[" pairs "]}\n"
#define INFO(node, time, offset, rest)                                                             \
    "{'event':'sample','node':'" #node "','start':" #time "000,'end':" #time "100,'id':" ID        \
    ",'is_replica':false,'offset':" #offset "," rest "}\n"
#define CLOSED(client, node, time)                                                                 \
    "{'event':'disconnect','client':" #client ",'node':'" #node "','start':" #time                 \
    "000,'end':" #time "000}\n"

/* Free the judgement before the next call. `options` may be NULL. */
struct judgement judge_lines(const char *lines, const struct check_options *options);
/* `phrase` must be in the first finding. Short of a violation, no other check may find one. */
void assert_check(enum check_id check, enum verdict verdict, const char *phrase, const char *lines);
