#include "rma/completion.h"

#include "base/lock.h"
#include "progress/wait.h"

static struct {
    struct lock lock;
    /* Relaxed. It is written under the lock, and read without it only to skip an empty queue. */
    struct completion *_Atomic first;
    struct completion *last;
} queued;

static struct completion *first_queued(void)
{
    return atomic_load_explicit(&queued.first, memory_order_relaxed);
}

static void enqueue(struct completion *completion)
{
    if (first_queued())
        queued.last->next = completion;
    else
        atomic_store_explicit(&queued.first, completion, memory_order_relaxed);
    queued.last = completion;
}

void completion_release(struct completion *completion)
{
    /* The callback is queued before the count reaches 0, so a thread that sees 0 will find it. The
     * lock keeps it from running, and freeing the completion, before we have finished. */
    bool has_callback = completion->callback;
    if (has_callback) {
        lock_acquire(&queued.lock);
        if (atomic_load_explicit(&completion->pending, memory_order_relaxed) == 1)
            enqueue(completion);
    }
    /* Release pairs with completion_is_done, whose caller may free the completion at once. */
    atomic_fetch_sub_explicit(&completion->pending, 1, memory_order_release);
    if (has_callback)
        lock_release(&queued.lock);
}

bool completion_run_callbacks(void)
{
    /* If a callback calls Peal, the loop that called it runs the remaining ones. */
    static THREAD_LOCAL bool running;
    if (running || !first_queued())
        return false;
    running = true;
    while (first_queued()) {
        lock_acquire(&queued.lock);
        struct completion *completion = first_queued();
        if (completion)
            atomic_store_explicit(&queued.first, completion->next, memory_order_relaxed);
        lock_release(&queued.lock);
        if (completion)
            completion->callback(completion);
    }
    running = false;
    wait_note_work();
    return true;
}
