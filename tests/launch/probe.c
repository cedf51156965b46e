/* A PE for the launch tests: `launch_probe SCENE [ARGUMENT]`. Where one PE misbehaves, it is PE 1.
 */
#include "base/log.h"
#include "harness/check.h"
#include "launch/launch.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int me, n_pes;
static char *program, *argument;

static int number_given(void)
{
    return (int)strtol(argument, NULL, 10);
}

static unsigned char pattern(int pe, size_t size, size_t i)
{
    return (unsigned char)((size_t)pe * 31 + size + i * 7 + i / 256);
}

static void publish(size_t size)
{
    char name[32];
    snprintf(name, sizeof name, "%024zu", size);
    unsigned char *value = must_calloc(size, 1);
    for (size_t i = 0; i < size; i++)
        value[i] = pattern(me, size, i);
    launch_put(name, value, size);
    free(value);
}

static void verify(int pe, size_t size)
{
    char name[32];
    snprintf(name, sizeof name, "%024zu", size);
    size_t found = SIZE_MAX;
    unsigned char *value = launch_get(pe, name, &found);
    CHECK(found == size);
    for (size_t i = 0; i < size; i++)
        CHECK(value[i] == pattern(pe, size, i));
    free(value);
}

static _Noreturn void wait_to_be_ended(void)
{
    sleep(50);
    log_fatal("nobody ended this PE");
}

static void exchange(void)
{
    static const size_t sizes[] = {0, 1, 319, 320, 321, 640, 20000};
    int again, n_again;
    launch_open(&again, &n_again);
    CHECK(again == me && n_again == n_pes && launch_alive());
    CHECK(strcmp(launch_name(), argument) == 0);
    CHECK(launch_present() == (strcmp(argument, "none") != 0));
    if (!launch_present())
        return;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        publish(sizes[i]);
        launch_fence(NULL);
        for (int pe = 0; pe < n_pes; pe++)
            verify(pe, sizes[i]);
    }
}

static void ring(void)
{
    publish(8);
    launch_fence(NULL);
    verify((me + 1) % n_pes, 8);
    printf("%d of %d\n", me, n_pes);
}

static void *verify_often(void *size)
{
    for (int round = 0; round < 100; round++)
        verify(round % n_pes, *(size_t *)size);
    return NULL;
}

