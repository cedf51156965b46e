/* The messages of the key-value example.
 *
 * A request is a verb, the key's length, the key, and for a put the value. A reply is an outcome,
 * and for a get the value. */
#ifndef KV_H
#define KV_H

enum kv_verb {
    KV_GET,
    KV_PUT,
    KV_DELETE
};

enum kv_outcome {
    KV_DONE,
    KV_VALUE,
    KV_MISSING,
    KV_NO_MEMORY
};

#define KV_HEADER 2
#define KV_MAX_KEY 255
#define KV_MAX_MESSAGE (1 << 20)

#endif
