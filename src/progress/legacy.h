/* Old names, until their users have moved. */
#ifndef PEAL_PROGRESS_LEGACY_H
#define PEAL_PROGRESS_LEGACY_H
#include "base/buffer.h"
#include <stdbool.h>
void messages_open(void);
void messages_close(void);
bool progress_stop_threads(uint64_t timeout_ns);
void progress_disconnect(void);
void progress_serve_local(void);
bool progress_poll(bool may_block);
#define messages_stop_serving progress_stop_threads
#define messages_disconnect progress_disconnect
#define messages_serve_local progress_serve_local
#define message_progress progress_poll
#define deadlock_note_leaving deadlock_note_exiting
void message_handle(unsigned kind, void (*handler)(struct buffer *message));
void message_hook(bool (*hook)(bool may_block));
void deadlock_count_sent(void);
void deadlock_count_handled(void);
void deadlock_expect_handlers(void);
bool legacy_exit_is_near(void);
void legacy_open(void);
#endif
