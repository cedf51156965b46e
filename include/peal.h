/* Peal's native interface: the job, symmetric memory, regions and aggregation.
 * peal/mailbox.h and peal/queue.h follow the same rules:
 *
 * - A call that can fail returns a peal_status, and gives its result through a pointer at the end.
 * - What is acted on comes first; but peal_put and peal_get take their pointers as memcpy does.
 * - Peal keeps no pointer to a caller's options, keys or operands. What it hands out as a pointer,
 *   the caller gives back to the matching call, and never to free.
 * - An options struct starts with its own size, and 0 in any other field is the default. So it can
 *   grow: a field that the size leaves out is 0, and one that the library lacks must be.
 *
 * Here, a call that returns an error has written and queued nothing. Calls marked "collective" are
 * made by one thread of every PE, in the same order. Any thread may make the others. */
#ifndef PEAL_H
#define PEAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum peal_status {
    PEAL_OK = 0,
    PEAL_PENDING = 1,          /* not an error: work is still in flight */
    PEAL_ERR_ARGUMENT = -1,    /* a NULL pointer, or a value the call does not take */
    PEAL_ERR_PE = -2,          /* no such PE */
    PEAL_ERR_ADDRESS = -3,     /* the address is not symmetric */
    PEAL_ERR_ALIGNMENT = -4,   /* the address is not a multiple of the type's size */
    PEAL_ERR_RANGE = -5,       /* past the end of an array or region */
    PEAL_ERR_OVERFLOW = -6,    /* a count whose size in bytes overflows */
    PEAL_ERR_HANDLE = -7,      /* an unknown or released handle, or no such context */
    PEAL_ERR_STATE = -8,       /* the call is not allowed here, or not now */
    PEAL_ERR_MEMORY = -9,      /* out of memory */
    PEAL_ERR_LIMIT = -10,      /* out of handles, or a size over its limit */
    PEAL_ERR_SETTING = -11,    /* an environment variable has a bad value */
    PEAL_ERR_TIMEOUT = -12,    /* the time allowed has passed */
    PEAL_ERR_SYSTEM = -13,     /* the operating system refused; errno says why */
    PEAL_ERR_GONE = -14,       /* the other side has left, or was never there */
    PEAL_ERR_IN_USE = -15,     /* another process has the name, port or device */
    PEAL_ERR_FULL = -16,       /* no room at present, in a mailbox or a queue */
    PEAL_ERR_DENIED = -17,     /* this user, or this access, is not admitted */
    PEAL_ERR_PROTOCOL = -18,   /* the other side speaks another version, or nonsense */
    PEAL_ERR_DEVICE = -19,     /* a command completed with an error status */
    PEAL_ERR_UNSUPPORTED = -20 /* this build or this machine lacks what the call needs */
} peal_status;

typedef enum peal_type {
    PEAL_BYTES = 0, /* opaque items: block transfers and handlers only */
    PEAL_INT32 = 1,
    PEAL_UINT32 = 2,
    PEAL_INT64 = 3,
    PEAL_UINT64 = 4,
    PEAL_DOUBLE = 5, /* the floating types take put, get, swap, add, min and max */
    PEAL_FLOAT = 6
} peal_type;

/* An operand is one value of the element's type, except where noted. Integers wrap around. */
typedef enum peal_op {
    PEAL_PUT = 0,
    PEAL_GET = 1, /* no operand; fetching calls only */
    PEAL_ADD = 2,
    PEAL_INC = 3, /* no operand */
    PEAL_AND = 4,
    PEAL_OR = 5,
    PEAL_XOR = 6,
    PEAL_MIN = 7,
    PEAL_MAX = 8,
    PEAL_SWAP = 9,
    PEAL_COMPARE_SWAP = 10 /* two values: the expected one, then its replacement */
} peal_op;

/* A few words on a status. Never NULL; needs no job. */
const char *peal_status_string(peal_status status);

/* The library's version, such as "1.2.0". Needs no job. */
const char *peal_version(void);

/* ---- The job ---- */

/* Joins the job, or makes a job of one PE if no launcher started the program. Collective. Calls
 * are counted, together with shmem_init's. Fails with PEAL_ERR_SETTING, after naming the variable
 * on standard error; a job that cannot start for any other reason ends with a message. */
