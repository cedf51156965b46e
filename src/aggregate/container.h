/* Containers, as the engine sees them. A container exists on every PE under one handle, and takes
 * items that are addressed to an endpoint, not to an element. Streams and maps are containers.
 * They use only this header, sender.h and container_setup.h.
 *
 * Each item has a tag below CONTAINER_TAGS, which says what to do with it. Items travel packed in
 * runs, and a run has one container, one tag and one source. */
#ifndef PEAL_AGGREGATE_CONTAINER_H
#define PEAL_AGGREGATE_CONTAINER_H

#include "aggregate/context.h"
#include "aggregate/ids.h"

/* As a tag's item size: each item has its own, from 0 to ITEM_MAX. */
#define ITEM_SIZE_VARIES UINT16_MAX
#define ITEM_MAX PEAL_MAX_PAYLOAD

/* A run that has arrived. The engine has checked its tag, its source and its items' sizes. */
struct item_run {
    int context;     /* that runs the handler */
    uint32_t source; /* the endpoint that sent the items, whatever their route */
    unsigned tag;
    size_t count; /* at least 1 */
    /* The items, one after another with no padding, and aligned to 8 bytes. If sizes vary, read
     * them with item_next. The handler may overwrite them, and may read the 16 bytes before them.
     */
    unsigned char *items;
    size_t size; /* in bytes; below BUFFER_MAX */
};

/* For items whose sizes vary: returns the item at *cursor, gives its size, and steps past it. */
ALWAYS_INLINE unsigned char *item_next(unsigned char **cursor, size_t *size)
{
    uint16_t prefix;
    memcpy(&prefix, *cursor, sizeof prefix);
    unsigned char *item = *cursor + sizeof prefix;
    *cursor = item + prefix;
    *size = prefix;
    return item;
}

/* item_copy makes no call for up to so many bytes. */
#define SMALL_ITEM 32

/* Copies the first and the last `width` bytes, which together are all of them. */
ALWAYS_INLINE void item_copy_ends(char *target, const char *source, size_t size, size_t width)
{
    char first[SMALL_ITEM / 2], last[SMALL_ITEM / 2];
    memcpy(first, source, width);
    memcpy(last, source + size - width, width);
    memcpy(target, first, width);
    memcpy(target + size - width, last, width);
}

/* memmove, for a size that is likely to be small. If it is 0, the pointers may be NULL. */
ALWAYS_INLINE void item_copy(void *target, const void *source, size_t size)
{
    if (LIKELY(size - 8 <= 8))
        item_copy_ends(target, source, size, 8);
    else if (size > SMALL_ITEM)
        memmove(target, source, size);
    else if (size > 16)
        item_copy_ends(target, source, size, 16);
    else if (size >= 4)
        item_copy_ends(target, source, size, 4);
    else if (size >= 2)
        item_copy_ends(target, source, size, 2);
    else if (size)
        item_copy_ends(target, source, size, 1);
}

enum container_kind {
    CONTAINER_STREAM = 1,
    CONTAINER_MAP
};

/* With this and the run's key, a short path need not look the container up. */
static inline uint64_t item_form(enum container_kind kind, size_t item_size)
{
    return item_size + ((uint64_t)kind << 16);
}

/* What the engine calls. Only `handle_run` and `release` are required. */
struct container_type {
    enum container_kind kind;

    /* Runs as a handler on the context's thread: it may send, and never waits. Returning false
     * rejects the run as malformed, which ends the job. */
    bool (*handle_run)(void *state, const struct item_run *run);

    /* The number of contexts has changed. All operations are complete, and no hold is in use. The
     * first is called for every container, and may not send. Then the second is, which may send
     * from any context while runs arrive. What it sends is complete when the set-up call ends. */
    void (*resize)(void *state, int old_count, int new_count);
    void (*redistribute)(void *state, const char *routine);

    /* Frees the state, when the container is destroyed or the job ends. It may not communicate. */
    void (*release)(void *state);
};

