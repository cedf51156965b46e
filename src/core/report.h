/* The report that PEAL_REPORT asks for. Both calls are collective, and PE 0's setting decides. */
#ifndef PEAL_CORE_REPORT_H
#define PEAL_CORE_REPORT_H

/* Starts counting, or ends the job if the report could not be written. */
void report_open(void);

/* Gathers the counts on PE 0, which writes the file. Messages must still flow. */
void report_write(void);

#endif
