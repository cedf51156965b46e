/* Holds a form of the doorbell scan to the scalar one, and both to a loop. */
#ifndef PEAL_TESTS_DOORBELL_FORMS_H
#define PEAL_TESTS_DOORBELL_FORMS_H

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "ring/doorbell.h"

static size_t faults_from_every_start(doorbell_scan *scan, const atomic_uchar *bytes, size_t count)
{
    size_t first = count, faults = 0;
    for (size_t from = count + 1; from-- > 0;) {
        if (from < count && bytes[from])
            first = from;
        faults += scan(bytes, from, count) != first;
    }
    return faults;
}

static size_t faults_at_length(doorbell_scan *scan, size_t count)
{
    doorbell_scan *scalar = doorbell_scan_for(CPU_SCALAR);
    uint64_t seed = count << 32;
    /* No larger than promised, so that AddressSanitizer sees a scan that runs over. */
    size_t padded = round_up(count, CACHE_LINE);
    atomic_uchar *bytes =
        memset(aligned_alloc(CACHE_LINE, size_max(padded, CACHE_LINE)), 0, padded);
    size_t faults = faults_from_every_start(scan, bytes, count);
    for (size_t only = 0; only < padded; only++) { /* a byte past the count is not reported */
        size_t from = hash_mix(0, ++seed) % (count + 1);
        bytes[only] = (unsigned char)(1U << only % 8);
        faults += scan(bytes, 0, count) != size_min(only, count);
        faults += scan(bytes, only + 1, count) != count;
        faults += scan(bytes, from, count) != scalar(bytes, from, count);
        bytes[only] = 0;
    }
    for (size_t added = 0; added < size_min(count, 12); added++) {
        size_t at = hash_mix(0, ++seed) % padded;
        bytes[at] = (unsigned char)hash_mix(0, ++seed);
        faults += faults_from_every_start(scan, bytes, count);
    }
    free(bytes);
    return faults;
}

/* Every length to five cache lines and beyond, at every position. */
static size_t faults_in_form(enum cpu_vector form)
{
    doorbell_scan *scan = doorbell_scan_for(form);
    size_t faults = (scan == doorbell_scan_for(CPU_SCALAR)) != (form == CPU_SCALAR);
    for (size_t count = 0; count <= 5 * CACHE_LINE + 1; count++)
        faults += faults_at_length(scan, count);
    return faults + faults_at_length(scan, 4096) + faults_at_length(scan, 4097);
}

#endif
