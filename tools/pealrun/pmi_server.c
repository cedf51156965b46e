/* Serves PMI-1: one key-value store, one barrier, abort, and pealrun's own command. */
#include "pmi_server.h"

#include <errno.h>
#include <limits.h>
#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Enough to empty a socket, yet a PE that never stops sending cannot starve the rest. */
#define READS_PER_TURN 256

struct request {
    struct job *job;
    int pe;
    struct pmi_message message;
};

/* A search tree of strings, each a key with its value after the terminator. */
static void *store;

static int compare_keys(const void *a, const void *b)
{
    return strcmp(a, b);
}

static void store_put(const char *key, const char *value)
{
    char *entry = allocated(malloc(strlen(key) + strlen(value) + 2));
    stpcpy(stpcpy(entry, key) + 1, value);
    char **slot = allocated(tsearch(entry, &store, compare_keys));
    if (*slot != entry) {
        free(*slot);
        *slot = entry;
    }
}

static const char *store_get(const char *key)
{
    char **slot = tfind(key, &store, compare_keys);
    return slot ? *slot + strlen(key) + 1 : NULL;
}

static void hang_up(struct pe *pe)
{
    close(pe->socket);
    pe->socket = -1;
}

/* Fails the job. The socket stays open, so that the PE does not also report a lost launcher. */
static void reject(struct job *job, int pe, const char *what, const char *command)
{
    job->pes[pe].requests.start = job->pes[pe].requests.end;
    if (!job->ending)
        job_add_message(job, "PE %d %s%s", pe, what, command);
    job_end(job, STATUS_FAILED, SIGTERM);
}

/* A PE reads each reply before its next request, so there is always room. */
static void PRINTF_LIKE(3) reply(struct job *job, int pe, const char *format, ...)
{
    char line[PMI_LINE_MAX];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (send(job->pes[pe].socket, line, (size_t)length, MSG_DONTWAIT | MSG_NOSIGNAL) < 0 &&
        errno == EAGAIN)
        reject(job, pe, "does not read its PMI replies", "");
}

static bool serve_init(const struct request *request)
{
    const char *version = pmi_field(&request->message, "pmi_version");
    reply(request->job, request->pe, "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=%d\n",
          version && strcmp(version, "1") == 0 ? 0 : -1);
    return true;
}

static bool serve_maxes(const struct request *request)
{
    reply(request->job, request->pe, "cmd=maxes kvsname_max=%d keylen_max=%d vallen_max=%d\n",
          PMI_KVSNAME_MAX, PMI_KEY_MAX, PMI_VALUE_MAX);
    return true;
}

static bool serve_kvsname(const struct request *request)
{
    reply(request->job, request->pe, "cmd=my_kvsname kvsname=" PMI_PEALRUN_KVSNAME "%d\n",
          getpid());
    return true;
}

static bool serve_appnum(const struct request *request)
{
    reply(request->job, request->pe, "cmd=appnum appnum=0\n");
    return true;
}

static bool serve_universe_size(const struct request *request)
{
    reply(request->job, request->pe, "cmd=universe_size size=%d\n", request->job->n_pes);
    return true;
}

static bool serve_put(const struct request *request)
{
    const char *key = pmi_field(&request->message, "key");
    const char *value = pmi_field(&request->message, "value");
    if (!key || !value || strlen(key) >= PMI_KEY_MAX || strlen(value) >= PMI_VALUE_MAX)
        return false;
    store_put(key, value);
    reply(request->job, request->pe, "cmd=put_result rc=0 msg=success\n");
    return true;
}

static bool serve_get(const struct request *request)
{
    const char *key = pmi_field(&request->message, "key");
    if (!key)
        return false;
    const char *value = store_get(key);
    if (value)
        reply(request->job, request->pe, "cmd=get_result rc=0 msg=success value=%s\n", value);
    else
        reply(request->job, request->pe, "cmd=get_result rc=-1 msg=key_not_found value=unknown\n");
    return true;
}

static bool serve_barrier(const struct request *request)
{
    struct job *job = request->job;
    if (job->pes[request->pe].in_barrier)
        return false;
    job->pes[request->pe].in_barrier = true;
    if (++job->n_in_barrier < job->n_pes)
        return true;
    job->n_in_barrier = 0;
    for (int pe = 0; pe < job->n_pes; pe++) {
        job->pes[pe].in_barrier = false;
        reply(job, pe, "cmd=barrier_out\n");
    }
    return true;
}

static bool serve_finalize(const struct request *request)
{
    reply(request->job, request->pe, "cmd=finalize_ack\n");
    return true;
}

static bool serve_abort(const struct request *request)
{
    long status;
    if (!pmi_number(pmi_field(&request->message, "exitcode"), INT_MIN, INT_MAX, &status))
        return false;
    request->job->pes[request->pe].phase = PE_ABORTING;
    request->job->aborted |= !request->job->ending;
    job_end(request->job, (int)(status & 0xff), SIGTERM);
    return true;
}

static bool serve_running(const struct request *request)
{
    long running;
    if (!pmi_number(pmi_field(&request->message, "value"), 0, 1, &running))
        return false;
    struct pe *pe = &request->job->pes[request->pe];
    if (pe->phase != PE_ABORTING)
        pe->phase = running ? PE_RUNNING : PE_FINALIZED;
    return true;
}

/* Each returns whether the request was valid. */
static const struct {
    const char *name;
    bool (*serve)(const struct request *request);
} commands[] = {
    {"get", serve_get},
    {"put", serve_put},
    {"barrier_in", serve_barrier},
    {"init", serve_init},
    {"get_maxes", serve_maxes},
    {"get_my_kvsname", serve_kvsname},
    {"get_appnum", serve_appnum},
    {"get_universe_size", serve_universe_size},
    {"finalize", serve_finalize},
    {"abort", serve_abort},
    {PMI_PEALRUN_RUNNING, serve_running},
};

static bool dispatch(const struct request *request)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(request->message.command, commands[i].name) == 0)
            return commands[i].serve(request);
    return false;
}

static void serve_received(struct job *job, int pe)
{
    struct request request = {.job = job, .pe = pe};
    enum pmi_result result;
    while ((result = pmi_reader_next(&job->pes[pe].requests, &request.message)) == PMI_MESSAGE) {
        if (!dispatch(&request)) {
            reject(job, pe, "sent an invalid PMI request: ", request.message.command);
            return;
        }
    }
    if (result == PMI_MALFORMED)
        reject(job, pe, "sent a malformed PMI line", "");
}

void pmi_server_init(const struct job *job)
{
    /* Tells an MPICH program that all its ranks share one host. */
    char mapping[64];
    snprintf(mapping, sizeof mapping, "(vector,(0,1,%d))", job->n_pes);
    store_put("PMI_process_mapping", mapping);
}

void pmi_server_serve(struct job *job, int pe)
{
    struct pe *client = &job->pes[pe];
    for (int reads = 0; reads < READS_PER_TURN && client->socket >= 0; reads++) {
        size_t room;
        char *space = pmi_reader_space(&client->requests, &room);
        ssize_t count = recv(client->socket, space, room, MSG_DONTWAIT);
        if (count < 0 && errno == EAGAIN)
            return;
        if (count <= 0) {
            hang_up(client);
            return;
        }
        pmi_reader_add(&client->requests, (size_t)count);
        serve_received(job, pe);
    }
}
