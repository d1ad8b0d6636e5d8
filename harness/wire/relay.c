#include "harness/wire/relay.h"

#define READ_SIZE (64 * KIB)
/* Past these, the sender feels the back pressure. A long link holds more, as TCP's window does. */
#define WINDOW (256 * KIB)
#define DELAYED_WINDOW (8 * MIB)
/* A limited link sends in bursts of this length. */
#define BURST_US (10 * MILLISECOND)

static struct relay_end *other_end(struct relay_end *end)
{
    return end == &end->relay->primary ? &end->relay->replica : &end->relay->primary;
}

static struct link_faults *faults_from(const struct relay_end *end)
{
    const struct relay *relay = end->relay;
    return end == &relay->primary
               ? proxy_faults(relay->proxy, relay->tap.primary, relay->tap.replica)
               : proxy_faults(relay->proxy, relay->tap.replica, relay->tap.primary);
}

static void close_end(struct relay_end *end, bool reset)
{
    if (reset && end->socket != NULL) {
        socket_reset(end->socket);
    } else {
        socket_close(end->socket);
    }
    buffer_free(&end->held);
    ARRAY_FREE(&end->arrivals);
}

void relay_close(struct relay *relay, bool reset)
{
    proxy_forget(relay->proxy, relay);
    tap_close(&relay->tap);
    close_end(&relay->replica, reset);
    close_end(&relay->primary, reset);
    timer_free(relay->timer);
    free(relay);
}

static void show_to_tap(struct relay_end *end, struct slice bytes)
{
    struct tap *tap = &end->relay->tap;
    if (end == &end->relay->primary) {
        tap_from_primary(tap, bytes);
        return;
    }
    tap_from_replica(tap, bytes);
    if (tap->replica == NODE_NONE && tap->announced_port != 0) {
        struct address announced = {PROXY_HOST, tap->announced_port};
        tap->replica = proxy_destination(end->relay->proxy, &announced);
    }
}

/* The socket is let go at once, as a closed one is ready for ever. */
static void note_closed(struct relay_end *end)
{
    end->closed_us = GIVEN(stage_time_us(end->relay->tap.stage));
    end->is_deaf = true;
    socket_close(end->socket);
    end->socket = NULL;
}

static void receive(struct relay_end *end)
{
    size_t before = end->held.length;
    struct error error;
    enum io_status status = socket_receive(end->socket, &end->held, READ_SIZE, &error);
    if (status == IO_DONE) {
        int64_t now_us = stage_time_us(end->relay->tap.stage);
        ARRAY_PUSH(&end->arrivals,
                   (struct arrival){end->passed + (int64_t)end->held.length, now_us});
        show_to_tap(end, slice_skip(buffer_slice(&end->held), before));
    } else if (status != IO_WAIT) {
        note_closed(end);
    }
}

/* How many held bytes have been delayed for long enough. Lowers `wake_us` to when more will. */
static int64_t due_bytes(const struct relay_end *end, int64_t delay_us, int64_t now_us,
                         int64_t *wake_us)
{
    int64_t due = 0;
    for (size_t i = end->first_arrival; i < end->arrivals.count; i++) {
        const struct arrival *arrival = &end->arrivals.items[i];
        if (arrival->read_us + delay_us > now_us) {
            *wake_us = MIN(*wake_us, arrival->read_us + delay_us);
            break;
        }
        due = arrival->end - end->passed;
    }
    return due;
}

static void drop_passed(struct relay_end *end, size_t count)
{
    buffer_consume(&end->held, count);
    end->passed += (int64_t)count;
    while (end->first_arrival < end->arrivals.count &&
           end->arrivals.items[end->first_arrival].end <= end->passed) {
        end->first_arrival++;
    }
    size_t left = end->arrivals.count - end->first_arrival;
    if (end->first_arrival >= left) {
        memmove(end->arrivals.items, end->arrivals.items + end->first_arrival,
                left * sizeof *end->arrivals.items);
        end->arrivals.count = left;
        end->first_arrival = 0;
    }
}

