/* A GASNet client chooses its threading when it is compiled, so the other choice has a file. */
#ifndef BENCH_MESSAGES_CLIENT_H
#define BENCH_MESSAGES_CLIENT_H

#include <gasnetex.h>

int start_sequential_client(gex_Client_t *client, gex_EP_t *endpoint, gex_TM_t *team);

#endif
