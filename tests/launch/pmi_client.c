/* The PMI-1 client against a scripted launcher. Each conversation runs in a child process, since
 * the client connects once and a failure ends it. */
#include "launch/launch.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/unit.h"

#define GREETING                                                 \
    "cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0\n" \
    "cmd=maxes kvsname_max=256 keylen_max=16 vallen_max=8\n"     \
    "cmd=my_kvsname kvsname=k\n"

static char requests[4096], complaint[4096];

static void read_all(int descriptor, char *text, size_t room)
{
    size_t size = 0;
    for (ssize_t count; (count = read(descriptor, text + size, room - 1 - size)) > 0;)
        size += (size_t)count;
    text[size] = '\0';
    close(descriptor);
}

/* Returns the client's exit status. With no `replies`, the launcher is gone from the start. */
static int converse(const char *replies, void (*client)(void))
{
    int sockets[2], errors[2], how;
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
    assert_int_equal(pipe(errors), 0);
    if (replies)
        assert_int_equal(write(sockets[0], replies, strlen(replies)), strlen(replies));
    shutdown(sockets[0], replies ? SHUT_WR : SHUT_RDWR);
    pid_t child = fork();
    if (child == 0) {
        char number[16];
        snprintf(number, sizeof number, "%d", sockets[1]);
        setenv("PMI_FD", number, 1);
        setenv("PMI_RANK", "1", 1);
        setenv("PMI_SIZE", "2", 1);
        dup2(errors[1], STDERR_FILENO);
        int pe, n_pes;
        launch_open(&pe, &n_pes);
        client();
        _exit(pe == 1 && n_pes == 2 && fcntl(sockets[1], F_GETFD) == FD_CLOEXEC ? 0 : 2);
    }
    close(sockets[1]);
    close(errors[1]);
    read_all(errors[0], complaint, sizeof complaint);
    read_all(sockets[0], requests, sizeof requests);
    assert_int_equal(waitpid(child, &how, 0), child);
    assert_true(WIFEXITED(how));
    return WEXITSTATUS(how);
}

static void expect_failure(const char *replies, void (*client)(void), const char *reason)
{
    assert_int_equal(converse(replies, client), 1);
    if (!strstr(complaint, reason))
        fail_msg("expected \"%s\" in: %s", reason, complaint);
}

static void put_five_bytes(void)
{
    launch_set_running(true);
    launch_put("a", "\0 \n=\xff", 5);
    launch_abort(7);
    launch_close();
}

static void get_value(void)
{
    free(launch_get(0, "a", NULL));
}

static void put_long_name(void)
{
    launch_put("longer_than_the_limit", "", 0);
}

static void keeps_within_the_limits_and_to_plain_pmi(void **state)
{
    (void)state;
    assert_int_equal(
        converse(GREETING "cmd=put_result rc=0\ncmd=put_result rc=0\n", put_five_bytes), 0);
    assert_string_equal(requests, "cmd=init pmi_version=1 pmi_subversion=1\n"
                                  "cmd=get_maxes\n"
                                  "cmd=get_my_kvsname\n"
                                  "cmd=put kvsname=k key=a.1.0 value=+00200a\n"
                                  "cmd=put kvsname=k key=a.1.1 value=.3dff\n"
                                  "cmd=abort exitcode=7\n");
    expect_failure(GREETING, put_long_name, "too long");
}

static void reports_a_lost_launcher_without_sigpipe(void **state)
{
    (void)state;
    expect_failure(NULL, get_value, "the launcher has gone");
    expect_failure(GREETING "cmd=get_res", get_value, "the launcher has gone");
}

static void reports_bad_replies(void **state)
{
    (void)state;
    expect_failure("nonsense\n", get_value, "malformed line");
    expect_failure("cmd=barrier_out\n", get_value, "barrier_out in place of response_to_init");
    expect_failure("cmd=response_to_init rc=0\ncmd=maxes keylen_max=64\n", get_value, "vallen_max");
    expect_failure(GREETING "cmd=put_result rc=-1 msg=full\n", put_five_bytes, "full");
    expect_failure(GREETING "cmd=get_result rc=-1\n", get_value, "PE 0 has not published \"a\"");
    expect_failure(GREETING "cmd=get_result rc=0\n", get_value, "a.0.0 is malformed");
    expect_failure(GREETING "cmd=get_result rc=0 value=.zz\n", get_value, "a.0.0 is malformed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_within_the_limits_and_to_plain_pmi),
        cmocka_unit_test(reports_a_lost_launcher_without_sigpipe),
        cmocka_unit_test(reports_bad_replies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
