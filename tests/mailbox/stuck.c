/* Usage: stuck ADDRESS ROLE...
 * PE i plays role i and stays in one of the mailbox's waits. PE 0 is the server, and never replies.
 */
#include <peal/mailbox.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/job.h"

static void serve(const char *address, const char *role, int n_clients)
{
    peal_mailbox *mailbox;
    const peal_mailbox_event *event;
    CHECK_OK(peal_mailbox_listen(address, NULL, &mailbox));
    CHECK_OK(peal_barrier());
    for (int joined = 0; joined < n_clients || strcmp(role, "serving") == 0;) {
        CHECK_OK(peal_mailbox_receive(mailbox, PEAL_MAILBOX_FOREVER, &event));
        joined += event->kind == PEAL_MAILBOX_JOINED;
    }
    pause();
}

static void be_client(const char *address, const char *role)
{
    peal_connection_options options = {
        .size = sizeof options,
        .spin_ns = strcmp(role, "spinning") == 0 ? PEAL_MAILBOX_FOREVER : 0};
    peal_connection *server;
    CHECK_OK(peal_barrier());
    CHECK_OK(peal_connection_open(address, &options, PEAL_MAILBOX_FOREVER, &server));
    if (strcmp(role, "subscribing") != 0)
        CHECK_OK(peal_connection_send(server, "x", 1, PEAL_MAILBOX_FOREVER));
    for (int sent = 0; strcmp(role, "flooding") == 0 && sent < 100000; sent++)
        CHECK_OK(peal_connection_send(server, "x", 1, PEAL_MAILBOX_FOREVER));
    peal_connection_receive(server, NULL, 0, PEAL_MAILBOX_FOREVER, &(size_t){0});
}

int main(int argc, char **argv)
{
    CHECK_OK(peal_init());
    CHECK(argc == 2 + peal_n_pes());
    const char *role = argv[2 + peal_my_pe()];
    if (peal_my_pe() == 0)
        serve(argv[1], role, strcmp(role, "absent") == 0 ? 0 : peal_n_pes() - 1);
    else
        be_client(argv[1], role);
    return 1;
}
