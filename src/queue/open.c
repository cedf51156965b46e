/* Opening and closing devices, whatever their controller. */
#include "queue/device.h"

#include <errno.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/options.h"
#include "base/settings.h"
#include "base/signals.h"
#include "queue/explain.h"
#include "queue/finish.h"

peal_status status_of_errno(int error)
{
    errno = error;
    switch (error) {
    case EACCES:
    case EPERM:
    case EROFS:
        return PEAL_ERR_DENIED;
    case EBUSY:
        return PEAL_ERR_IN_USE;
    case ENOMEM:
        return PEAL_ERR_MEMORY;
    default:
        return PEAL_ERR_SYSTEM;
    }
}

peal_status queue_thread_start(pthread_t *thread, void *(*body)(void *), void *argument)
{
    int error = thread_start_masked(thread, 0, body, argument);
    if (error)
        return status_of_errno(error);
    pthread_setname_np(*thread, "peal-queue");
    return PEAL_OK;
}

peal_status device_open(const struct controller *controller, const char *name,
                        const peal_device_options *options, peal_device **opened)
{
    static _Atomic uint64_t serials;
    if (options->gpu && options->gpu->version != PEALQ_VERSION) {
        log_line("the program's GPU code has version %u of the queue protocol, and this library "
                 "version %u; compile it again with this library's headers",
                 options->gpu->version, PEALQ_VERSION);
        return PEAL_ERR_PROTOCOL;
    }
    if (!settings_load_once())
        return PEAL_ERR_SETTING;
    peal_device *device = calloc(1, sizeof *device);
    if (!device)
        return PEAL_ERR_MEMORY;
    explain_name_device(device, controller == &null_controller ? "the null device" : name);
    device->controller = controller;
    device->serial = PEALQ_APPLY(fetch_add, &serials, 1, relaxed) + 1;
    device->namespace_id = 1;
    device->info = (peal_device_info){.block_size = 512,
                                      .max_transfer = QUEUE_MAX_TRANSFER,
                                      .max_depth = QUEUE_MAX_DEPTH,
                                      .max_queues = UINT16_MAX,
                                      .flags = options->flags & PEAL_DEVICE_WRITE};
    if (options->gpu)
        device->gpu = *options->gpu;
    device->gpu_ordinal = options->gpu_ordinal;
    peal_status status = controller->open(device, name, options);
    if (status != PEAL_OK) {
        free(device);
        return status;
    }
    pthread_mutex_init(&device->lock, NULL);
    if (device->info.flags & PEAL_DEVICE_WRITE)
        exit_remember(device);
    *opened = device;
    return PEAL_OK;
}

OPTIONS_END_WITH(peal_device_options, namespace_id);

peal_status peal_device_open(const char *name, const peal_device_options *given,
                             peal_device **device)
{
    static const struct controller *const controllers[] = {
        [PEAL_CONTROLLER_FILE] = &file_controller,
        [PEAL_CONTROLLER_NVME] = &nvme_controller,
        [PEAL_CONTROLLER_NULL] = &null_controller};
    const uint32_t flags = PEAL_DEVICE_WRITE | PEAL_DEVICE_CACHED | PEAL_DEVICE_NO_URING;
    explain_routine = __func__;
    peal_device_options options;
    if (!device || !options_read(&options, sizeof options, given) || options.flags & ~flags ||
        (size_t)options.controller >= COUNT_OF(controllers) || options.namespace_id == UINT32_MAX ||
        (!name && options.controller != PEAL_CONTROLLER_NULL))
        return PEAL_ERR_ARGUMENT;
    return device_open(controllers[options.controller], name, &options, device);
}

peal_status peal_device_describe(const peal_device *device, peal_device_info *info)
{
    bool valid = device && options_write(info, &device->info, OPTIONS_END(peal_device_info, flags));
    return valid ? PEAL_OK : PEAL_ERR_ARGUMENT;
}

/* A queue that times out does not keep the others from finishing. */
static peal_status destroy_queues(peal_device *device)
{
    pthread_mutex_lock(&device->lock);
    for (peal_queue *queue = device->queues, *next; queue; queue = next) {
        next = queue->next;
        pthread_mutex_unlock(&device->lock);
        device->had_failure |= finish_and_destroy(queue) == PEAL_ERR_DEVICE;
        pthread_mutex_lock(&device->lock);
    }
    peal_status status = device->queues ? PEAL_ERR_TIMEOUT : PEAL_OK;
    pthread_mutex_unlock(&device->lock);
    return status;
}

peal_status peal_device_close(peal_device *device)
{
    explain_routine = __func__;
    if (!device)
        return PEAL_ERR_ARGUMENT;
    peal_status status = destroy_queues(device);
    if (status != PEAL_OK)
        return status;
    exit_forget(device);
    pthread_mutex_lock(&device->lock);
    while (device->buffers) {
        struct dma *buffer = device->buffers;
        device->buffers = buffer->next;
        dma_destroy(device, buffer);
    }
    status = device->controller->close ? device->controller->close(device) : PEAL_OK;
    if (device->had_failure)
        status = PEAL_ERR_DEVICE;
    pthread_mutex_unlock(&device->lock);
    pthread_mutex_destroy(&device->lock);
    free(device);
    return status;
}
