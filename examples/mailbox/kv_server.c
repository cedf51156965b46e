/* kv-server ADDRESS: a key-value store behind a mailbox, until SIGINT or SIGTERM. */
#include <peal/mailbox.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>

#include "kv.h"

#define BUCKETS 65536
#define SPIN_NS 100000 /* in the mailbox, before waiting in poll */

struct entry {
    struct entry *next;
    size_t key_size, value_size;
    unsigned char bytes[]; /* the key, then the value */
};

static struct entry *buckets[BUCKETS];

/* The link that points to the key's entry, or to NULL if it has none. */
static struct entry **find(const unsigned char *key, size_t size)
{
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ key[i]) * 16777619U;
    struct entry **link = &buckets[hash % BUCKETS];
    while (*link && ((*link)->key_size != size || memcmp((*link)->bytes, key, size) != 0))
        link = &(*link)->next;
    return link;
}

static unsigned char erase(struct entry **link)
{
    struct entry *entry = *link;
    if (!entry)
        return KV_MISSING;
    *link = entry->next;
    free(entry);
    return KV_DONE;
}

static unsigned char store(struct entry **link, const void *bytes, size_t key_size, size_t size)
{
    struct entry *entry = malloc(sizeof *entry + size);
    if (!entry)
        return KV_NO_MEMORY;
    erase(link);
    *entry = (struct entry){*link, key_size, size - key_size};
    memcpy(entry->bytes, bytes, size);
    *link = entry;
    return KV_DONE;
}

/* The value is copied once, straight into the client's memory. */
static peal_status send_value(peal_mailbox *mailbox, peal_mailbox_client client,
                              const struct entry *entry)
{
    void *room;
    peal_status status = peal_mailbox_reserve(mailbox, client, 1 + entry->value_size, &room);
    if (status != PEAL_OK)
        return status;
    *(unsigned char *)room = KV_VALUE;
    memcpy((char *)room + 1, entry->bytes + entry->key_size, entry->value_size);
    return peal_mailbox_commit(mailbox, client, 1 + entry->value_size);
}

static peal_status answer(peal_mailbox *mailbox, const peal_mailbox_event *event)
{
    const unsigned char *request = event->data;
    if (event->size < KV_HEADER || request[0] > KV_DELETE || request[1] > event->size - KV_HEADER)
        return PEAL_ERR_PROTOCOL;
    struct entry **link = find(request + KV_HEADER, request[1]);
    if (request[0] == KV_GET && *link)
        return send_value(mailbox, event->client, *link);
    unsigned char outcome = KV_MISSING;
    if (request[0] == KV_PUT)
        outcome = store(link, request + KV_HEADER, request[1], event->size - KV_HEADER);
    else if (request[0] == KV_DELETE)
        outcome = erase(link);
    return peal_mailbox_reply(mailbox, event->client, &outcome, 1);
}

static int watch_for_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    return signalfd(-1, &signals, 0);
}

static void serve(peal_mailbox *mailbox, int signals)
{
    struct pollfd sources[] = {{signals, POLLIN, 0}, {peal_mailbox_fd(mailbox), POLLIN, 0}};
    while (!sources[0].revents) {
        /* Signals get a look now and then, even if the clients never pause. */
        peal_status status = PEAL_OK;
        for (int served = 0; served < 10000 && status == PEAL_OK; served++) {
            const peal_mailbox_event *event;
            status = peal_mailbox_receive(mailbox, SPIN_NS, &event);
            if (status == PEAL_OK && event->kind == PEAL_MAILBOX_MESSAGE &&
                answer(mailbox, event) != PEAL_OK)
                peal_mailbox_drop(mailbox, event->client);
        }
        poll(sources, 2, status == PEAL_ERR_TIMEOUT ? -1 : 0);
    }
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: kv-server NAME | [HOST]:PORT\n", stderr);
        return 2;
    }
    int signals = watch_for_signals();
    peal_mailbox *mailbox;
    peal_mailbox_options options = {.size = sizeof options, .max_message = KV_MAX_MESSAGE};
    peal_status status = peal_mailbox_listen(argv[1], &options, &mailbox);
    if (status != PEAL_OK) {
        fprintf(stderr, "kv-server: %s: %s\n", argv[1], peal_status_string(status));
        return 1;
    }
    printf("listening on %s\n", peal_mailbox_address(mailbox));
    fflush(stdout);
    serve(mailbox, signals);
    status = peal_mailbox_close(mailbox);
    if (status != PEAL_OK)
        fprintf(stderr, "kv-server: some messages were lost: %s\n", peal_status_string(status));
    return status != PEAL_OK;
}
