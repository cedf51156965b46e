/* The file controller: opens a file or block device, and turns the kernel's results into NVMe's. */
#include "queue/file.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/fs.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"

static uint32_t status_of_failure(const struct io_command *command, int error)
{
    switch (error) {
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return PEAL_NVME_CAPACITY_EXCEEDED;
    case EROFS:
    case EPERM:
        return PEAL_NVME_WRITE_PROTECTED;
    case EFAULT:
    case ENOMEM:
        return PEAL_NVME_INTERNAL_ERROR;
    default:
        return command->sqe.opcode == PEAL_COMMAND_READ ? PEAL_NVME_READ_ERROR
                                                        : PEAL_NVME_WRITE_FAULT;
    }
}

static bool fail(struct io_command *command, int error)
{
    command->status = status_of_failure(command, error);
    command->result = (uint32_t)error;
    return true;
}

void file_receive_flush(const struct file *file, struct io_command *command)
{
    command->syncs_before = PEALQ_LOAD(&file->syncs_begun, seq_cst);
}

/* After writes have been lost, no flush may claim that they are safe. */
static void apply_sync_error(const struct file *file, struct io_command *command)
{
    int error = PEALQ_LOAD(&file->sync_error, seq_cst);
    if (error)
        fail(command, error);
}

enum flush_step file_step_flush(struct file *file, struct io_command *command, bool may_block)
{
    bool has_lock = (may_block ? pthread_mutex_lock : pthread_mutex_trylock)(&file->sync_lock) == 0;
    if (PEALQ_LOAD(&file->syncs_ended, seq_cst) <= command->syncs_before) {
        PEALQ_APPLY(fetch_add, &file->syncs_begun, has_lock, seq_cst);
        return has_lock ? FLUSH_SYNCS : FLUSH_WAITS;
    }
    if (has_lock)
        pthread_mutex_unlock(&file->sync_lock);
    apply_sync_error(file, command);
    return FLUSH_IS_DONE;
}

bool file_apply_result(struct file *file, struct io_command *command, int64_t result)
{
    if (result == -EINTR || result == -EAGAIN)
        return false;
    if (command->sqe.opcode == PEAL_COMMAND_FLUSH) {
        if (result < 0)
            PEALQ_STORE(&file->sync_error, (int)-result, seq_cst);
        PEALQ_APPLY(fetch_add, &file->syncs_ended, 1, seq_cst);
        pthread_mutex_unlock(&file->sync_lock);
        apply_sync_error(file, command);
        return true;
    }
    if (result <= 0)
        return fail(command, (int)-result);
    command->data += result;
    command->offset += (uint64_t)result;
    command->size -= (size_t)result;
    if (command->sqe.opcode == PEAL_COMMAND_READ && command->offset >= file->size) {
        memset(command->data, 0, command->size);
        return true;
    }
    return command->size == 0;
}

/* The alignment that O_DIRECT needs, or 0 if it cannot be used. Older kernels do not report it, so
 * it is found by trying reads. */
static uint32_t direct_unit(int fd)
{
#ifdef STATX_DIOALIGN
    struct statx about;
    if (statx(fd, "", AT_EMPTY_PATH, STATX_DIOALIGN, &about) == 0 &&
        about.stx_mask & STATX_DIOALIGN) {
        size_t unit = size_max(about.stx_dio_offset_align, about.stx_dio_mem_align);
        bool usable = unit && unit <= QUEUE_MAX_TRANSFER && about.stx_dio_mem_align <= PEALQ_PAGE;
        return usable ? (uint32_t)size_max(unit, 512) : 0;
    }
#endif
    alignas(PEALQ_PAGE) char probe[2 * PEALQ_PAGE];
    for (uint32_t unit = 512; unit <= PEALQ_PAGE; unit *= 2)
        if (pread(fd, probe + unit, unit, 0) >= 0)
            return unit;
    return 0;
}

/* All transfers are direct or none is: the page cache would write back a whole page over the
 * blocks that a direct write had just changed. */
static void choose_transfers(int fd, bool cached, peal_device_info *info)
{
    uint32_t unit = !cached && fcntl(fd, F_SETFL, O_DIRECT) == 0 ? direct_unit(fd) : 0;
    if (unit) {
        info->block_size = unit;
    } else {
        fcntl(fd, F_SETFL, 0);
        info->flags |= PEAL_DEVICE_CACHED;
    }
}

static peal_status measure(struct file *file)
{
    struct stat about;
    if (fstat(file->fd, &about) != 0)
        return status_of_errno(errno);
    file->size = (uint64_t)about.st_size;
    if (S_ISBLK(about.st_mode))
        return ioctl(file->fd, BLKGETSIZE64, &file->size) == 0 ? PEAL_OK : status_of_errno(errno);
    return S_ISREG(about.st_mode) ? PEAL_OK : PEAL_ERR_UNSUPPORTED;
}

static bool uring_works(struct file *file)
{
    struct io_engine *engine = uring_create(file, 1);
    if (engine)
        engine->destroy(engine);
    return engine != NULL;
}

static peal_status open_file(peal_device *device, const char *path,
                             const peal_device_options *options)
{
    struct file *file = calloc(1, sizeof *file);
    if (!file)
        return PEAL_ERR_MEMORY;
    /* O_EXCL refuses a block device that is mounted. O_NONBLOCK keeps a FIFO from hanging us. */
    int access = options->flags & PEAL_DEVICE_WRITE ? O_RDWR | O_EXCL : O_RDONLY;
    file->fd = open(path, access | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    peal_status status = file->fd < 0 ? status_of_errno(errno) : measure(file);
    if (status != PEAL_OK) {
        descriptor_close(file->fd);
        free(file);
        return status;
    }
    choose_transfers(file->fd, options->flags & PEAL_DEVICE_CACHED, &device->info);
    if (options->flags & PEAL_DEVICE_NO_URING || !uring_works(file))
        device->info.flags |= PEAL_DEVICE_NO_URING;
    pthread_mutex_init(&file->sync_lock, NULL);
    device->info.capacity = file->size;
    device->own = file;
    return PEAL_OK;
}

static peal_status close_file(peal_device *device)
{
    struct file *file = device->own;
    int failed = close(file->fd);
    if (failed)
        log_line("peal_device_close: %s: %s", device->name, strerror(errno));
    pthread_mutex_destroy(&file->sync_lock);
    free(file);
    return failed ? PEAL_ERR_DEVICE : PEAL_OK;
}

/* A ring can be refused even where the first was not, as under a low limit on locked memory. */
static peal_status start(peal_queue *queue)
{
    struct file *file = queue->device->own;
    struct io_engine *engine = NULL;
    if (!(queue->device->info.flags & PEAL_DEVICE_NO_URING))
        engine = uring_create(file, queue->state.depth);
    if (!engine)
        engine = workers_create(file, queue);
    return engine ? emulator_start(queue, engine) : status_of_errno(errno);
}

const struct controller file_controller = {
    .open = open_file, .close = close_file, .start = start, .stop = emulator_stop};
