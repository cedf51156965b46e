#include "queue/vfio.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <linux/pci_regs.h>
#include <linux/vfio.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/log.h"
#include "base/text.h"

#define NVME_CLASS 0x010802
#define HEX "[0-9a-fA-F]"
#define BUS_DEVICE_FUNCTION HEX HEX ":" HEX HEX ".[0-7]"

/* Below this lie address 0, which means "none", and x86's window for interrupts. */
#define LOWEST_BUS_ADDRESS (UINT64_C(1) << 32)
#define NARROWEST_IOMMU_END (UINT64_C(1) << 39)

static peal_status refuse(const struct vfio *vfio, peal_status status, const char *why)
{
    log_line("NVMe %s: %s", vfio->address, why);
    return status;
}

static peal_status log_errno(const struct vfio *vfio, const char *what)
{
    int error = errno;
    log_line("NVMe %s: %s: %s", vfio->address, what, strerror(error));
    return status_of_errno(error);
}

/* The kernel lists the ranges in ascending order. The gap before each becomes a block that is never
 * freed. */
static void add_bus_range(struct vfio *vfio, uint64_t begin, uint64_t end)
{
    if (begin >= end || begin < vfio->bus_end)
        return;
    if (begin > vfio->bus_end)
        arena_take(&vfio->bus_addresses, vfio->bus_end, begin - vfio->bus_end);
    vfio->bus_end = end;
}

static void find_bus_addresses(struct vfio *vfio)
{
    alignas(8) char reply[4096] = {0};
    struct vfio_iommu_type1_info *info = (struct vfio_iommu_type1_info *)reply;
    info->argsz = sizeof reply;
    bool listed = ioctl(vfio->container, VFIO_IOMMU_GET_INFO, info) == 0 &&
                  info->flags & VFIO_IOMMU_INFO_CAPS;
    struct vfio_iommu_type1_info_cap_iova_range list; /* capabilities need not be aligned */
    for (uint32_t at = listed ? info->cap_offset : 0; at; at = list.header.next) {
        memcpy(&list, reply + at, sizeof list);
        for (uint32_t i = 0;
             list.header.id == VFIO_IOMMU_TYPE1_INFO_CAP_IOVA_RANGE && i < list.nr_iovas; i++) {
            struct vfio_iova_range range;
            memcpy(&range, reply + at + sizeof list + i * sizeof range, sizeof range);
            add_bus_range(vfio, size_max(range.start, LOWEST_BUS_ADDRESS),
                          size_min(range.end, INT64_MAX) + 1);
        }
    }
    if (!vfio->bus_end)
        add_bus_range(vfio, LOWEST_BUS_ADDRESS, NARROWEST_IOMMU_END);
}

/* The last part of a link's target in the function's sysfs folder, or "". */
static const char *sysfs_link(const struct vfio *vfio, const char *name, char target[PATH_MAX])
{
    char path[80];
    snprintf(path, sizeof path, "/sys/bus/pci/devices/%s/%s", vfio->address, name);
    ssize_t length = readlink(path, target, PATH_MAX - 1);
    target[length < 0 ? 0 : length] = 0;
    const char *slash = strrchr(target, '/');
    return slash ? slash + 1 : target;
}

/* Opening a function resets it, so its class is read from sysfs. */
static peal_status check_function(const struct vfio *vfio)
{
    char text[PATH_MAX];
    text_read_file(text, sizeof text, "/sys/bus/pci/devices/%s/class", vfio->address);
    if (!*text)
        return log_errno(vfio, "cannot find the PCI function");
    if (strtoul(text, NULL, 16) != NVME_CLASS)
        return refuse(vfio, PEAL_ERR_UNSUPPORTED, "not an NVMe controller");
    const char *driver = sysfs_link(vfio, "driver", text);
    if (!*driver)
        return refuse(vfio, PEAL_ERR_UNSUPPORTED, "not bound to vfio-pci");
    if (strcmp(driver, "vfio-pci") != 0)
        return refuse(vfio, PEAL_ERR_IN_USE, "bound to another driver than vfio-pci");
    return PEAL_OK;
}

/* A group without an IOMMU has another name in /dev/vfio, and so is never opened. */
static peal_status join_group(struct vfio *vfio)
{
    char path[48], target[PATH_MAX];
    const char *group = sysfs_link(vfio, "iommu_group", target);
    snprintf(path, sizeof path, "/dev/vfio/%.20s", group);
    if (!*group || (access(path, F_OK) != 0 && errno == ENOENT))
        return refuse(vfio, PEAL_ERR_UNSUPPORTED, "no group in /dev/vfio; is the IOMMU on?");
    if ((vfio->container = open("/dev/vfio/vfio", O_RDWR | O_CLOEXEC)) < 0)
        return log_errno(vfio, "/dev/vfio/vfio");
    if ((vfio->group = open(path, O_RDWR | O_CLOEXEC)) < 0)
        return log_errno(vfio, path);
    struct vfio_group_status status = {.argsz = sizeof status};
    if (ioctl(vfio->group, VFIO_GROUP_GET_STATUS, &status) != 0 ||
        !(status.flags & VFIO_GROUP_FLAGS_VIABLE))
        return refuse(vfio, PEAL_ERR_IN_USE, "another driver holds a function of its IOMMU group");
    if (ioctl(vfio->group, VFIO_GROUP_SET_CONTAINER, &vfio->container) != 0 ||
        ioctl(vfio->container, VFIO_SET_IOMMU, VFIO_TYPE1v2_IOMMU) != 0)
        return log_errno(vfio, "cannot set up the IOMMU");
    if ((vfio->device = ioctl(vfio->group, VFIO_GROUP_GET_DEVICE_FD, vfio->address)) < 0)
        return log_errno(vfio, "cannot open the function");
    find_bus_addresses(vfio);
    return PEAL_OK;
}

