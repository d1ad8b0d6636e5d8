#include "tests/unit/harness/check/histories.h"

#define CHANNEL "'__keyevent@0__:hexpired'"
#define SUBSCRIBED OP(3, a, "'SUBSCRIBE'," CHANNEL, 5, "['subscribe'," CHANNEL ",1]")
#define LISTENING(flags) CONFIG(a, "['notify-keyspace-events','" flags "']") SUBSCRIBED
#define HASH "'HSET','k','f','1','g','2'"
#define DEADLINE "'HPEXPIREAT','k','1000900','FIELDS','1','f'"
#define REMOVED                                                                                    \
    LINKED OP(1, a, HASH, 10, "2") STREAM(HASH, 50, 11) OP(1, a, DEADLINE, 12, "[1]")              \
        STREAM(DEADLINE, 99, 13) STREAM("'HDEL','k','f'", 130, 901)
#define HEARD(time)                                                                                \
    "{'event':'message','client':3,'node':'a','time':" #time "000,'value':['message'," CHANNEL     \
    ",'k']}\n"

static const enum check_id check = CHECK_MISSED_EVENT;

Test(missed_streamed_event, a_reaped_field_is_heard_of_soon)
{
    assert_check(check, VERDICT_PASS, NULL, LISTENING("Eh") REMOVED HEARD(1401) CLOSED(3, a, 2000));
    assert_check(check, VERDICT_VIOLATION, "reaped a field of key k",
                 LISTENING("Eh") REMOVED HEARD(1402) CLOSED(3, a, 2000));
    assert_check(check, VERDICT_VIOLATION, NULL, LISTENING("Eh") REMOVED CLOSED(3, a, 1402));
}

Test(missed_streamed_event, none_is_owed_if_it_is_off_or_a_client_may_have_removed_the_field)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LISTENING("Ex") REMOVED CLOSED(3, a, 2000));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, LISTENING("Eh") REMOVED CLOSED(3, a, 1401));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 LISTENING("Eh") REMOVED OP(1, a, "'HDEL','k','f'", 899, "1") CLOSED(3, a, 2000));
}

#define ALL "'__keyspace@0__:*'"
#define WATCHING                                                                                   \
    CONFIG(a, "['notify-keyspace-events','KA']")                                                   \
    OP(3, a, "'PSUBSCRIBE'," ALL, 5, "['psubscribe'," ALL ",1]") CLOSED(3, a, 2000) LINKED
#define SENT(command, reply, offset, time)                                                         \
    OP(1, a, command, time, reply) STREAM(command, offset, time)
#define TOLD(event)                                                                                \
    "{'event':'message','client':3,'node':'a','time':901000,'value':['pmessage'," ALL              \
    ",'__keyspace@0__:k','" #event "']}\n"
#define STRING WATCHING SENT("'SET','k','v'", "'OK'", 50, 10)
#define TIMED STRING SENT("'PEXPIREAT','k','9000000'", "1", 99, 900)
#define DELETED STRING SENT("'DEL','k'", "1", 99, 900)

Test(missed_streamed_event, a_deadline_and_a_deletion_are_heard_of_by_their_names)
{
    assert_check(check, VERDICT_PASS, NULL, TIMED TOLD(expire));
    assert_check(check, VERDICT_VIOLATION, "set the deadline of key k", TIMED TOLD(persist));
    assert_check(check, VERDICT_VIOLATION, "set the deadline of key k",
                 WATCHING SENT("'SET','k','v','PXAT','9000000'", "'OK'", 50, 900) TOLD(set));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 WATCHING SENT("'SET','k','v','PXAT','9000000'", "'OK'", 50, 10)
                     OP(1, a, "'SET','k','w','KEEPTTL'", 900, "'OK'")
                         STREAM("'SET','k','w','PXAT','9000000'", 99, 900));
    assert_check(check, VERDICT_PASS, NULL, DELETED TOLD(del));
    assert_check(check, VERDICT_VIOLATION, "removed key k", DELETED);
}

#define SET_FIELD(lifetime)                                                                        \
    WATCHING SENT("'HSETEX','k'," lifetime ",'FIELDS','1','f','1'", "1", 50, 900)

Test(missed_streamed_event, so_is_the_deadline_of_a_field_that_is_set_with_one)
{
    assert_check(check, VERDICT_VIOLATION, "a field's deadline", SET_FIELD("'PXAT','9000000'"));
    assert_check(check, VERDICT_PASS, NULL, SET_FIELD("'PXAT','9000000'") TOLD(hexpire));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, SET_FIELD("'KEEPTTL'"));
}

