/* Divides FASTA and FASTQ files among the PEs, and reads them.
 *
 * The PEs share each large plain file, and take gzipped and small ones in turn. PE 0 reads pipes,
 * and files that the others do not see as it does. */
#ifndef KMERS_READS_H
#define KMERS_READS_H

#include "parser.h"

/* The most codes that a consumer gets at once. */
#define READS_PIECE 32768

struct reads {
    struct read_file *files;
    size_t count;
    bool repeatable; /* reads_scan may be called again after it has returned true */
};

/* Collective. Ends the job with a message if a file is missing. */
struct reads reads_open(char *const *paths, size_t count);

/* Passes this PE's share of the bases to `consume`, as the codes of parser.h. Every run of `k`
 * bases in the files comes whole to exactly one PE, though perhaps in several calls. Collective.
 * Ends the job with a message if a file is malformed.
 *
 * Returns false if a file proves to have been divided at a wrong place. The caller then discards
 * what it got and calls again, and one PE reads that file. */
bool reads_scan(struct reads *reads, size_t k,
                void (*consume)(const uint8_t *codes, size_t count, void *user), void *user);

/* Collective. Warns if a file looks like RNA, most of whose k-mers were not counted. */
void reads_close(struct reads *reads);

#endif
