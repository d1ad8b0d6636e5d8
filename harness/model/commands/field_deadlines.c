/* Commands on the deadlines of hash fields. */
#include "harness/model/commands/groups.h"
#include "harness/model/field.h"

enum {
    NO_FIELD = -2,
    NOT_TIMED = -1,
    REFUSED = 0,
    CHANGED = 1,
    DELETED = 2,
};

/* One field of a command, and what the command does to each. */
struct field_job {
    struct key *key;
    const struct element *field;
    const struct resp_value *shown;
    struct expiry expiry;
    unsigned conditions;
};

typedef struct answer field_action(struct execution *run, const struct field_job *job);

static struct args take_fields(struct execution *run, size_t group)
{
    if (!take_word(run, "fields")) {
        stop_not_understood(run);
    }
    struct args fields = take_counted(run, group);
    take_end(run);
    return fields;
}

/* Only the reply tells whether this server takes so late a deadline. */
static void allow_for_refusal(struct execution *run, const struct expiry *expiry)
{
    const struct model_request *request = run->attempt->request;
    bool is_in_doubt = expiry->kind == EXPIRY_AT && (run->shown == NULL || request->is_strict) &&
                       !request->is_replicated && expiry->deadline.ms.high >= LATEST_FIELD_DEADLINE;
    if (choose_whether(run, is_in_doubt, true)) {
        (request->is_strict ? stop_with_error : stop_rejected)(run, ERROR_BAD_TIME);
    }
}

static struct answer for_each_field(struct execution *run, struct field_job *job, field_action *act,
                                    struct answer if_absent)
{
    allow_for_refusal(run, &job->expiry);
    struct args names = take_fields(run, 1);
    struct answer list = answer_list(run->scratch, names.count, 0);
    job->key = key_known(run, run->call->args[1]);
    for (size_t i = 0; i < names.count; i++) {
        job->field = field_find(run, job->key, names.items[i]);
        job->shown = shown_item(run->shown, i);
        answer_add(&list, job->field != NULL ? act(run, job) : if_absent);
        /* Going on would try every fate of the other fields in vain. */
        if (job->shown != NULL && !shown_agrees(run, list.items[i], job->shown)) {
            break;
        }
    }
    return list;
}

static struct model_deadline deadline_of(const struct field_job *job)
{
    return fields_deadline(key_value(job->key)->elements, job->field->name);
}

static void narrow_deadline(struct execution *run, const struct field_job *job,
                            struct model_deadline deadline)
{
    struct model_deadline old = deadline_of(job);
    if (!deadline_equal(&old, &deadline)) {
        struct model_elements hash = key_elements(job->key);
        fields_set_deadline(run->kept, &hash, job->field->name, deadline);
        key_narrow_to(run, job->key, &hash);
    }
}

/* Returns whether that deleted it. */
static bool expire(struct execution *run, struct key *key, struct slice name, struct slice value,
                   const struct expiry *expiry)
{
    bool is_past = choose_whether(run, expiry->may_be_past, !expiry->is_past);
    if (is_past) {
        field_delete(run, key, name);
    } else {
        field_store(run, key, name, value, expiry->kind == EXPIRY_KEEP ? NULL : &expiry->deadline);
    }
    return is_past;
}

static struct answer expire_field(struct execution *run, const struct field_job *job)
{
    struct model_deadline old = deadline_of(job);
    bool is_allowed = deadline_allows(run, job->conditions, &old, &job->expiry);
    narrow_deadline(run, job, old);
    if (!is_allowed) {
        return answer_integer(REFUSED);
    }
    bool is_gone = expire(run, job->key, job->field->name, job->field->value, &job->expiry);
    return answer_integer(is_gone ? DELETED : CHANGED);
}

static struct answer run_hexpire(struct execution *run)
{
    take_arg(run);
    struct field_job job = {.expiry = take_expiry(run, run->variant, 0)};
    size_t first = run->next;
    job.conditions = take_expiry_conditions(run);
    allow_error(run, run->next > first + 1);
    return for_each_field(run, &job, expire_field, answer_integer(NO_FIELD));
}

static struct answer show_ttl(struct execution *run, const struct field_job *job)
{
    struct model_deadline deadline = deadline_of(job);
    unsigned form = run->variant | (run->attempt->request->is_strict ? TO_NEXT : 0);
    struct answer answer = deadline_show(run, &deadline, form, job->shown);
    narrow_deadline(run, job, deadline);
    return answer;
}

static struct answer run_httl(struct execution *run)
{
    take_arg(run);
    return for_each_field(run, &(struct field_job){0}, show_ttl, answer_integer(NO_FIELD));
}

static struct answer persist_field(struct execution *run, const struct field_job *job)
{
    struct model_deadline old = deadline_of(job);
    bool had_one = deadline_exists(run, &old);
    narrow_deadline(run, job, old);
    if (had_one) {
        field_store(run, job->key, job->field->name, job->field->value, &DEADLINE_NONE);
    }
    return answer_integer(had_one ? CHANGED : NOT_TIMED);
}