/* Returns how many of the first `count` bytes left. */
static int64_t pass_on(struct relay_end *end, int64_t count)
{
    struct relay_end *receiver = other_end(end);
    if (receiver->is_deaf) {
        drop_passed(end, (size_t)count);
        return 0;
    }
    if (end == &end->relay->primary) {
        tap_deliver(&end->relay->tap, end->passed + count);
    }
    struct error error;
    struct io_result result =
        socket_write(receiver->socket, slice_head(buffer_slice(&end->held), (size_t)count), &error);
    receiver->is_deaf = result.status == IO_FAILED;
    receiver->is_full = !receiver->is_deaf && result.count < (size_t)count;
    drop_passed(end, result.count);
    return (int64_t)result.count;
}

static int64_t limit_by_rate(const struct relay_end *end, int64_t rate, int64_t count,
                             int64_t now_us)
{
    if (rate == 0) {
        return count;
    }
    return end->paid_until_us > now_us ? 0 : MIN(count, MAX(rate * BURST_US / SECOND, 1));
}

/* Moves what the faults allow. False when the connection is at its end. */
static bool pump(struct relay_end *end, int64_t now_us, int64_t *wake_us)
{
    struct link_faults *faults = faults_from(end);
    if (faults->is_stalled) {
        return true;
    }
    int64_t due = due_bytes(end, faults->delay_us, now_us, wake_us);
    int64_t count = limit_by_rate(end, faults->rate, due, now_us);
    count = faults->cut_after.given ? MIN(count, faults->cut_after.value) : count;
    int64_t sent = count > 0 ? pass_on(end, count) : 0;
    if (faults->rate > 0 && sent > 0) {
        /* Timers are late, and that much credit keeps the average right. */
        end->paid_until_us =
            MAX(end->paid_until_us, now_us - BURST_US) + sent * SECOND / faults->rate;
    }
    if (faults->cut_after.given && (faults->cut_after.value -= sent) == 0) {
        faults->cut_after.given = false;
        return false;
    }
    if (sent < due && !other_end(end)->is_full) {
        *wake_us = MIN(*wake_us, faults->rate > 0 ? end->paid_until_us : now_us);
    }
    if (!end->closed_us.given || end->held.length > 0) {
        return true;
    }
    *wake_us = MIN(*wake_us, end->closed_us.value + faults->delay_us);
    return end->closed_us.value + faults->delay_us > now_us;
}

static void watch(struct relay_end *end)
{
    if (end->socket == NULL) {
        return;
    }
    bool has_room = end->held.length < (faults_from(end)->delay_us > 0 ? DELAYED_WINDOW : WINDOW);
    socket_watch(end->socket,
                 (has_room ? SOCKET_READABLE : 0U) | (end->is_full ? SOCKET_WRITABLE : 0U));
}

static void advance(void *context)
{
    struct relay *relay = context;
    int64_t now_us = stage_time_us(relay->tap.stage);
    int64_t wake_us = TIME_NEVER;
    relay->primary.is_full = relay->replica.is_full = false;
    if (!pump(&relay->primary, now_us, &wake_us) || !pump(&relay->replica, now_us, &wake_us)) {
        relay_close(relay, false);
        return;
    }
    watch(&relay->primary);
    watch(&relay->replica);
    if (wake_us != TIME_NEVER) {
        timer_start(relay->timer, MAX(wake_us - now_us, 0));
    }
}

static void on_ready(void *context, unsigned events)
{
    struct relay_end *end = context;
    if (events & SOCKET_READABLE) {
        receive(end);
    }
    advance(end->relay);
}

void relay_wake(struct relay *relay)
{
    timer_start(relay->timer, 0);
}

static void open_end(struct relay *relay, struct relay_end *end, struct socket *socket)
{
    *end = (struct relay_end){.relay = relay, .socket = socket};
    if (socket == NULL) {
        note_closed(end);
        return;
    }
    socket->on_ready = on_ready;
    socket->context = end;
}

struct relay *relay_open(struct proxy *proxy, struct tap tap, struct socket *socket)
{
    struct stage *stage = tap.stage;
    struct relay *relay = NEW(struct relay);
    *relay = (struct relay){.proxy = proxy, .tap = tap};
    relay->timer = timer_new(stage->host, advance, relay);
    struct address address = stage->cluster->ops->address(stage->cluster, tap.primary);
    struct error error;
    open_end(relay, &relay->replica, socket);
    open_end(relay, &relay->primary, host_connect(stage->host, &address, false, &error));
    relay_wake(relay);
    return relay;
}
