/* The bytes of a file or a pipe, inflated if they start as gzip does. */
#ifndef KMERS_INPUT_H
#define KMERS_INPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <zlib.h>

struct input {
    const char *cause; /* NULL unless reading has failed */
    bool is_gzip;
    FILE *file;
    z_stream stream; /* next_in and avail_in hold what was read ahead, for a plain file too */
    gz_header header;
    bool in_member, lacks_last_block;
    unsigned char extra[2], ahead[1 << 15];
    char message[128];
};

/* "-" is standard input. An offset other than 0 is for plain files. Close it even if this fails. */
void input_open(struct input *input, const char *path, uint64_t offset);

/* Gives fewer than `size` bytes only at the end, or with `cause` set. */
size_t input_read(struct input *input, char *bytes, size_t size);

void input_close(struct input *input);

#endif