peal_status peal_init(void);

/* A barrier that undoes one peal_init. The last one releases the heap and every handle.
 * Collective. Fails with PEAL_ERR_STATE. */
peal_status peal_finalize(void);

/* This PE's number and the job's size; -1 while Peal is not running. */
int peal_my_pe(void);
int peal_n_pes(void);

/* Completes this PE's one-sided operations, and aggregated ones as described below, and waits for
 * every PE. Collective. Fails with PEAL_ERR_STATE. */
peal_status peal_barrier(void);

/* ---- Symmetric memory: the heap, and the program's global and static variables ---- */

/* Allocates zeroed symmetric memory, aligned to 64 bytes. Collective; the job ends if the
 * sizes differ. A size of 0 gives NULL. Fails with PEAL_ERR_MEMORY on every PE or on none. */
peal_status peal_alloc(size_t size, void **memory);

/* Frees what peal_alloc gave; NULL is allowed. An array that is registered there takes no further
 * operations. Collective. Fails with PEAL_ERR_ADDRESS. */
peal_status peal_free(void *memory);

/* Copy to or from a PE's symmetric memory, named by this PE's own address for it. A get has its
 * data on return. A put's source may be reused on return; its data has landed after a flush.
 * Fail with PEAL_ERR_PE, PEAL_ERR_ADDRESS, PEAL_ERR_OVERFLOW or PEAL_ERR_ARGUMENT. */
peal_status peal_put(int pe, void *target, const void *source, size_t size);
peal_status peal_get(int pe, void *target, const void *source, size_t size);

/* Applies op atomically to one symmetric word. With `old` it waits, and stores the previous value
 * there; with NULL it has run after a flush. Fails as peal_put, or with PEAL_ERR_ALIGNMENT. */
peal_status peal_atomic(int pe, void *target, peal_type type, peal_op op, const void *operand,
                        void *old);

/* Wait until this PE's earlier one-sided operations on one PE, or on all, are complete.
 * Fail with PEAL_ERR_PE or PEAL_ERR_STATE, or once with the error of a posted operation. */
peal_status peal_flush(int pe);
peal_status peal_flush_all(void);

/* ---- Regions: any memory as a target, with no collective call ----
 *
 * An access fails at once with PEAL_ERR_HANDLE (not a key of this job), PEAL_ERR_RANGE,
 * PEAL_ERR_ALIGNMENT or PEAL_ERR_ARGUMENT. If the region has gone, it writes nothing, and its
 * completion reports PEAL_ERR_HANDLE; for a posted operation that is the next flush, and
 * finalizing without one ends the job. (A long
 * put that is under way just then may be left partly done.)
 * Operands and a put's source are copied before the call returns. */

/* Plain bytes: hand one to another PE in any way. */
typedef struct peal_key {
    uint64_t opaque[6];
} peal_key;

typedef struct peal_request peal_request;

/* Makes an access non-blocking. Set `size` to sizeof(peal_async) and zero what is not used.
 * With neither a request nor a callback the operation is posted: it is complete after a flush. */
typedef struct peal_async {
    size_t size;
    peal_request *
        *request; /* gets a request, to be ended by peal_request_test or peal_request_wait */
    /* Runs once, when the operation is complete, inside some thread's later peal_progress,
     * peal_request_test, peal_request_wait or flush. It may call Peal. */
    void (*callback)(peal_status status, void *user);
    void *user;
} peal_async;

/* Lets other PEs reach memory of this one: Peal's, malloc's, mmap's or any other that can be read
 * and written. Fails with PEAL_ERR_ARGUMENT, PEAL_ERR_OVERFLOW or PEAL_ERR_LIMIT (65,534). */
peal_status peal_region_register(void *memory, size_t size, peal_key *key);

/* On the PE that registered it; the memory may then be freed. Fails with PEAL_ERR_HANDLE. */
peal_status peal_region_unregister(const peal_key *key);

/* With `async` NULL these behave as peal_put, peal_get and peal_atomic: a call that fetches
 * waits, and the others are posted. Offsets count bytes. */
peal_status peal_region_put(const peal_key *key, size_t offset, const void *source, size_t size,
                            const peal_async *async);
