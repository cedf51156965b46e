/* Peal's one interface to UCX, for the job's transport and the mailbox's RDMA route.
 *
 * It names none of UCX's headers, so its users compile the same with UCX and without. An error is
 * UCX's description of it, a string constant, and NULL means success. A worker and all that belongs
 * to it are used by one thread at a time. */
#ifndef PEAL_UCX_UCX_H
#define PEAL_UCX_UCX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An active message that has arrived whole. Its pointers are valid until the handler returns. */
struct ucx_message {
    const void *header;
    size_t header_size;
    void *data;
    size_t size;
    bool is_rendezvous; /* the data is still with the sender, and only `fetch` can use `data` */
};

struct ucx_worker {
    /* Set by the caller before `open`. The handler runs inside `progress`. */
    void (*on_message)(struct ucx_worker *worker, const struct ucx_message *message);

    int fd;        /* after `arm`, becomes readable when there is work */
    void *address; /* for other workers to connect to */
    size_t address_size;
    struct ucp_context *context;
    struct ucp_worker *handle;
    struct ucx_registration *registrations;
};

struct ucx_options {
    const char *devices;    /* overrides UCX_NET_DEVICES, unless NULL */
    const char *transports; /* used if UCX_TLS is not set */
    size_t n_endpoints;     /* an estimate, or 0 */
    bool one_sided;         /* `copy` will be used */
};

struct ucx_failure {
    const char *error;
    const char *step; /* follows "UCX cannot"; NULL if UCX could not even be loaded */
};

struct ucx_endpoint {
    /* Set by the caller before `connect`. It is called if the connection fails later. */
    void (*on_error)(struct ucx_endpoint *endpoint, const char *error);
    struct ucp_ep *handle;  /* NULL while not connected */
    struct ucx_rkey *rkeys; /* from `attach` */
};

/* The caller makes this the first member of its record of an operation, and keeps it until `done`
 * has run. That happens once for each operation: inside `progress`, or else with `immediate` set,
 * before the call that starts the operation returns. Operations may share a request. */
struct ucx_request {
    void (*done)(struct ucx_request *request, const char *error, bool immediate);
};

/* A put or a get. */
struct ucx_copy {
    bool is_put;
    void *local;
    const struct ucx_rkey *rkey;
    uint64_t address; /* of the remote bytes, as their owner addresses them */
    size_t size;
};

struct ucx_interface {
    /* False in a build without UCX, and in a child of a process that had loaded it. */
    bool (*is_available)(void);

    /* Loads UCX on first use, and makes a context with one worker. A failure leaves nothing open.
     * Without UCX this always fails, and the members below it are NULL. */
    struct ucx_failure (*open)(struct ucx_worker *worker, struct ucx_options options);
    void (*close)(struct ucx_worker *worker);

    /* Runs handlers and completions. True if anything happened. */
    bool (*progress)(struct ucx_worker *worker);

    /* Prepares to sleep on the descriptor. Sets *busy if `progress` must be called first. */
    const char *(*arm)(struct ucx_worker *worker, bool *busy);

    /* Makes the descriptor readable. Any thread may call this one at any time. */
    void (*wake)(struct ucx_worker *worker);

    const char *(*connect)(struct ucx_worker *worker, struct ucx_endpoint *endpoint,
                           const void *address);

    /* Registers memory until the worker closes, and gives the key that lets others reach it. If the
     * network refuses the memory, that is no error, and *key is left alone. */
    const char *(*expose)(struct ucx_worker *worker, void *base, size_t size, void **key,
                          size_t *key_size);

    /* Unpacks the other side's key into a remote key (rkey), which lasts until `disconnect`. */
    const char *(*attach)(struct ucx_endpoint *endpoint, const void *key, struct ucx_rkey **rkey);

    /* The rest start an operation, and also return the error of one that fails at once. UCX reads
     * and writes their buffers, a message's header too, until the request is done. */
    const char *(*send)(struct ucx_endpoint *endpoint, const struct ucx_message *message,
                        struct ucx_request *request);
    const char *(*fetch)(struct ucx_worker *worker, const struct ucx_message *rendezvous,
                         void *target, struct ucx_request *request);
    const char *(*copy)(const struct ucx_copy *copy, struct ucx_request *request);

    /* Done when the other side has everything that was started before. */
    const char *(*flush)(struct ucx_endpoint *endpoint, struct ucx_request *request);

    /* Closes the connection without telling the other side, and cancels what is in flight. */
    const char *(*disconnect)(struct ucx_endpoint *endpoint, struct ucx_request *request);
};

extern const struct ucx_interface ucx;

#endif
