/* pealrun's part in the report of the job's traffic, which PE 0 ordinarily writes. */
#ifndef PEALRUN_REPORT_H
#define PEALRUN_REPORT_H

#include "job.h"
#include "options.h"

/* Before the PEs start. */
void report_open(const struct options *options);

/* After they have gone. Writes the report if they counted but did not come to that, and fails a job
 * that was given --report and has none. */
void report_close(struct job *job, const struct options *options);

#endif
