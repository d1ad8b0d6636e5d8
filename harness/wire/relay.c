#include "harness/wire/relay.h"

#include "harness/wire/queue.h"

#define READ_SIZE (64 * KIB)
/* Past these, the sender feels the back pressure. A long link holds more, as TCP's window does. */
#define WINDOW (256 * KIB)
#define DELAYED_WINDOW (8 * MIB)
/* A limited link sends in bursts of this length. */
#define BURST_US (10 * MILLISECOND)

/* The bytes up to `end` were read at `read_us`. */
struct arrival {
    int64_t end;
    int64_t read_us;
};

static int64_t time_of(const struct relay *relay)
{
    return mono_elapsed(relay->opened, host_now(relay->links->host));
}

static enum relay_side side_of(const struct relay_end *end)
{
    return end == &end->relay->ends[RELAY_CALLER] ? RELAY_CALLER : RELAY_CALLEE;
}

static struct relay_end *other_end(const struct relay_end *end)
{
    return &end->relay->ends[side_of(end) == RELAY_CALLER ? RELAY_CALLEE : RELAY_CALLER];
}

static struct link_faults *faults_from(const struct relay_end *end)
{
    return links_faults(end->relay->links, end->party, other_end(end)->party);
}

static void close_end(struct relay_end *end, bool reset)
{
    if (reset && end->socket != NULL) {
        socket_reset(end->socket);
    } else {
        socket_close(end->socket);
    }
    buffer_free(&end->held);
    buffer_free(&end->arrivals);
}

void relay_close(struct relay *relay, bool reset)
{
    list_remove(&relay->links->relays, &relay->link);
    if (relay->observer->on_close != NULL) {
        relay->observer->on_close(relay->context);
    }
    close_end(&relay->ends[RELAY_CALLER], reset);
    close_end(&relay->ends[RELAY_CALLEE], reset);
    timer_free(relay->timer);
    free(relay);
}

/* The socket is let go at once, as a closed one is ready for ever. */
static void note_closed(struct relay_end *end)
{
    end->closed_us = GIVEN(time_of(end->relay));
    end->is_deaf = true;
    socket_close(end->socket);
    end->socket = NULL;
}

static void receive(struct relay_end *end)
{
    struct relay *relay = end->relay;
    size_t before = end->held.length;
    struct error error;
    enum io_status status = socket_receive(end->socket, &end->held, READ_SIZE, &error);
    if (status == IO_DONE) {
        QUEUE_PUSH(&end->arrivals, struct arrival, end->passed + (int64_t)end->held.length,
                   time_of(relay));
        if (relay->observer->on_read != NULL) {
            relay->observer->on_read(relay->context, side_of(end),
                                     slice_skip(buffer_slice(&end->held), before));
        }
    } else if (status == IO_CLOSED && relay->passes_half_close && side_of(end) == RELAY_CALLER &&
               end->passed + (int64_t)end->held.length > 0) {
        end->closed_us = GIVEN(time_of(relay));
    } else if (status != IO_WAIT) {
        note_closed(end);
    }
}

