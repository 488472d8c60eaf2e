// Passes each interrupt from the interrupt controller to the handler that is attached to its
// source.
#include "kernel/irq.h"

#include <stddef.h>

#include "coro.h"
#include "drivers/intc.h"
#include "kernel/check.h"

// The lock covers what follows, and the enabling and disabling of sources.
static struct coro_spinlock lock;
static struct irq_handler *handlers;
static uint8_t strays[BOARD_IRQ_SOURCES / 8 + 1]; // a bit for each source, until it is taken

void irq_init(unsigned hart)
{
    handlers = NULL;
    intc_init(hart);
}

static struct irq_handler *handler_of(unsigned source)
{
    KERNEL_CHECK(coro_spin_is_held(&lock));
    struct irq_handler *handler = handlers;
    while (handler != NULL &&
           !(source - handler->source < 32 && handler->sources >> (source - handler->source) & 1))
        handler = handler->next;
    return handler;
}

static void add_source(struct irq_handler *handler, unsigned index)
{
    const struct irq_handler *listed = handlers;
    while (listed != NULL && listed != handler)
        listed = listed->next;
    if (listed == NULL) {
        handler->sources = 0;
        handler->next = handlers;
        handlers = handler;
    }
    handler->sources |= 1u << index;
    intc_enable(handler->source + index);
}

static bool attach(struct irq_handler *handler, unsigned index, bool may_repeat)
{
    if (handler->handle == NULL || handler->source < 1 || index >= 32 ||
        handler->source > BOARD_IRQ_SOURCES - index)
        return false;
    coro_spin_lock(&lock);
    const struct irq_handler *old = handler_of(handler->source + index);
    if (old == NULL)
        add_source(handler, index);
    coro_spin_unlock(&lock);
    return old == NULL || (may_repeat && old == handler);
}

bool irq_attach(struct irq_handler *handler)
{
    return attach(handler, 0, false);
}

bool irq_attach_one_of(struct irq_handler *handler, unsigned index)
{
    return attach(handler, index, true);
}

unsigned irq_take_stray(void)
{
    for (unsigned source = 1; source <= BOARD_IRQ_SOURCES; source++) {
        coro_spin_lock(&lock);
        unsigned bit = strays[source / 8] & 1u << source % 8;
        strays[source / 8] ^= (uint8_t)bit;
        coro_spin_unlock(&lock);
        if (bit != 0)
            return source;
    }
    return 0;
}

bool irq_serve(void)
{
    unsigned source = intc_claim();
    if (source == 0)
        return true;
    coro_spin_lock(&lock);
    const struct irq_handler *handler = handler_of(source);
    if (handler == NULL) {
        // In this order, since a controller may ignore the completion of a source that is masked.
        intc_complete(source);
        intc_disable(source);
        strays[source / 8] |= (uint8_t)(1u << source % 8);
    }
    coro_spin_unlock(&lock);
    if (handler == NULL)
        return false;
    handler->handle(handler->context);
    intc_complete(source);
    return true;
}