static peal_status map_registers(struct vfio *vfio)
{
    struct vfio_region_info config = {.argsz = sizeof config,
                                      .index = VFIO_PCI_CONFIG_REGION_INDEX};
    struct vfio_region_info bar = {.argsz = sizeof bar, .index = VFIO_PCI_BAR0_REGION_INDEX};
    if (ioctl(vfio->device, VFIO_DEVICE_GET_REGION_INFO, &config) != 0 ||
        ioctl(vfio->device, VFIO_DEVICE_GET_REGION_INFO, &bar) != 0)
        return log_errno(vfio, "cannot find its registers");
    vfio->config_offset = config.offset;
    if (!vfio_allow_dma(vfio, false))
        return log_errno(vfio, "cannot enable its registers");
    void *start =
        mmap(NULL, bar.size, PROT_READ | PROT_WRITE, MAP_SHARED, vfio->device, (off_t)bar.offset);
    if (start == MAP_FAILED)
        return log_errno(vfio, "cannot map its registers");
    madvise(start, bar.size, MADV_DONTFORK);
    vfio->registers = start;
    vfio->registers_size = bar.size;
    return PEAL_OK;
}

peal_status vfio_open(struct vfio *vfio, const char *address)
{
    *vfio = (struct vfio){.container = -1, .group = -1, .device = -1};
    bool is_short = fnmatch(BUS_DEVICE_FUNCTION, address, 0) == 0;
    if (!is_short && fnmatch(HEX HEX HEX HEX ":" BUS_DEVICE_FUNCTION, address, 0) != 0)
        return PEAL_ERR_ARGUMENT;
    snprintf(vfio->address, sizeof vfio->address, "%s%s", is_short ? "0000:" : "", address);
    for (char *letter = vfio->address; *letter; letter++)
        *letter |= 0x20; /* lower case; digits, ':' and '.' have the bit already */

    peal_status status = check_function(vfio);
    if (status == PEAL_OK)
        status = join_group(vfio);
    if (status == PEAL_OK)
        status = map_registers(vfio);
    if (status != PEAL_OK)
        vfio_close(vfio);
    return status;
}

void vfio_close(struct vfio *vfio)
{
    if (vfio->registers)
        munmap(vfio->registers, vfio->registers_size);
    descriptor_close(vfio->device);
    descriptor_close(vfio->group);
    descriptor_close(vfio->container);
    arena_clear(&vfio->bus_addresses);
}

bool vfio_allow_dma(struct vfio *vfio, bool allowed)
{
    uint16_t command;
    off_t offset = (off_t)vfio->config_offset + PCI_COMMAND;
    if (pread(vfio->device, &command, sizeof command, offset) != sizeof command)
        return false;
    command |= PCI_COMMAND_MEMORY | PCI_COMMAND_INTX_DISABLE | PCI_COMMAND_MASTER;
    if (!allowed)
        command ^= PCI_COMMAND_MASTER;
    return pwrite(vfio->device, &command, sizeof command, offset) == sizeof command;
}

peal_status vfio_map(struct vfio *vfio, struct dma *memory)
{
    uint64_t bus = arena_find(&vfio->bus_addresses, memory->size, PEALQ_PAGE);
    if (bus + memory->size > vfio->bus_end)
        return PEAL_ERR_MEMORY;
    struct vfio_iommu_type1_dma_map map = {.argsz = sizeof map,
                                           .flags =
                                               VFIO_DMA_MAP_FLAG_READ | VFIO_DMA_MAP_FLAG_WRITE,
                                           .vaddr = (uintptr_t)memory->start,
                                           .iova = bus,
                                           .size = memory->size};
    if (ioctl(vfio->container, VFIO_IOMMU_MAP_DMA, &map) != 0) {
        log_errno(vfio, "cannot pin memory (see ulimit -l)");
        return PEAL_ERR_MEMORY;
    }
    memory->bus = bus;
    arena_take(&vfio->bus_addresses, bus, memory->size);
    return PEAL_OK;
}

/* If this fails, the kernel keeps the pages pinned, so the device still reaches nobody else's. */
void vfio_unmap(struct vfio *vfio, const struct dma *memory)
{
    struct vfio_iommu_type1_dma_unmap unmap = {
        .argsz = sizeof unmap, .iova = memory->bus, .size = memory->size};
    if (ioctl(vfio->container, VFIO_IOMMU_UNMAP_DMA, &unmap) == 0)
        arena_free(&vfio->bus_addresses, memory->bus);
}
