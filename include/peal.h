/* Peal's native interface: the job, symmetric memory, regions and aggregation. A job is a set of
 * processes, called PEs (processing elements) and numbered from 0.
 *
 * These conventions hold in peal/mailbox.h and peal/queue.h too:
 *
 * - A call that can fail returns a peal_status, and gives its result through its last argument.
 * - The object of a call comes first, but peal_put and peal_get order their pointers like memcpy.
 * - Peal keeps no pointer to a caller's options, keys or operands. A pointer that Peal hands out is
 *   released by the matching call, never by free.
 * - An options struct starts with its own size, and 0 in any other field selects the default. So it
 *   can grow: a field beyond the caller's size counts as 0, and a field that the library does not
 *   know must be 0.
 *
 * In this header, a call that returns an error has written and queued nothing. A call marked
 * "collective" is made by one thread of every PE, in the same order on all, and not from a handler.
 * Any thread may make the other calls. A call that needs the job fails with PEAL_ERR_STATE before
 * peal_init and after the last peal_finalize. */
#ifndef PEAL_H
#define PEAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The result of a call. Errors are negative. */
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

/* The type of a word or of an array's elements. */
typedef enum peal_type {
    PEAL_BYTES = 0, /* opaque items: block transfers and handlers only */
    PEAL_INT32 = 1,
    PEAL_UINT32 = 2,
    PEAL_INT64 = 3,
    PEAL_UINT64 = 4,
    PEAL_DOUBLE = 5, /* the floating types take put, get, swap, add, min and max */
    PEAL_FLOAT = 6
} peal_type;

/* A built-in operation on one word. Its operand is one value of the word's type, except where
 * noted. Integer arithmetic wraps around. */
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

/* Returns a short description of a status. It never returns NULL, and needs no job. */
const char *peal_status_string(peal_status status);

/* Returns the library's version, such as "1.2.0". It needs no job. */
const char *peal_version(void);

/* ---- The job ---- */

/* Joins the job, or makes a job of one PE if no launcher started the program. Collective. Calls
 * are counted, together with those of shmem_init. Fails with PEAL_ERR_SETTING, after naming the bad
 * variable on standard error. A job that cannot start for any other reason ends with a message. */
peal_status peal_init(void);

/* Waits for every PE, and undoes one peal_init. The last such call releases the heap and every
 * handle. Collective. Fails with PEAL_ERR_STATE. */
peal_status peal_finalize(void);

/* Return this PE's number and the number of PEs in the job, or -1 while Peal is not running. */
int peal_my_pe(void);
int peal_n_pes(void);

/* Completes this PE's one-sided operations and waits for every PE. It also completes aggregated
 * operations, unless another thread holds a context. Collective. Fails with PEAL_ERR_STATE, or
 * after doing all that with PEAL_ERR_MEMORY, as peal_context_barrier does. */
peal_status peal_barrier(void);

/* ---- Symmetric memory: the heap, and the program's global and static variables ---- */

/* Allocates zeroed symmetric memory, aligned to 64 bytes. A size of 0 gives NULL. Collective; the
 * job ends if the PEs' sizes differ. Fails with PEAL_ERR_ARGUMENT if `memory` is NULL, or with
 * PEAL_ERR_MEMORY, which every PE then returns. */
peal_status peal_alloc(size_t size, void **memory);

/* Frees memory from peal_alloc; NULL is allowed. An array that is registered in that memory takes
 * no further operations. Collective. Fails with PEAL_ERR_ADDRESS. */
peal_status peal_free(void *memory);

/* Copy `size` bytes to or from the symmetric memory of `pe`, which the caller names by its own
 * address for the same object. A get has its data when it returns. A put's source may be reused
 * when it returns, and its data has arrived after a flush. They fail with PEAL_ERR_PE,
 * PEAL_ERR_ADDRESS, PEAL_ERR_OVERFLOW or PEAL_ERR_ARGUMENT. */
peal_status peal_put(int pe, void *target, const void *source, size_t size);
peal_status peal_get(int pe, void *target, const void *source, size_t size);