#define DEADLINE_AFTER(command)                                                                    \
    WATCHING SENT("'HSET','k','f','1'", "1", 50, 10) STREAM("'MULTI'", 60, 900)                    \
        STREAM(command, 70, 900) STREAM(DEADLINE, 80, 900) STREAM("'EXEC'", 90, 900)

Test(missed_streamed_event, but_not_one_that_comes_with_a_restored_hash)
{
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, DEADLINE_AFTER("'RESTORE','k','0','x'"));
    assert_check(check, VERDICT_VIOLATION, "a field's deadline",
                 DEADLINE_AFTER("'RESTORE','other','0','x'"));
}

#define ONE_FIELD_OF(hash, count)                                                                  \
    WATCHING SENT(hash, #count, 50, 10) SENT("'HDEL','k','f'", "1", 99, 900)

Test(missed_streamed_event, a_hash_that_loses_its_last_field_is_deleted)
{
    assert_check(check, VERDICT_VIOLATION, "the last field", ONE_FIELD_OF("'HSET','k','f','1'", 1));
    assert_check(check, VERDICT_PASS, NULL, ONE_FIELD_OF("'HSET','k','f','1'", 1) TOLD(del));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ONE_FIELD_OF(HASH, 2));
}

Test(missed_streamed_event, valkey_has_the_event_of_a_reaped_field_in_another_class)
{
#define ON_VALKEY(flags)                                                                           \
    "{'event':'node','node':'a','server':'Valkey "                                                 \
    "9.1.0','config':[['notify-keyspace-events','" flags "']]}\n" SUBSCRIBED
    assert_check(check, VERDICT_NOT_EXERCISED, NULL, ON_VALKEY("Eh") REMOVED CLOSED(3, a, 2000));
    assert_check(check, VERDICT_VIOLATION, NULL, ON_VALKEY("Ex") REMOVED CLOSED(3, a, 2000));
}

#define DELETED_ON_REPLICA                                                                         \
    CONFIG(b, "['notify-keyspace-events','KA']")                                                   \
    LINKED OP(3, b, "'PSUBSCRIBE'," ALL, 5, "['psubscribe'," ALL ",1]") CLOSED(3, b, 2000)         \
        SENT("'SET','k','v'", "'OK'", 50, 10) SENT("'DEL','k'", "1", 99, 900)

Test(missed_streamed_event, a_replica_tells_of_what_it_applies)
{
    assert_check(check, VERDICT_VIOLATION, "b removed key k", DELETED_ON_REPLICA);
    assert_check(check, VERDICT_PASS, NULL,
                 DELETED_ON_REPLICA "{'event':'message','client':3,'node':'b','time':901000,"
                                    "'value':['pmessage'," ALL ",'__keyspace@0__:k','del']}\n");
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 DELETED_ON_REPLICA OP(2, b, "'CLIENT','PAUSE','900','WRITE'", 800, "'OK'"));
}

#define PROMOTED_WITH(own)                                                                         \
    "{'event':'node','node':'a','config':[['notify-keyspace-events','KA'],['replica-read-only','"  \
    "no']]}\n" EVENT(start, c, 1, "") EVENT(start, a, 1, ",'peer':'c'") EVENT(                     \
        start, b, 2,                                                                               \
        ",'peer':'a'") "{'event':'sync','primary':'c','replica':'a','full':true,'id':" ID          \
                       ",'offset':0,'start':2000}\n" ACK(                                          \
                           3,                                                                      \
                           0) "{'event':'sync','primary':'a','replica':'b','full':true,'id':" ID   \
                              ",'offset':0,'start':3000}\n" ACK(4, 0)                              \
                                  OP(3, a, "'PSUBSCRIBE'," ALL, 5, "['psubscribe'," ALL ",1]")     \
                                      CLOSED(3, a, 2000) own                                       \
                                      EVENT(promote, a, 8, "")                                     \
                                          SENT("'HSET','k','f','1'", "1", 50, 10)                  \
                                              SENT("'HDEL','k','f'", "1", 99, 900)

Test(missed_streamed_event, a_hash_may_have_fields_that_were_written_before_a_promotion)
{
    assert_check(check, VERDICT_VIOLATION, "the last field", PROMOTED_WITH(""));
    assert_check(check, VERDICT_NOT_EXERCISED, NULL,
                 PROMOTED_WITH(OP(1, a, "'HSET','k','g','1'", 6, "1")));
}