static void threads(void)
{
    size_t sizes[] = {10, 500, 1000};
    pthread_t workers[COUNT_OF(sizes)];
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        publish(sizes[i]);
    launch_fence(NULL);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        CHECK(pthread_create(&workers[i], NULL, verify_often, &sizes[i]) == 0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        pthread_join(workers[i], NULL);
}

/* PE 1 never joins the fence, so PE 0 leaves only by being called back again and again. */
static void abort_on_tenth_call(void)
{
    static int calls;
    CHECK(launch_alive());
    if (++calls == 10) {
        launch_abort(number_given());
        launch_close();
        exit(0);
    }
}

static void abort_in_fence(void)
{
    if (me == 1)
        wait_to_be_ended();
    launch_fence(abort_on_tenth_call);
}

static void get_then_signal(void)
{
    static int calls;
    verify(calls % n_pes, 500);
    if (++calls == 20)
        CHECK(fclose(fopen(argument, "w")) == 0);
}

/* PE 1 joins the fence only after the others' progress function has made gets in theirs. */
static void get_in_fence(void)
{
    size_t size = 500;
    pthread_t worker;
    publish(size);
    launch_fence(NULL);
    for (int tries = 0; me == 1 && access(argument, F_OK) != 0; tries++)
        CHECK(tries < 3000 && usleep(10000) == 0);
    for (int round = 0; round < 10; round++) {
        CHECK(pthread_create(&worker, NULL, verify_often, &size) == 0);
        launch_fence(round % 2 ? NULL : get_then_signal);
        pthread_join(worker, NULL);
    }
}

static void abort_slowly(void)
{
    launch_fence(NULL);
    if (me != 1)
        wait_to_be_ended();
    /* SIGCONT would hang a leak checker that is stopping this process. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCONT);
    CHECK(sigprocmask(SIG_BLOCK, &signals, NULL) == 0);
    launch_abort(number_given());
    usleep(100000);
    CHECK(sigpending(&signals) == 0 && !sigismember(&signals, SIGCONT));
    puts("last words");
    exit(99);
}

static void exit_while_running(void)
{
    launch_fence(NULL);
    if (me == 1)
        exit(number_given());
    wait_to_be_ended();
}

/* The others outlast PE 1, then end with a status of their own. */
static void end_after_finalizing(void)
{
    pid_t pid = getpid();
    launch_put("pid", &pid, sizeof pid);
    launch_fence(NULL);
    pid_t *first = launch_get(1, "pid", NULL);
    pid = *first;
    free(first);
    launch_set_running(false);
    launch_close();
    if (me == 1 && strcmp(argument, "kill") == 0)
        raise(SIGKILL);
    if (me == 1)
        exit(number_given());
    for (int tries = 0; tries < 5000 && kill(pid, 0) == 0; tries++)
        usleep(10000);
    if (strcmp(argument, "kill") == 0)
        wait_to_be_ended();
    usleep(100000);
    puts("finished");
    exit(9);
}

static void in_child(void (*action)(void))
{
    int how;
    pid_t child = fork();
    if (child == 0) {
        action();
        _exit(0);
    }
    CHECK(waitpid(child, &how, 0) == child && how == 0);
}

static void run_alone(void)
{
    execl(program, program, "exchange", "none", (char *)NULL);
    _exit(1);
}

/* As Python starts a program. */
static void run_alone_with_nothing_open(void)
{
    for (int descriptor = 3; descriptor < 1024; descriptor++)
        close(descriptor);
    run_alone();
}

static void request_exit_flush(void)
{
    launch_set_running(false);
    launch_close();
    launch_abort(5);
}

/* As system("program &") leaves one. It writes a byte to the pipe if it succeeds. */
static void run_orphan(void)
{
    int ends[2];
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        pid_t parent = getpid();
        if (fork() != 0)
            _exit(0);
        while (getppid() == parent)
            usleep(1000);
        in_child(run_alone);
        _exit(write(ends[1], "", 1) != 1);
    }
    close(ends[1]);
    CHECK(waitpid(child, NULL, 0) == child && read(ends[0], &(char){0}, 1) == 1);
    close(ends[0]);
}

static void have_children(void)
{
    in_child(run_alone);
    in_child(run_alone_with_nothing_open);
    run_orphan();
    in_child(request_exit_flush);
    ring();
}

static void outlive_launcher(void)
{
    FILE *log = fopen(argument, "a");
    CHECK(log && launch_alive());
    fputs("ready\n", log);
    fflush(log);
    for (int tries = 0; tries < 5000 && launch_alive(); tries++)
        usleep(10000);
    fputs(launch_alive() ? "alive\n" : "gone\n", log);
    fclose(log);
    _exit(0);
}

static void get_unpublished(void)
{
    launch_fence(NULL);
    free(launch_get(0, "absent", NULL));
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"exchange", exchange},
        {"ring", ring},
        {"threads", threads},
        {"abort-in-fence", abort_in_fence},
        {"get-in-fence", get_in_fence},
        {"abort", abort_slowly},
        {"exit", exit_while_running},
        {"finalize-then", end_after_finalizing},
        {"children", have_children},
        {"outlive", outlive_launcher},
        {"unpublished", get_unpublished},
    };
    CHECK(argc >= 2);
    program = argv[0];
    argument = argc > 2 ? argv[2] : "";
    launch_open(&me, &n_pes);
    log_set_job(me, launch_abort);
    launch_set_running(true);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        if (strcmp(argv[1], scenes[i].name) == 0) {
            scenes[i].play();
            launch_set_running(false);
            launch_close();
            return 0;
        }
    }
    log_fatal("no scene is named %s", argv[1]);
}
