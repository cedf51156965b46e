/* Usage: explain_outside owed|idle job|alone
 * Waits for something outside the job, as a mailbox or a queue does, until the file "go" exists. */
#include <peal.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/settings.h"
#include "base/wait_outside.h"

int main(int argc, char **argv)
{
    alarm(50);
    if (argc != 3 || (strcmp(argv[2], "job") == 0 ? peal_init() != PEAL_OK : !settings_load(false)))
        return 1;
    enum outside_kind kind = strcmp(argv[1], "owed") == 0 ? OUTSIDE_OWED : OUTSIDE_IDLE;
    for (uint64_t since = clock_now(); access("go", F_OK) != 0; wait_outside_end()) {
        wait_outside_begin("the_routine", "the device", since, kind);
        usleep(20000);
    }
    return 0;
}
