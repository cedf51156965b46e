/* kv-client ADDRESS COMMAND...: sends its commands to kv-server without waiting for each reply. */
#include <peal/mailbox.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kv.h"

#define TIMEOUT_NS INT64_C(30000000000)

struct command {
    enum kv_verb verb;
    const char *key, *value;
};

/* Returns how many commands the words make, or 0 if they make no sense. */
static size_t parse(char **words, struct command *commands)
{
    size_t count = 0;
    for (; *words; count++) {
        bool puts = strcmp(words[0], "put") == 0, gets = strcmp(words[0], "get") == 0;
        if ((!puts && !gets && strcmp(words[0], "delete") != 0) || !words[1] ||
            strlen(words[1]) > KV_MAX_KEY || (puts && !words[2]))
            return 0;
        commands[count] = puts ? (struct command){KV_PUT, words[1], words[2]}
                               : (struct command){gets ? KV_GET : KV_DELETE, words[1], ""};
        words += puts ? 3 : 2;
    }
    return count;
}

static peal_status send_command(peal_connection *server, const struct command *command,
                                int64_t timeout_ns)
{
    size_t key_size = strlen(command->key), value_size = strlen(command->value);
    size_t size = KV_HEADER + key_size + value_size;
    void *room;
    peal_status status = peal_connection_reserve(server, size, timeout_ns, &room);
    if (status != PEAL_OK)
        return status;
    unsigned char *request = room;
    request[0] = (unsigned char)command->verb;
    request[1] = (unsigned char)key_size;
    memcpy(request + KV_HEADER, command->key, key_size);
    memcpy(request + KV_HEADER + key_size, command->value, value_size);
    return peal_connection_commit(server, size);
}

static peal_status print_reply(peal_connection *server, const struct command *command, bool *failed)
{
    const void *data;
    size_t size;
    peal_status status = peal_connection_receive_in_place(server, TIMEOUT_NS, &data, &size);
    if (status != PEAL_OK || size == 0)
        return status != PEAL_OK ? status : PEAL_ERR_PROTOCOL;
    const char *reply = data;
    if (reply[0] == KV_VALUE) {
        printf("%.*s\n", (int)size - 1, reply + 1);
    } else if (reply[0] != KV_DONE) {
        fprintf(stderr, "kv-client: %s: %s\n", command->key,
                reply[0] == KV_MISSING ? "no such key" : "the server is out of memory");
        *failed = true;
    }
    peal_connection_release(server);
    return PEAL_OK;
}

/* While replies are due, a send must not wait: the server may be waiting for us to read them. */
static peal_status run(peal_connection *server, const struct command *commands, size_t count,
                       bool *failed)
{
    peal_status status = PEAL_OK;
    for (size_t sent = 0, answered = 0; answered < count && status == PEAL_OK; answered++) {
        if (sent == answered)
            status = send_command(server, &commands[sent++], TIMEOUT_NS);
        if (status != PEAL_OK)
            break;
        while (sent < count && send_command(server, &commands[sent], 0) == PEAL_OK)
            sent++;
        status = print_reply(server, &commands[answered], failed);
    }
    return status;
}

int main(int argc, char **argv)
{
    struct command *commands = calloc((size_t)argc, sizeof *commands);
    size_t count = argc > 2 && commands ? parse(argv + 2, commands) : 0;
    if (count == 0) {
        fputs("Usage: kv-client ADDRESS {get KEY | put KEY VALUE | delete KEY}...\n", stderr);
        free(commands);
        return 2;
    }
    bool failed = false;
    peal_connection *server = NULL;
    peal_status status = peal_connection_open(argv[1], NULL, TIMEOUT_NS, &server);
    if (status == PEAL_OK)
        status = run(server, commands, count, &failed);
    peal_status closed = peal_connection_close(server);
    if (status == PEAL_OK)
        status = closed;
    if (status != PEAL_OK)
        fprintf(stderr, "kv-client: %s: %s\n", argv[1], peal_status_string(status));
    free(commands);
    return failed || status != PEAL_OK;
}