/* Applies `op` atomically to one symmetric word on `pe`. If `old` is not NULL, the call waits and
 * stores the previous value there. Otherwise the operation is complete after a flush. Fails as
 * peal_put does, or with PEAL_ERR_ALIGNMENT. */
peal_status peal_atomic(int pe, void *target, peal_type type, peal_op op, const void *operand,
                        void *old);

/* Wait until this PE's earlier one-sided operations on one PE, or on all PEs, are complete. They
 * fail with PEAL_ERR_PE or PEAL_ERR_STATE. They also report, once, the error of a posted operation
 * on a region. */
peal_status peal_flush(int pe);
peal_status peal_flush_all(void);

/* ---- Regions: any memory as a target, with no collective call ----
 *
 * An access fails at once with PEAL_ERR_HANDLE (not a key of this job), PEAL_ERR_RANGE,
 * PEAL_ERR_ALIGNMENT or PEAL_ERR_ARGUMENT. If the region has been unregistered, the access writes
 * nothing and its completion reports PEAL_ERR_HANDLE, though a long put that is under way at that
 * moment may be left partly done. A posted operation's error is reported by the next flush;
 * finalizing without that flush ends the job. Operands and a put's source are copied before the
 * call returns. */

/* Names a region. It is plain bytes, which may be passed to another PE in any way. */
typedef struct peal_key {
    uint64_t opaque[6];
} peal_key;

/* A non-blocking access that the caller can test or wait for. */
typedef struct peal_request peal_request;

/* Makes an access non-blocking. Set `size` to sizeof(peal_async) and zero what is not used.
 * With neither a request nor a callback the operation is posted: it is complete after a flush. */
typedef struct peal_async {
    size_t size;
    /* Unless NULL, receives a request, which peal_request_test or peal_request_wait must end. */
    peal_request **request;
    /* Unless NULL, runs once when the operation is complete, inside some thread's later
     * peal_progress, peal_request_test, peal_request_wait or flush. It may call Peal. */
    void (*callback)(peal_status status, void *user);
    void *user; /* passed to the callback */
} peal_async;

/* Lets other PEs access `size` bytes of this PE's memory, and gives the key that they need. Any
 * readable and writable memory will do. Fails with PEAL_ERR_ARGUMENT, PEAL_ERR_OVERFLOW or
 * PEAL_ERR_LIMIT (65,534 regions). */
peal_status peal_region_register(void *memory, size_t size, peal_key *key);

/* Withdraws a region, whose memory may then be freed. Only the PE that registered it may call this.
 * Fails with PEAL_ERR_HANDLE, or with PEAL_ERR_ARGUMENT if `key` is NULL. */
peal_status peal_region_unregister(const peal_key *key);

/* Access a region at `offset` bytes from its start. With `async` NULL they behave as peal_put,
 * peal_get and peal_atomic do: a call that fetches waits, and the others are posted. They fail with
 * PEAL_ERR_HANDLE, PEAL_ERR_RANGE, PEAL_ERR_ALIGNMENT or PEAL_ERR_ARGUMENT. */
peal_status peal_region_put(const peal_key *key, size_t offset, const void *source, size_t size,
                            const peal_async *async);
peal_status peal_region_get(const peal_key *key, size_t offset, void *target, size_t size,
                            const peal_async *async);
peal_status peal_region_atomic(const peal_key *key, size_t offset, peal_type type, peal_op op,
                               const void *operand, void *old, const peal_async *async);

/* End a request. While its operation is in flight, peal_request_test returns PEAL_PENDING and
 * peal_request_wait waits. Once it is complete, each frees the request, sets *request to NULL and
 * returns the operation's status. They fail with PEAL_ERR_ARGUMENT if there is no request. */
peal_status peal_request_test(peal_request **request);
peal_status peal_request_wait(peal_request **request);

/* Runs the callbacks of operations that have completed. Operations complete without this call.
 * Fails with PEAL_ERR_STATE. */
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
 * A context is a number from 0, used by one thread at a time. The usual errors, which any call here
 * may return, are PEAL_ERR_HANDLE (no such context, array or handler), PEAL_ERR_PE, PEAL_ERR_RANGE
 * and PEAL_ERR_ARGUMENT. Handlers may issue operations. In a handler, the collective calls, the
 * barrier and the poll fail with PEAL_ERR_STATE. */

