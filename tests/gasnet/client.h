/* The client that the GASNet-EX tests share. */
#ifndef PEAL_TESTS_GASNET_CLIENT_H
#define PEAL_TESTS_GASNET_CLIENT_H

#include "harness/job.h"

#include <gasnetex.h>

#define SEGMENT_SIZE (10 * MIB)
#define ANY_SHORT (GEX_FLAG_AM_SHORT | GEX_FLAG_AM_REQREP)
#define ANY_PAYLOAD (GEX_FLAG_AM_MEDLONG | GEX_FLAG_AM_REQREP)

extern gex_Client_t client;
extern gex_EP_t endpoint;
extern gex_TM_t world;
extern gex_Segment_t segment;
extern int next_pe, previous_pe;

void start_client(void);
void barrier(void);

/* As its owner addresses it. */
char *segment_of(int pe);

/* Collective, so that every PE has the handler on return. */
void add_handler(gex_AM_Index_t *index, gex_AM_Fn_t function, gex_Flags_t flags, unsigned n_args);

gex_Token_Info_t info_of(gex_Token_t token);

extern const test_case message_cases[], flood_cases[], thread_cases[], access_cases[],
    collective_cases[], query_cases[];

#endif