/* How many held bytes have been delayed for long enough. Lowers `wake_us` to when more will. */
static int64_t due_bytes(const struct relay_end *end, int64_t delay_us, int64_t now_us,
                         int64_t *wake_us)
{
    int64_t due = 0;
    for (size_t i = 0; i < QUEUE_COUNT(&end->arrivals, struct arrival); i++) {
        const struct arrival *arrival = QUEUE_FIRST(&end->arrivals, struct arrival) + i;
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
    while (end->arrivals.length > 0 &&
           QUEUE_FIRST(&end->arrivals, struct arrival)->end <= end->passed) {
        QUEUE_POP(&end->arrivals, struct arrival);
    }
}

static int64_t limit_by_observer(const struct relay_end *end, int64_t count)
{
    const struct relay *relay = end->relay;
    if (count == 0 || relay->observer->before_write == NULL) {
        return count;
    }
    int64_t total =
        relay->observer->before_write(relay->context, side_of(end), end->passed + count);
    return MAX(total - end->passed, 0);
}

/* Returns how many of the first `count` bytes left. */
static int64_t pass_on(struct relay_end *end, int64_t count)
{
    struct relay_end *receiver = other_end(end);
    if (receiver->is_deaf) {
        drop_passed(end, (size_t)count);
        return 0;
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

/* False when the connection is at its end. */
static bool pass_close(struct relay_end *end, int64_t due_us, int64_t now_us, int64_t *wake_us)
{
    if (due_us > now_us) {
        *wake_us = MIN(*wake_us, due_us);
        return true;
    }
    if (end->socket == NULL) {
        return false;
    }
    if (!end->relay->is_half_closed && other_end(end)->socket != NULL) {
        socket_finish(other_end(end)->socket);
        end->relay->is_half_closed = true;
    }
    return !end->is_deaf;
}

/* Moves what the faults allow. False when the connection is at its end. */
static bool pump(struct relay_end *end, int64_t now_us, int64_t *wake_us)
{
    struct link_faults *faults = faults_from(end);
    bool is_caller = side_of(end) == RELAY_CALLER;
    if (faults->is_stalled) {
        return !(is_caller && end->relay->awaits_sound_link && end->closed_us.given);
    }
    end->relay->awaits_sound_link &= !is_caller;
    int64_t due = due_bytes(end, faults->delay_us, now_us, wake_us);
    int64_t count = limit_by_rate(end, faults->rate, due, now_us);
    count = faults->cut_after.given ? MIN(count, faults->cut_after.value) : count;
    int64_t allowed = limit_by_observer(end, count);
    int64_t sent = allowed > 0 ? pass_on(end, allowed) : 0;
    if (faults->rate > 0 && sent > 0) {
        /* Timers are late, and that much credit keeps the average right. */
        end->paid_until_us =
            MAX(end->paid_until_us, now_us - BURST_US) + sent * SECOND / faults->rate;
    }
    if (faults->cut_after.given && (faults->cut_after.value -= sent) == 0) {
        faults->cut_after.given = false;
        return false;
    }
    if (sent < due && allowed == count && !other_end(end)->is_full) {
        *wake_us = MIN(*wake_us, faults->rate > 0 ? end->paid_until_us : now_us);
    }
    return !end->closed_us.given || end->held.length > 0 ||
           pass_close(end, end->closed_us.value + faults->delay_us, now_us, wake_us);
}

static void watch(struct relay_end *end)
{
    if (end->socket == NULL) {
        return;
    }
    bool has_room = !end->closed_us.given &&
                    end->held.length < (faults_from(end)->delay_us > 0 ? DELAYED_WINDOW : WINDOW);
    socket_watch(end->socket,
                 (has_room ? SOCKET_READABLE : 0U) | (end->is_full ? SOCKET_WRITABLE : 0U));
}

static void advance(void *context)
{
    struct relay *relay = context;
    int64_t now_us = time_of(relay);
    struct relay_end *caller = &relay->ends[RELAY_CALLER];
    struct relay_end *callee = &relay->ends[RELAY_CALLEE];
    int64_t wake_us = INT64_MAX;
    caller->is_full = callee->is_full = false;
    if (relay->is_hung_up || !pump(callee, now_us, &wake_us) || !pump(caller, now_us, &wake_us)) {
        relay_close(relay, false);
        return;
    }
    watch(callee);
    watch(caller);
    if (wake_us != INT64_MAX && !relay->is_hung_up) {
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

void relay_hang_up(struct relay *relay)
{
    relay->is_hung_up = true;
    relay_wake(relay);
}

static void open_end(struct relay *relay, enum relay_side side, size_t party, struct socket *socket)
{
    struct relay_end *end = &relay->ends[side];
    *end = (struct relay_end){.relay = relay, .party = party, .socket = socket};
    if (socket == NULL) {
        note_closed(end);
        return;
    }
    socket->on_ready = on_ready;
    socket->context = end;
}

struct relay *relay_open(struct links *links, const struct relay_request *request)
{
    static const struct relay_observer nobody = {0};
    struct relay *relay = NEW(struct relay);
    *relay = (struct relay){
        .links = links,
        .observer = request->observer != NULL ? request->observer : &nobody,
        .context = request->context,
        .passes_half_close = request->passes_half_close,
        .awaits_sound_link = request->needs_sound_link,
        .opened = host_now(links->host),
        .timer = timer_new(links->host, advance, relay),
    };
    list_append(&links->relays, &relay->link);
    struct error error;
    open_end(relay, RELAY_CALLER, request->caller, request->socket);
    open_end(relay, RELAY_CALLEE, request->callee,
             host_connect(links->host, &request->address, request->tls, &error));
    relay_wake(relay);
    return relay;
}
