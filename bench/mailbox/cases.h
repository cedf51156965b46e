/* The cases of the mailbox suite. Each function measures one and reports its row. */
#ifndef BENCH_MAILBOX_CASES_H
#define BENCH_MAILBOX_CASES_H

#include "ring/doorbell.h"

enum {
    MAX_CLIENTS = 16384
};

/* One way to find the first set byte; `words` does the same for 32-bit words, if it differs. */
struct form {
    const char *name;
    doorbell_scan *bytes;
    size_t (*words)(const atomic_uint *words, size_t from, size_t count);
};

/* Those that this CPU runs, the scalar one first; then one with no name. */
const struct form *scan_forms(void);

struct mailbox_case {
    char name[40];
    void (*measure)(const struct mailbox_case *present);
    size_t clients;
    const struct form *form;
};

void measure_round_trip(const struct mailbox_case *present);
void measure_pipelined(const struct mailbox_case *present);
void measure_unix_socket(const struct mailbox_case *present);
void measure_tcp_round_trip(const struct mailbox_case *present);
void measure_tcp_pipelined(const struct mailbox_case *present);
void measure_idle_cpu(const struct mailbox_case *present);
void measure_idle_memory(const struct mailbox_case *present);
void measure_scan(const struct mailbox_case *present);

/* The three ways to learn of a message. They need UCX. */
void measure_notify(const struct mailbox_case *present);
void measure_offsets(const struct mailbox_case *present);
void measure_flags(const struct mailbox_case *present);

#endif
