/* The protocol with a back-off like a GPU's: it polls, and wakes nobody. */
#define pealq_await_completion mock_await_completion
#define pealq_await_room mock_await_room
#define pealq_room_is_wanted mock_room_is_wanted
#define pealq_wake_controller mock_wake_controller
#define pealq_wake_for_room mock_wake_for_room

#include <peal/queue/commands.h>
#include <time.h>

void mock_await_room(struct pealq *queue, struct pealq_waiter *waiter)
{
    (void)queue, (void)waiter;
    nanosleep(&(struct timespec){0, 1000}, NULL);
}

void mock_await_completion(struct pealq *queue, struct pealq_record *record,
                           struct pealq_waiter *waiter)
{
    (void)record;
    mock_await_room(queue, waiter);
}

bool mock_room_is_wanted(struct pealq *queue)
{
    (void)queue;
    return false;
}

void mock_wake_controller(struct pealq *queue)
{
    (void)queue;
}

void mock_wake_for_room(struct pealq *queue)
{
    (void)queue;
}

peal_status kernel_submit(struct pealq *queue, const peal_command *command)
{
    return pealq_submit(queue, command, &(peal_queue_request){0});
}

peal_status kernel_read(struct pealq *queue, uint64_t offset, peal_buffer buffer)
{
    peal_command command = pealq_command(PEAL_COMMAND_READ, offset, buffer);
    return pealq_execute(queue, &command, NULL);
}
