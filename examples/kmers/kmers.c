/* Counts the canonical k-mers of FASTA and FASTQ files, with a map.
 *
 *     pealcc -O2 *.c -lz -o kmers && pealrun -n 4 ./kmers -k 21 --dump counts.txt reads.fq.gz
 *
 * A k-mer is K bases in a row, packed two bits each into the map's key. It and its reverse
 * complement are counted as one, under whichever comes first in the alphabet. */
#include "dump.h"
#include "fail.h"
#include "reads.h"

#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <peal.h>
#include <string.h>

static const char usage[] =
    "usage: kmers [-k K] [--dump FILE] READS...\n"
    "Counts canonical k-mers, and prints 'distinct N total M'.\n"
    "  -k K         bases in a k-mer, from 1 to 32; the default is 31\n"
    "  --dump FILE  also write a line 'KMER COUNT' for each, in no particular order\n"
    "  READS        FASTA or FASTQ, plain or gzipped; - is standard input\n"
    "A k-mer with any letter but A, C, G or T, in either case, is not counted.\n";

/* As the type of the values, this makes the map a set. */
#define NO_COUNTS PEAL_BYTES

/* A call with so many keys combines the frequent ones, such as AAA...A, before it sends them. */
#define KMERS_PER_CALL 32768

static uint64_t kmers[KMERS_PER_CALL + READS_PIECE];

struct counter {
    size_t k;
    peal_map map;
    peal_type count_type;
    uint64_t forward, reverse, run; /* the latest k bases on each strand, and the bases in a row */
    uint64_t total, sum;            /* of the k-mers that were read, and of the map's counts */
    size_t waiting;                 /* in `kmers` */
};

static void send_kmers(struct counter *counter)
{
    peal_map_op op = counter->count_type == NO_COUNTS ? PEAL_MAP_PUT : PEAL_MAP_INC;
    require_here(peal_map_update_many(0, counter->map, op, kmers, NULL, counter->waiting, NULL));
    counter->total += counter->waiting;
    counter->waiting = 0;
}

static void count_kmers(const uint8_t *codes, size_t count, void *user)
{
    struct counter *counter = user;
    uint64_t k = counter->k, mask = UINT64_MAX >> (64 - 2 * k);
    uint64_t forward = counter->forward, reverse = counter->reverse, run = counter->run;
    const uint64_t complements[NO_BASE + 1] = {3ULL << (2 * k - 2), 2ULL << (2 * k - 2),
                                               1ULL << (2 * k - 2)};
    size_t waiting = counter->waiting;
    for (size_t i = 0; i < count; i++) {
        forward = (forward << 2 | (codes[i] & 3)) & mask;
        reverse = reverse >> 2 | complements[codes[i]];
        run = codes[i] == NO_BASE ? 0 : run + 1;
        kmers[waiting] = forward < reverse ? forward : reverse;
        waiting += run >= k;
    }
    counter->forward = forward;
    counter->reverse = reverse;
    counter->run = run;
    counter->waiting = waiting;
    if (waiting >= KMERS_PER_CALL)
        send_kmers(counter);
}

static void add_count(const peal_map_entry *entry, void *user)
{
    struct counter *counter = user;
    counter->sum += count_of(entry, counter->count_type);
}

/* Fills a new map. Returns false if a count has wrapped round, which leaves their sum short. */
static bool count_reads(struct counter *counter, struct reads *reads, peal_type count_type)
{
    peal_map_options options = {.size = sizeof options, .value_type = count_type};
    *counter = (struct counter){.k = counter->k, .count_type = count_type};
    require(peal_map_create(&options, &counter->map));
    while (!reads_scan(reads, counter->k, count_kmers, counter)) {
        require(peal_map_clear(counter->map));
        counter->total = counter->waiting = 0;
    }
    send_kmers(counter);
    require(peal_allreduce(&counter->total, 1, PEAL_UINT64, PEAL_ADD));
    if (count_type != PEAL_UINT32 || counter->total <= UINT32_MAX)
        return true;
    require(peal_map_for_each(counter->map, add_count, counter));
    require(peal_allreduce(&counter->sum, 1, PEAL_UINT64, PEAL_ADD));
    return counter->sum == counter->total;
}

_Noreturn static void end_with_usage(const char *mistake)
{
    if (peal_my_pe() == 0 && mistake)
        fprintf(stderr, "kmers: %s\n%s", mistake, usage);
    else if (peal_my_pe() == 0)
        fputs(usage, stdout);
    fflush(stdout);
    peal_finalize();
    exit(mistake ? 2 : 0);
}

static void parse_options(int argc, char **argv, size_t *k, const char **dump)
{
    static const struct option options[] = {
        {"dump", required_argument, NULL, 'd'}, {"help", no_argument, NULL, 'h'}, {0}};
    opterr = peal_my_pe() == 0;
    for (int option; (option = getopt_long(argc, argv, "k:h", options, NULL)) != -1;) {
        char *end;
        if (option == 'd')
            *dump = optarg;
        else if (option != 'k')
            end_with_usage(option == 'h' ? NULL : "bad option");
        else if ((*k = strtoul(optarg, &end, 10)) < 1 || *k > 32 || *end)
            end_with_usage("K must be from 1 to 32");
    }
    if (optind == argc)
        end_with_usage("no reads were given");
}

int main(int argc, char **argv)
{
    require_here(peal_init());
    struct counter counter = {.k = 31};
    const char *dump = NULL;
    parse_options(argc, argv, &counter.k, &dump);
    struct reads reads = reads_open(argv + optind, (size_t)(argc - optind));
    if (dump)
        dump_check(dump, argv + optind, reads.count);

    /* Memory limits the input, so the values are as small as can be. Only a dump needs each k-mer's
     * count. 32 bits nearly always suffice, and are tried if the files can be read again. */
    peal_type count_type = !dump ? NO_COUNTS : reads.repeatable ? PEAL_UINT32 : PEAL_UINT64;
    if (!count_reads(&counter, &reads, count_type)) {
        require(peal_map_destroy(counter.map));
        count_reads(&counter, &reads, PEAL_UINT64);
    }
    reads_close(&reads);

    uint64_t distinct;
    require(peal_map_size(counter.map, &distinct));
    if (dump)
        dump_write(dump, counter.map, counter.count_type, counter.k);
    if (peal_my_pe() == 0)
        printf("distinct %" PRIu64 " total %" PRIu64 "\n", distinct, counter.total);
    fail_with_pe_0("standard output", fflush(stdout) != 0 ? strerror(errno) : NULL);
    require(peal_finalize());
    return 0;
}
