/* swapcontext makes a system call each time, so only the first switch uses a context, and the rest
 * are jumps. A fortified longjmp would refuse to change stacks. */
#undef _FORTIFY_SOURCE

#include "base/fiber.h"

#include <setjmp.h>
#include <stdint.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "base/alloc.h"
#include "base/contract.h"

#define STACK_SIZE (16 * MIB)
#define GUARD_SIZE MIB

/* AddressSanitizer must hear of each switch. Without it these are NULL. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
__attribute__((weak)) void __sanitizer_start_switch_fiber(void **own, const void *to, size_t size);
__attribute__((weak)) void __sanitizer_finish_switch_fiber(void *own, const void **from,
                                                           size_t *size);
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

struct side {
    jmp_buf place;
    const void *stack;
    size_t size;
    void *sanitizer_state;
};

struct fiber {
    void (*run)(void *context);
    void *context;
    char *mapping;
    struct side inside;
    struct side outside;
    bool is_running;
};

static void announce_switch(struct side *from, const struct side *to)
{
    if (__sanitizer_start_switch_fiber != NULL) {
        __sanitizer_start_switch_fiber(&from->sanitizer_state, to->stack, to->size);
    }
}

static void announce_arrival(struct side *at, struct side *from)
{
    if (__sanitizer_finish_switch_fiber != NULL) {
        __sanitizer_finish_switch_fiber(at->sanitizer_state, &from->stack, &from->size);
    }
}

static void switch_sides(struct side *from, struct side *to)
{
    if (_setjmp(from->place) == 0) {
        announce_switch(from, to);
        _longjmp(to->place, 1);
    }
    announce_arrival(from, to);
}

/* makecontext passes only ints. */
static void serve(unsigned high, unsigned low)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    struct fiber *fiber = (struct fiber *)(uintptr_t)((uint64_t)high << 32 | low);
    announce_arrival(&fiber->inside, &fiber->outside);
    for (;;) {
        fiber_yield(fiber);
        fiber->run(fiber->context);
        fiber->is_running = false;
    }
}

static void enter_first(struct fiber *fiber)
{
    ucontext_t start;
    uint64_t address = (uintptr_t)fiber;
    getcontext(&start);
    start.uc_stack = (stack_t){.ss_sp = fiber->mapping + GUARD_SIZE, .ss_size = STACK_SIZE};
    start.uc_link = NULL;
    makecontext(&start, (void (*)(void))serve, 2, (unsigned)(address >> 32), (unsigned)address);
    if (_setjmp(fiber->outside.place) == 0) {
        announce_switch(&fiber->outside, &fiber->inside);
        setcontext(&start);
    }
    announce_arrival(&fiber->outside, &fiber->inside);
}

struct fiber *fiber_new(void (*run)(void *context), void *context)
{
    char *mapping = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    REQUIRE(mapping != MAP_FAILED && mprotect(mapping, GUARD_SIZE, PROT_NONE) == 0);
    struct fiber *fiber = NEW(struct fiber);
    *fiber = (struct fiber){.run = run,
                            .context = context,
                            .mapping = mapping,
                            .inside = {.stack = mapping + GUARD_SIZE, .size = STACK_SIZE}};
    enter_first(fiber);
    return fiber;
}

void fiber_free(struct fiber *fiber)
{
    if (fiber != NULL) {
        REQUIRE(!fiber->is_running);
        munmap(fiber->mapping, GUARD_SIZE + STACK_SIZE);
        free(fiber);
    }
}

bool fiber_resume(struct fiber *fiber)
{
    fiber->is_running = true;
    switch_sides(&fiber->outside, &fiber->inside);
    return !fiber->is_running;
}

void fiber_yield(struct fiber *fiber)
{
    switch_sides(&fiber->inside, &fiber->outside);
}