/* The handle of a registered array. It is never 0. */
typedef uint32_t peal_array;

/* The handle of a registered handler. It is never 0. */
typedef uint32_t peal_handler;

/* How an array's global indices map to PEs. */
typedef enum peal_distribution {
    PEAL_BLOCK = 0, /* global indices run through PE 0's elements, then PE 1's, and so on */
    PEAL_CYCLIC = 1 /* global index i is element i / n_pes of PE i % n_pes */
} peal_distribution;

/* Describes an array. Set `size` to sizeof(peal_array_options) and zero what is not used. */
typedef struct peal_array_options {
    size_t size;
    peal_type type;
    peal_distribution distribution;
    size_t item_size; /* for PEAL_BYTES; otherwise 0 or the type's size */
} peal_array_options;

/* Given as a place's PE, says that the index is global. The array's distribution then decides
 * which PE holds the element. */
#define PEAL_GLOBAL (-0x7fffff00)

/* One element of an array: a PE and an index there, or PEAL_GLOBAL and a global index. */
typedef struct peal_place {
    peal_array array;
    int pe;
    uint64_t index;
} peal_place;

/* Returns the place with this array, PE and index. It checks nothing. */
static inline peal_place peal_at(peal_array peal_of, int peal_pe, uint64_t peal_index)
{
    peal_place peal_made = {peal_of, peal_pe, peal_index};
    return peal_made;
}

/* Sets the number of contexts on each PE, which is 1 at first. Collective. Fails on every PE with
 * PEAL_ERR_ARGUMENT if the count is outside 1 to 1024, or differs between PEs. */
peal_status peal_contexts_set(int count);

/* Registers `count` elements of any memory as this PE's part of an array. Counts may differ between
 * PEs, but options may not. Collective. Fails on every PE or on none, with PEAL_ERR_ARGUMENT,
 * PEAL_ERR_ALIGNMENT, PEAL_ERR_OVERFLOW or PEAL_ERR_LIMIT (16,128 arrays). */
peal_status peal_array_register(void *memory, uint64_t count, const peal_array_options *options,
                                peal_array *array);

/* Completes all aggregated operations and releases the array's handle. Collective. Fails on every
 * PE or on none, with PEAL_ERR_HANDLE, or with PEAL_ERR_ARGUMENT if the PEs name different arrays.
 */
peal_status peal_array_unregister(peal_array array);

/* Gives the PE that holds a global index, and the index there. Fails with PEAL_ERR_HANDLE,
 * PEAL_ERR_RANGE or PEAL_ERR_ARGUMENT. */
peal_status peal_locate(peal_array array, uint64_t global_index, peal_place *place);

/* Gives the global index of an element. Fails as peal_locate does, or with PEAL_ERR_PE. */
peal_status peal_global_index(peal_place place, uint64_t *global_index);

/* Issues `op` on one element. `operand` points to a value of the array's type; peal_update_value
 * converts from other types. Fails with PEAL_ERR_ARGUMENT if `op` is PEAL_GET or does not exist for
 * that type, or with PEAL_ERR_HANDLE, PEAL_ERR_PE or PEAL_ERR_RANGE. */
peal_status peal_update(int context, peal_place target, peal_op op, const void *operand);

/* Issues `op` on one element, and puts the element's previous value at `result`, which is in an
 * array of the same type. Takes PEAL_GET too, and otherwise fails as peal_update does. */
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

/* Issues one operation on many elements, which is the fastest way to aggregate. It checks every
 * index before it issues any. It reads its input while operations run, so no operation may change
 * that input. `results` is any memory of this PE, and must be left alone until the operations are
 * complete. Floating operands for an array of integers, and results of another type than the
 * array's, fail with PEAL_ERR_ARGUMENT. It also fails with PEAL_ERR_HANDLE, PEAL_ERR_RANGE,
 * PEAL_ERR_OVERFLOW or, for unaligned results, PEAL_ERR_ALIGNMENT. */
peal_status peal_bulk_issue(int context, peal_array array, const peal_bulk *bulk);

