/* The launcher's side of PMI-1. */
#ifndef PEALRUN_PMI_SERVER_H
#define PEALRUN_PMI_SERVER_H

#include "job.h"

void pmi_server_init(const struct job *job);

/* Answers what the PE has sent so far. Does not block. */
void pmi_server_serve(struct job *job, int pe);

#endif
