/* A reset ends the run and starts another on emptied folders, so that no setting, script, user or
 * file can leak from one test to the next. */
#include "harness/control/control.h"

#include <sys/socket.h>

#include "base/list.h"
#include "harness/cli/cli.h"
#include "harness/cluster/process/environment.h"
#include "harness/control/directory.h"
#include "harness/control/order.h"
#include "harness/report/json.h"
#include "harness/scenario/format.h"
#include "host/files.h"
#include "host/system_host.h"

struct control {
    struct control_request request;
    struct run *run; /* NULL while orders wait */
    char *path;
    int descriptor;
    struct socket *listener; /* which owns `descriptor` */
    struct list senders;
    bool is_resetting;
    bool is_going_down;
};

enum sender_state {
    SENDER_WRITING,
    SENDER_WAITING, /* for a run */
    SENDER_SERVED,
    SENDER_READING,
};

struct sender {
    struct control *control;
    struct list_link link;
    struct socket *socket;
    enum sender_state state;
    struct buffer bytes; /* of the order, and then of the answer */
    struct order order;
    struct verdict_request verdict;
};

static void dismiss(struct sender *sender)
{
    list_remove(&sender->control->senders, &sender->link);
    socket_close(sender->socket);
    buffer_free(&sender->bytes);
    order_free(&sender->order);
    free(sender);
}

static void send_answer(struct sender *sender)
{
    struct error ignored;
    socket_watch(sender->socket, SOCKET_WRITABLE);
    if (!socket_send(sender->socket, &sender->bytes, &ignored) || sender->bytes.length == 0) {
        dismiss(sender);
    }
}

static void set_answer(struct sender *sender, int status, const char *text)
{
    sender->state = SENDER_READING;
    buffer_clear(&sender->bytes);
    buffer_printf(&sender->bytes, "%d%s", status, text);
}

static void answer(void *context, int status, const char *text)
{
    set_answer(context, status, text);
    send_answer(context);
}

static void on_done(void *context, bool succeeded, const char *text)
{
    answer(context, succeeded ? EXIT_AS_EXPECTED : EXIT_FAILED, text);
}

static bool read_step(struct scenario *scenario, struct slice yaml, struct step *step,
                      struct error *error)
{
    /* With no path, errors name no line. */
    struct scenario scratch = {.topology = scenario->topology,
                               .nodes = scenario->nodes,
                               .sentinels = scenario->sentinels,
                               .owned = scenario->owned};
    struct reader reader = {&scratch, error};
    struct item root;
    bool ok = document_parse(&root, "the order", yaml, error) && step_read(&reader, &root) &&
              (scratch.steps.count == 1 || error_set(error, "an order is one step"));
    if (ok) {
        *step = scratch.steps.items[0];
        step->line = 0;
    }
    scenario->owned = scratch.owned;
    ARRAY_FREE(&scratch.steps);
    item_free(&root);
    return ok;
}

static void take_step(struct sender *sender)
{
    struct control *control = sender->control;
    const char *yaml = sender->order.text != NULL ? sender->order.text : "";
    struct step step;
    struct error error;
    if (read_step(control->request.scenario, slice_of(yaml), &step, &error)) {
        run_inject(control->run, &step, on_done, sender);
    } else {
        answer(sender, EXIT_BAD_INPUT, error.message);
    }
}

static void tell_status(struct sender *sender)
{
    run_report_status(sender->control->run, sender->order.as_json, on_done, sender);
}

static void tell_variables(struct sender *sender)
{
    environment variables = environment_of(run_stage(sender->control->run), sender->control->path);
    struct buffer text = {0};
    json_t *object = json_object();
    ARRAY_EACH(variable, &variables) {
        char *value = strchr(*variable, '=');
        *value++ = '\0';
        json_object_set_new(object, *variable, json_string(value));
        buffer_printf(&text, "export %s=", *variable);
        append_shell_word(&text, value);
        buffer_append_byte(&text, '\n');
    }
    if (sender->order.as_json) {
        buffer_clear(&text);
        json_append_document(&text, json_incref(object));
    }
    answer(sender, EXIT_AS_EXPECTED, buffer_text(&text));
    json_decref(object);
    buffer_free(&text);
    environment_free(&variables);
}

static void on_evidence(void *context, bool succeeded, const char *text)
{
    (void)succeeded;
    (void)text;
    struct sender *sender = context;
    const struct control_request *request = &sender->control->request;
    sender->verdict = (struct verdict_request){.rules = request->scenario->rules,
                                               .folder = sender->order.text,
                                               .as_json = sender->order.as_json,
                                               .server = request->server};
    rules_add(&sender->verdict.rules, &sender->order.rules);
    judge_give_verdict(request->judge, &sender->verdict, answer, sender);
}

static void give_verdict(struct sender *sender)
{
    run_gather_evidence(sender->control->run, on_evidence, sender);
}