struct container {
    uint32_t handle; /* 0 while the id is free */
    uint32_t uncounted_tags;
    const struct container_type *type;
    void *state;
    uint16_t item_sizes[CONTAINER_TAGS];
    /* Both are relaxed, since they are read only after a barrier. */
    atomic_bool has_lost;
    _Atomic uint64_t report_needed; /* the `loss_reports` by which a barrier has reported that */
};

extern HIDDEN struct container containers[ID_COUNT];

ALWAYS_INLINE const struct container *container_at(uint32_t handle)
{
    return &containers[handle % ID_COUNT];
}

/* Whether this is the handle of a container of this type. If so, the job is running. */
ALWAYS_INLINE bool container_exists(uint32_t handle, const struct container_type *type)
{
    return container_at(handle)->handle == handle && container_at(handle)->type == type;
}

/* The container's state on this PE, or NULL unless container_exists. */
ALWAYS_INLINE void *container_find(uint32_t handle, const struct container_type *type)
{
    return LIKELY(container_exists(handle, type)) ? container_at(handle)->state : NULL;
}

/* ---- Endpoints ----
 *
 * Context c of PE p is endpoint p * container_contexts() + c. context.h has context_check, for a
 * number that the program gives, and endpoint_pe. */

/* The number of contexts on each PE, also before aggregation has started. */
static inline int container_contexts(void)
{
    return engine.n_contexts ? engine.n_contexts : 1;
}

/* These two need a container to exist. */
static inline uint32_t container_endpoints(void)
{
    return engine.n_endpoints;
}

static inline uint32_t container_endpoint(int pe, int context)
{
    return (uint32_t)pe * (uint32_t)engine.n_contexts + (uint32_t)context;
}

/* ---- Operations that a container holds, to apply or send later ---- */

/* One context's store of such operations. Embed it in that store, zeroed but for the functions.
 * They run on the context's thread, as handlers. */
struct hold {
    uint64_t (*count)(const struct hold *hold); /* how many it holds; this must be quick */
    void (*apply_some)(struct hold *hold);      /* called only while it holds any */
    /* Unless NULL, called when a barrier or poll has emptied the store, which may then free its
     * memory. It may not send. The engine has forgotten the hold by then. */
    void (*finish)(struct hold *hold);

    struct hold *next_filled, *next_used; /* the rest is the engine's */
    bool is_filled, is_used;
};

void hold_list(int context, struct hold *hold);

/* Call this, in a handler or with a sender open, each time that the store takes operations. Until
 * they are applied they keep barriers open, and count as never run at exit. Barriers, job-wide
 * collectives and polls apply them. The container may also do so itself at any time. */
static inline void hold_note(int context, struct hold *hold)
{
    if (UNLIKELY(!hold->is_filled))
        hold_list(context, hold);
}

/* ---- Running out of memory ---- */

/* Notes, on the context's thread, that the container has dropped operations for lack of memory.
 * The next peal_barrier or peal_context_barrier returns PEAL_ERR_MEMORY on every PE. If neither
 * that nor container_report_loss tells the program, finalizing or exiting ends the job. */
COLD void container_note_loss(int context, uint32_t handle);

/* ---- The rest is for this folder ---- */

/* The lowest free id, or ID_COUNT. Adding it gives a container that has only its handle. */
unsigned containers_next_id(void);
struct container *containers_add(unsigned id);
void containers_remove(struct container *container);
void containers_close(void);

/* The container after `last` in the order of their ids, or the first for NULL, or else NULL. */
struct container *containers_next(const struct container *last);

/* Ends the job if the program has not been told of a loss. */
void containers_require_reported(const char *routine);

/* These do for a context's holds what blocking.h does for its bins. */
bool holds_any(struct context *context);
bool holds_step(struct context *context);
bool holds_release(struct context *context);
uint64_t holds_count_operations(const struct context *context);

#endif
