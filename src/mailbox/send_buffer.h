/* Gathers a burst of small frames for one system call.
 *
 * The owner of the socket normally sends them, before it next waits. In case it does something else
 * for a long time, a thread sends whatever it finds each millisecond. That thread runs only while
 * there are bursts. */
#ifndef PEAL_MAILBOX_SEND_BUFFER_H
#define PEAL_MAILBOX_SEND_BUFFER_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/uio.h>

#define SEND_BUFFER_CAPACITY ((size_t)8 << 10)

struct send_buffer;

/* NULL if there is no memory. */
struct send_buffer *send_buffer_create(int socket);
void send_buffer_destroy(struct send_buffer *buffer); /* NULL is allowed */

/* Appends both parts. False, having done nothing, if they do not fit or the thread cannot start. */
bool send_buffer_add(struct send_buffer *buffer, const struct iovec parts[2]);

/* Empties the buffer. Returns what the socket did not take, which is valid until the next add. */
struct iovec send_buffer_flush(struct send_buffer *buffer);

/* Does the thread's work at once, under mailbox_lock. Returns how many bytes found no room. */
size_t send_buffer_flush_at_exit(void);

#endif
