/* The report that PEAL_REPORT asks for. The first two calls are collective, and PE 0's setting
 * decides. */
#ifndef PEAL_REPORT_REPORT_H
#define PEAL_REPORT_REPORT_H

/* Starts counting, or ends the job if the report could not be written. */
void report_open(void);

/* Gathers the counts on PE 0, which writes the file. Messages must still flow. */
void report_write(void);

/* For a job that ends without report_write. PE 0 writes its own counts, unless pealrun will write
 * all. */
void report_write_early(void);

/* From a destructor. Turns an exit status of 0 into 1 if the report could not be written. The
 * failure waits until then so that the program can finish its own output. */
void report_at_exit(void);

#endif
