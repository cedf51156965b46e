/* Carries a channel between hosts, through UCX. Without UCX, network_open fails. */
#ifndef PEAL_MAILBOX_LINK_H
#define PEAL_MAILBOX_LINK_H

#include <peal/mailbox.h>
#include <stdbool.h>

#include "mailbox/protocol.h"

struct channel;
struct network; /* a UCX worker: a server has one, and so has each client */
struct link;

/* Uses the devices that go with the socket's own address. A server gives its porch. */
peal_status network_open(int socket, struct porch *porch, size_t porch_size,
                         struct network **network);

/* After every link has been closed. Waits for those that linger. */
void network_close(struct network *network);

/* Moves data, and rings the doorbell of each link that has news. True if anything happened. */
bool network_progress(struct network *network);

/* The same, until nothing more happens or a busy network has had its share. */
void network_catch_up(struct network *network);

/* Closed links count until they are freed, which takes progress. */
bool network_has_links(const struct network *network);

/* Tells the other sides that one-sided writes will go unseen, and arms the descriptor. Returns how
 * many nanoseconds the caller may then sleep before it looks again, which may be 0. */
uint64_t network_arm(struct network *network);
int network_fd(const struct network *network);

/* Gives the channel a link, and makes the card that the other side's link_connect needs, for the
 * caller to free. A link that fails shuts the socket down. A server gives the client's slot. */
peal_status link_open(struct network *network, struct channel *channel, int socket, uint32_t slot,
                      void **card, size_t *card_size);
peal_status link_connect(struct link *link, const void *card, size_t card_size);
bool link_is_ready(const struct link *link);
peal_connection_route link_route(const struct link *link);

/* Each takes over the channel, and closes it when UCX has let go. The first takes the socket too,
 * and gives what was sent a second to arrive. */
void link_close(struct link *link);
void link_abandon(struct link *link);

/* After committing: sends what is new in the ring. A long message's bytes go first. */
void link_send(struct link *link);
void link_send_long(struct link *link, size_t offset, size_t size);

/* Whether UCX still holds something of ours, which needs progress to leave. */
bool link_is_sending(const struct link *link);

/* Takes note of the room that the other side has made. */
void link_refresh(struct link *link);

/* Whether the ring's next message has arrived whole; and the bytes of the next long one. */
bool link_has_message(struct link *link);
bool link_has_long(const struct link *link, size_t size);

/* After consuming a message, with its size if it was long. */
void link_consumed(struct link *link, size_t long_size);

/* Whether no long message is on its way in either direction. */
bool link_is_quiet(const struct link *link);

#endif
