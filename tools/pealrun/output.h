/* Forwards the PEs' standard output and error by whole lines. */
#ifndef PEALRUN_OUTPUT_H
#define PEALRUN_OUTPUT_H

void output_init(int n_pes);

/* A new descriptor, closed on exec, whose lines go to `target`: STDOUT_FILENO or STDERR_FILENO.
 * -1 on failure. */
int output_open(int target);

/* Starts forwarding, in a thread, so that a slow reader cannot hold up signals or PMI. Returns a
 * descriptor that yields an `int` errno if a write fails, and ends when forwarding has. */
int output_start(void);

/* Makes the thread write `text` to standard error, and free it. It replaces any not yet written. */
void output_message(char *text);

/* Makes the thread forward what was written so far, then write `messages` to standard error and
 * stop. It does not wait for the end of any stream, which a PE's orphan may hold open. */
void output_finish(const char *messages);

#endif
