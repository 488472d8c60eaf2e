// Passes each interrupt from the PLIC to the handler that is attached to its source.
#include "kernel/irq.h"

#include <stddef.h>

#include "coro.h"
#include "drivers/plic.h"
#include "kernel/check.h"

static unsigned plic_context; // fixed by irq_init()
static void (*_Atomic report_stray)(unsigned source);

// The lock covers what follows, and the PLIC's enable bits, of which each word serves 32 sources.
static struct coro_spinlock lock;
static struct irq_handler *handlers;

void irq_init(unsigned hart)
{
    plic_context = BOARD_PLIC_CONTEXT(hart);
    handlers = NULL;
    plic_init(BOARD_PLIC, plic_context, BOARD_PLIC_SOURCES);
}

void irq_report_strays_to(void (*report)(unsigned source))
{
    report_stray = report;
}

static struct irq_handler *handler_of(unsigned source)
{
    KERNEL_CHECK(coro_spin_is_held(&lock));
    struct irq_handler *handler = handlers;
    while (handler != NULL && handler->source != source)
        handler = handler->next;
    return handler;
}

bool irq_attach(struct irq_handler *handler)
{
    if (handler->handle == NULL || handler->source < 1 || handler->source > BOARD_PLIC_SOURCES)
        return false;
    coro_spin_lock(&lock);
    bool is_free = handler_of(handler->source) == NULL;
    if (is_free) {
        handler->next = handlers;
        handlers = handler;
        plic_enable(BOARD_PLIC, plic_context, handler->source);
    }
    coro_spin_unlock(&lock);
    return is_free;
}

void irq_serve(void)
{
    unsigned source = plic_claim(BOARD_PLIC, plic_context);
    if (source == 0)
        return;
    coro_spin_lock(&lock);
    const struct irq_handler *handler = handler_of(source);
    if (handler == NULL) {
        // In this order, since the PLIC ignores the completion of a source that is masked.
        plic_complete(BOARD_PLIC, plic_context, source);
        plic_disable(BOARD_PLIC, plic_context, source);
    }
    coro_spin_unlock(&lock);
    if (handler == NULL) {
        report_stray(source);
        return;
    }
    handler->handle(handler->context);
    plic_complete(BOARD_PLIC, plic_context, source);
}