/* Short forms of peal_bulk_issue, for 64-bit indices with one operand of the array's type each.
 * peal_fetch_many puts previous value i at the element i places after `results`. They fail as
 * peal_bulk_issue does, or with PEAL_ERR_PE if the PE of `results` is not a PE's number. */
peal_status peal_update_many(int context, peal_array array, const uint64_t *indices, size_t count,
                             peal_op op, const void *operands);
peal_status peal_fetch_many(int context, peal_array array, const uint64_t *indices, size_t count,
                            peal_op op, const void *operands, peal_place results);

/* Copy `count` consecutive items to or from an array. With PEAL_GLOBAL the global indices are
 * consecutive, so a block may span PEs. Each item is copied as a whole, but the block is not. No
 * operation may change `items` during the call. `results` is in an array of the same item size, and
 * its PE is not PEAL_GLOBAL. Besides the usual errors, they fail with PEAL_ERR_OVERFLOW, or with
 * PEAL_ERR_LIMIT for items larger than PEAL_MAX_PAYLOAD. */
peal_status peal_put_block(int context, peal_place target, const void *items, size_t count);
peal_status peal_get_block(int context, peal_place source, size_t count, peal_place results);

/* A handler's argument, valid until the handler returns. Later versions may add fields. */
typedef struct peal_call {
    int context;         /* the owner's context, for further operations */
    peal_place target;   /* on this PE */
    void *element;       /* the target's address */
    const void *payload; /* aligned to 8 bytes */
    size_t payload_size;
    peal_place reply; /* reply.array is 0 if the caller wants none */
    void *user;       /* as this PE registered it */
} peal_call;

/* The largest payload of a handler, and the largest item of a block copy, in bytes. */
#define PEAL_MAX_PAYLOAD 16384

/* Given as a handler's payload size, lets each peal_invoke choose its own. */
#define PEAL_VARIABLE_SIZE ((size_t)-1)

/* Registers a function as an operation whose payloads have `payload_size` bytes, or any size for
 * PEAL_VARIABLE_SIZE. Each call of the function receives `user`. Collective. Fails on every PE or
 * on none, with PEAL_ERR_ARGUMENT or PEAL_ERR_LIMIT (16,128 handlers, or too large a payload). */
peal_status peal_handler_register(void (*function)(const peal_call *call), size_t payload_size,
                                  void *user, peal_handler *handler);

/* Completes all aggregated operations and releases the handler's handle. Collective. Fails as
 * peal_array_unregister does. */
peal_status peal_handler_unregister(peal_handler handler);

/* Issues a call of the handler, which the target's owner will run. `reply` is NULL, or a place that
 * the handler may answer with peal_reply or pass on to a further peal_invoke. Besides the usual
 * errors, it fails with PEAL_ERR_LIMIT for a payload larger than PEAL_MAX_PAYLOAD. */
peal_status peal_invoke(int context, peal_place target, peal_handler handler, const void *payload,
                        size_t payload_size, const peal_place *reply);

/* Puts one item, of the reply array's item size, at call->reply. Only a handler may call this.
 * Fails with PEAL_ERR_ARGUMENT if the invoker asked for no reply, or as peal_put_block does. */
peal_status peal_reply(const peal_call *call, const void *item);

/* Sends the operations that the context has buffered, and runs those that have arrived. Returns
 * PEAL_OK if there was nothing to do and nothing is left to send, and otherwise PEAL_PENDING. Fails
 * with PEAL_ERR_HANDLE, or with PEAL_ERR_STATE in a handler. */
peal_status peal_context_poll(int context);

/* Returns when every operation issued before the barrier has run, with its replies and all that
 * its handlers issued. Every context of every PE calls it. Fails as peal_context_poll does. If a
 * map has dropped updates since the last such report, all get PEAL_ERR_MEMORY, after the wait. */
peal_status peal_context_barrier(int context);

/* Returns a number that grows each time that a call of any kind completes the context's operations.
 * Read it just after the call that issues an operation: the result is ready once the number has
 * changed. It never fails, and needs no job. It does not change while there is no such context. */
uint64_t peal_context_phase(int context);

#ifdef __cplusplus
}
#endif

#include <peal/collectives.h>
#include <peal/map.h>
#include <peal/stream.h>
#include <peal/typed.h>

#endif