static struct answer run_hpersist(struct execution *run)
{
    take_arg(run);
    return for_each_field(run, &(struct field_job){0}, persist_field, answer_integer(NO_FIELD));
}

static struct answer show_and_expire(struct execution *run, const struct field_job *job)
{
    if (job->expiry.kind == EXPIRY_AT ||
        (job->expiry.kind == EXPIRY_PERSIST && deadline_of(job).ms.low != NO_DEADLINE)) {
        expire(run, job->key, job->field->name, job->field->value, &job->expiry);
    }
    return answer_bulk(job->field->value);
}

static struct answer run_hgetex(struct execution *run)
{
    struct field_job job = {.expiry = EXPIRY_NOT_STATED};
    take_arg(run);
    take_expiry_option(run, &job.expiry, 0);
    allow_error(run, job.expiry.kind == EXPIRY_KEEP);
    return for_each_field(run, &job, show_and_expire, answer_nil());
}

static struct answer show_and_delete(struct execution *run, const struct field_job *job)
{
    field_delete(run, job->key, job->field->name);
    return answer_bulk(job->field->value);
}

static struct answer run_hgetdel(struct execution *run)
{
    take_arg(run);
    return for_each_field(run, &(struct field_job){0}, show_and_delete, answer_nil());
}

enum {
    IF_NO_KEY = 1 << 0,
    IF_KEY = 1 << 1,
    IF_NO_FIELDS = 1 << 2,
    IF_ALL_FIELDS = 1 << 3,
};

static struct answer run_hsetex(struct execution *run)
{
    struct slice name = take_arg(run);
    struct expiry expiry = EXPIRY_NOT_STATED;
    unsigned conditions = 0;
    do {
        for (unsigned condition; (condition = take_flag(run, "nx xx fnx fxx")) != 0;) {
            allow_error(run, conditions != 0);
            conditions |= condition;
        }
    } while (take_expiry_option(run, &expiry, 0));
    allow_error(run, expiry.kind == EXPIRY_PERSIST);
    allow_for_refusal(run, &expiry);
    struct args pairs = take_fields(run, 2);
    struct key *key = key_known(run, name);
    if (conditions & (key_exists(key) ? IF_NO_KEY : IF_KEY)) {
        return answer_integer(0);
    }
    for (size_t i = 0; i < pairs.count; i += 2) {
        bool exists = field_find(run, key, pairs.items[i]) != NULL;
        if (conditions & (exists ? IF_NO_FIELDS : IF_ALL_FIELDS)) {
            return answer_integer(0);
        }
    }
    for (size_t i = 0; i < pairs.count; i += 2) {
        expire(run, key, pairs.items[i], pairs.items[i + 1], &expiry);
    }
    return answer_integer(1);
}

#define FIELDS "FIELDS numfields field [field ...]"
#define IF_FIELDS "[NX|XX|GT|LT] " FIELDS
#define SETS (MODEL_WRITES | MODEL_TIMED)

static const struct model_command rows[] = {
    {"hexpire", "key seconds " IF_FIELDS, MODEL_HASH, SETS, run_hexpire, IN_SECONDS},
    {"hpexpire", "key milliseconds " IF_FIELDS, MODEL_HASH, SETS, run_hexpire, IN_MS},
    {"hexpireat", "key unix-seconds " IF_FIELDS, MODEL_HASH, SETS, run_hexpire,
     IN_SECONDS | SINCE_EPOCH},
    {"hpexpireat", "key unix-ms " IF_FIELDS, MODEL_HASH, SETS, run_hexpire, SINCE_EPOCH},
    {"httl", "key " FIELDS, MODEL_HASH, MODEL_TIMED, run_httl, IN_SECONDS},
    {"hpttl", "key " FIELDS, MODEL_HASH, MODEL_TIMED, run_httl, IN_MS},
    {"hexpiretime", "key " FIELDS, MODEL_HASH, MODEL_TIMED, run_httl, IN_SECONDS | SINCE_EPOCH},
    {"hpexpiretime", "key " FIELDS, MODEL_HASH, MODEL_TIMED, run_httl, SINCE_EPOCH},
    {"hpersist", "key " FIELDS, MODEL_HASH, SETS, run_hpersist, 0},
    {"hgetex", "key [" EXPIRY_SYNTAX "|PERSIST] " FIELDS, MODEL_HASH, SETS, run_hgetex, 0},
    {"hgetdel", "key " FIELDS, MODEL_HASH, MODEL_WRITES, run_hgetdel, 0},
    {"hsetex",
     "key [FNX|FXX] [" EXPIRY_SYNTAX "|KEEPTTL] FIELDS numfields field value [field value ...]",
     MODEL_HASH, SETS, run_hsetex, 0},
};

MODEL_GROUP(model_field_deadlines, rows);