peal_status peal_region_get(const peal_key *key, size_t offset, void *target, size_t size,
                            const peal_async *async);
peal_status peal_region_atomic(const peal_key *key, size_t offset, peal_type type, peal_op op,
                               const void *operand, void *old, const peal_async *async);

/* peal_request_test returns PEAL_PENDING while the operation is in flight. Otherwise each frees the
 * request, sets *request to NULL and returns the operation's status. */
peal_status peal_request_test(peal_request **request);
peal_status peal_request_wait(peal_request **request);

/* Runs the callbacks that are due. Operations complete without it. Fails with PEAL_ERR_STATE. */
peal_status peal_progress(void);

/* ---- Aggregation ----
 *
 * Operations on arrays are batched and applied by each element's owner: one context of one PE.
 * They run in no promised order, and never two at once on one element. Operands and payloads are
 * copied before a call returns. A call that issues operations may wait for room, and runs incoming
 * operations meanwhile.
 *
 * Operations are complete after peal_context_barrier, after finalizing, and, unless another
 * thread holds a context, after any call that waits for the whole job: see docs/native.md. The
 * collective calls below are made while no other thread uses a context or the array.
 *
 * A context is a number from 0, used by one thread at a time. Besides the errors named, each call
 * fails with PEAL_ERR_HANDLE (context, array, handler), PEAL_ERR_PE, PEAL_ERR_RANGE or
 * PEAL_ERR_ARGUMENT. Handlers may issue operations; from a handler, the collective calls, the
 * barrier and the poll fail with PEAL_ERR_STATE. */

typedef uint32_t peal_array;   /* never 0 */
typedef uint32_t peal_handler; /* never 0 */

typedef enum peal_distribution {
    PEAL_BLOCK = 0, /* global indices run through PE 0's elements, then PE 1's, and so on */
    PEAL_CYCLIC = 1 /* global index i is element i / n_pes of PE i % n_pes */
} peal_distribution;

/* Set `size` to sizeof(peal_array_options), so that the struct can grow, and zero the rest. */
typedef struct peal_array_options {
    size_t size;
    peal_type type;
    peal_distribution distribution;
    size_t item_size; /* for PEAL_BYTES; otherwise 0 or the type's size */
} peal_array_options;

/* As a place's PE: the index is global, and the array's distribution says where it lives. */
#define PEAL_GLOBAL (-0x7fffff00)

/* One element of an array. */
typedef struct peal_place {
    peal_array array;
    int pe;
    uint64_t index;
} peal_place;

static inline peal_place peal_at(peal_array peal_of, int peal_pe, uint64_t peal_index)
{
    peal_place peal_result = {peal_of, peal_pe, peal_index};
    return peal_result;
}

/* Sets the number of contexts on each PE, 1 at first, up to 1024. Collective. */
peal_status peal_contexts_set(int count);

/* Makes `count` elements of any memory this PE's part of an array. Counts may differ between PEs;
 * options may not. Collective. Fails on every PE or on none, also with PEAL_ERR_ALIGNMENT,
 * PEAL_ERR_OVERFLOW or PEAL_ERR_LIMIT (255 arrays). */
peal_status peal_array_register(void *memory, uint64_t count, const peal_array_options *options,
                                peal_array *array);

/* Releases the handle. Collective. */
peal_status peal_array_unregister(peal_array array);

/* Gives the PE of a global index, and its index there. */
peal_status peal_locate(peal_array array, uint64_t global_index, peal_place *place);

/* The reverse: gives the global index of an element. */
peal_status peal_global_index(peal_place place, uint64_t *global_index);

/* Applies op to one element. `operand` has the array's type; peal_update_value converts one. */
peal_status peal_update(int context, peal_place target, peal_op op, const void *operand);

/* The same, and puts the element's previous value at `result`, in an array of the same type. */
peal_status peal_fetch(int context, peal_place target, peal_op op, const void *operand,
                       peal_place result);

/* Which operand of a bulk call goes with indices[i]. */
typedef enum peal_operand_layout {
    PEAL_PER_INDEX = 0, /* operands[i] */
    PEAL_PER_CALL = 1,  /* operands[0] */
    PEAL_PER_ROW = 2    /* operands[r], where row_starts[r] <= i < row_starts[r + 1] */
} peal_operand_layout;

