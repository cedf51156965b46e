/* PE 0 normally writes the traffic report. pealrun writes it for a job that ends early. */
#ifndef PEALRUN_REPORT_H
#define PEALRUN_REPORT_H

#include "job.h"
#include "options.h"

/* Call before the PEs start. */
void report_open(const struct options *options);

/* Call after the PEs have exited. Writes the report if they counted traffic but did not write one.
 * Fails the job if --report was given and there is still no report. */
void report_close(struct job *job, const struct options *options);

#endif