static void on_retired(void *context, int status, const char *text)
{
    (void)status;
    (void)text;
    struct control *control = context;
    if (!control->is_going_down && !run_is_over(control->run)) {
        control->is_resetting = true;
        run_interrupt(control->run);
    }
}

static void reset(struct sender *sender)
{
    struct control *control = sender->control;
    if (control->request.may_reset) {
        judge_retire(control->request.judge, on_retired, control);
    } else {
        answer(sender, EXIT_BAD_INPUT,
               "only a cluster of 'lapse up' can be reset; this one belongs to a scenario");
    }
}

static void go_down(struct sender *sender)
{
    struct control *control = sender->control;
    control->is_going_down = true;
    rules_add(&control->request.scenario->rules, &sender->order.rules);
    (control->request.may_reset ? run_finish : run_interrupt)(control->run);
}

static void carry_out(struct sender *sender)
{
    static void (*const actions[])(struct sender *) = {
        [ORDER_STEP] = take_step,       [ORDER_STATUS] = tell_status, [ORDER_ENV] = tell_variables,
        [ORDER_VERDICT] = give_verdict, [ORDER_RESET] = reset,        [ORDER_DOWN] = go_down,
    };
    const struct control *control = sender->control;
    bool must_wait = control->run == NULL || control->is_resetting;
    sender->state = must_wait ? SENDER_WAITING : SENDER_SERVED;
    if (!must_wait) {
        actions[sender->order.kind](sender);
    }
}

static void on_ready(void *context, unsigned events)
{
    (void)events;
    struct sender *sender = context;
    if (sender->state == SENDER_READING) {
        send_answer(sender);
        return;
    }
    struct error error;
    enum io_status status = socket_receive(sender->socket, &sender->bytes, ORDER_MAX_BYTES, &error);
    if (status == IO_FAILED || sender->bytes.length > ORDER_MAX_BYTES) {
        answer(sender, EXIT_BAD_INPUT, "the order is too long");
    } else if (status == IO_CLOSED &&
               !order_read(&sender->order, buffer_slice(&sender->bytes), &error)) {
        answer(sender, EXIT_BAD_INPUT, error.message);
    } else if (status == IO_CLOSED) {
        socket_watch(sender->socket, 0);
        carry_out(sender);
    }
}

static void on_sender(void *context, unsigned events)
{
    (void)events;
    struct control *control = context;
    int descriptor = accept4(control->descriptor, NULL, NULL, SOCK_CLOEXEC);
    if (descriptor >= 0) {
        struct sender *sender = NEW(struct sender);
        sender->control = control;
        sender->socket = system_host_adopt(control->request.host, descriptor);
        sender->socket->on_ready = on_ready;
        sender->socket->context = sender;
        socket_watch(sender->socket, SOCKET_READABLE);
        list_append(&control->senders, &sender->link);
    }
}

struct control *control_new(const struct control_request *request, struct error *error)
{
    struct control *control = NEW(struct control);
    control->request = *request;
    control->descriptor = directory_register(request->name, &control->path, error);
    if (control->descriptor < 0) {
        free(control->path);
        free(control);
        return NULL;
    }
    control->listener = system_host_adopt(request->host, control->descriptor);
    control->listener->on_ready = on_sender;
    control->listener->context = control;
    socket_watch(control->listener, SOCKET_READABLE);
    return control;
}

const char *control_path(const struct control *control)
{
    return control->path;
}

void control_serve(struct control *control, struct run *run)
{
    control->run = run;
    control->is_resetting = false;
    LIST_EACH(sender, &control->senders, struct sender, link) {
        if (sender->state == SENDER_WAITING) {
            carry_out(sender);
        } else if (sender->state == SENDER_SERVED && sender->order.kind == ORDER_RESET) {
            answer(sender, EXIT_AS_EXPECTED, "The cluster is as new.");
        } else if (sender->state == SENDER_SERVED) {
            answer(sender, EXIT_BAD_INPUT, "the cluster was reset meanwhile");
        }
    }
}

bool control_suspend(struct control *control)
{
    bool was_serving = control->run != NULL;
    control->run = NULL;
    return was_serving && control->is_resetting;
}

void control_free(struct control *control, int status, const char *text)
{
    if (control == NULL) {
        return;
    }
    directory_unregister(control->path);
    socket_close(control->listener);
    LIST_EACH(sender, &control->senders, struct sender, link) {
        if (sender->state != SENDER_READING) {
            bool asked_for_it = sender->order.kind == ORDER_DOWN;
            set_answer(sender, asked_for_it ? status : EXIT_BAD_INPUT,
                       asked_for_it ? text : "the cluster ended before it answered");
        }
        socket_send(sender->socket, &sender->bytes, &(struct error){0});
        dismiss(sender);
    }
    free(control->path);
    free(control);
}
