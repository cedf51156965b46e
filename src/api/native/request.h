/* The requests and callbacks of peal.h. */
#ifndef PEAL_API_NATIVE_REQUEST_H
#define PEAL_API_NATIVE_REQUEST_H

#include "rma/completion.h"

/* A completion for an operation on `pe`, to be released once it is issued; NULL if `async` asks
 * for none. Hands out the request. `async` is NULL, or has this library's size. */
struct completion *request_begin(int pe, const peal_async *async);

#endif