/* One operation on many elements. Set `size` to sizeof(peal_bulk) and zero what is not used.
 * The macros of peal/typed.h fill this in from the types of their arguments. */
typedef struct peal_bulk {
    size_t size;
    size_t count;           /* of indices, or with PEAL_PER_ROW of rows */
    const void *indices;    /* global; a negative one is out of range */
    const void *operands;   /* converted to the array's type, as by assignment */
    const void *row_starts; /* count + 1 positions in `indices`, none less than the one before */
    void *results;          /* unless NULL, results[i] gets the previous value at indices[i] */
    peal_type index_type, row_start_type; /* integer types; 0 for PEAL_UINT64 */
    peal_type operand_type, result_type;  /* 0 for the array's type */
    peal_operand_layout operand_layout;
    peal_op op;
} peal_bulk;

/* The fastest way in. `results` is any memory of this PE, and must be left alone until the
 * operations are complete. Floating operands for an array of integers, and results of another type
 * than the array's, fail with PEAL_ERR_ARGUMENT. Also PEAL_ERR_OVERFLOW.
 * The bulk and block calls read their input as they go, so no operation may change it meanwhile. */
peal_status peal_bulk_issue(int context, peal_array array, const peal_bulk *bulk);

/* Short forms, for 64-bit indices and one operand of the array's type for each. Previous value i
 * lands i elements after `results`, whose PE is not PEAL_GLOBAL. */
peal_status peal_update_many(int context, peal_array array, const uint64_t *indices, size_t count,
                             peal_op op, const void *operands);
peal_status peal_fetch_many(int context, peal_array array, const uint64_t *indices, size_t count,
                            peal_op op, const void *operands, peal_place results);

/* Copy `count` consecutive items; with PEAL_GLOBAL, consecutive global indices, across PEs. Each
 * item is copied whole, the block is not. `results` is in an array of the same item size, and its
 * PE is not PEAL_GLOBAL. Also PEAL_ERR_OVERFLOW, or PEAL_ERR_LIMIT for items over
 * PEAL_MAX_PAYLOAD. */
peal_status peal_put_block(int context, peal_place target, const void *items, size_t count);
peal_status peal_get_block(int context, peal_place source, size_t count, peal_place results);

/* What a handler is given; valid until it returns. Later versions may add fields at the end. */
typedef struct peal_call {
    int context;         /* the owner's context, for further operations */
    peal_place target;   /* on this PE */
    void *element;       /* the target's address */
    const void *payload; /* aligned to 8 bytes */
    size_t payload_size;
    peal_place reply; /* reply.array is 0 if the caller wants none */
    void *user;       /* as this PE registered it */
} peal_call;

#define PEAL_MAX_PAYLOAD 16384
#define PEAL_VARIABLE_SIZE ((size_t)-1)

/* Defines an operation whose payloads have `payload_size` bytes, or PEAL_VARIABLE_SIZE.
 * Collective. Fails on every PE or on none, also with PEAL_ERR_LIMIT (223 handlers). */
peal_status peal_handler_register(void (*function)(const peal_call *call), size_t payload_size,
                                  void *user, peal_handler *handler);

/* As peal_array_unregister. */
peal_status peal_handler_unregister(peal_handler handler);

/* Runs the handler on the target's owner. `reply` is NULL, or a place that the handler may answer
 * with peal_reply or pass on to a further peal_invoke. Also PEAL_ERR_LIMIT. */
peal_status peal_invoke(int context, peal_place target, peal_handler handler, const void *payload,
                        size_t payload_size, const peal_place *reply);

/* From a handler: puts one item of the reply's array at call->reply. */
peal_status peal_reply(const peal_call *call, const void *item);

/* Sends what the context holds and runs what has arrived. Returns PEAL_OK if it found nothing to
 * do and holds nothing back, otherwise PEAL_PENDING. */
peal_status peal_context_poll(int context);

/* Returns when every operation issued before the barrier has run, with its replies and all that
 * its handlers issued. Every context of every PE calls it. */
peal_status peal_context_barrier(int context);

#ifdef __cplusplus
}
#endif

#include <peal/typed.h>

#endif
