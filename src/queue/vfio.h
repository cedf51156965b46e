/* A PCI function held through VFIO, behind the IOMMU. */
#ifndef PEAL_QUEUE_VFIO_H
#define PEAL_QUEUE_VFIO_H

#include "base/arena.h"
#include "queue/device.h"

struct vfio {
    char address[16];
    int container, group, device;
    uint64_t config_offset;
    char *registers; /* the start of BAR 0 */
    size_t registers_size;
    struct arena bus_addresses;
    uint64_t bus_end; /* the IOMMU maps no address from here on */
};

/* Opens an NVMe function that is already bound to vfio-pci, or says on standard error why not.
 * It cannot reach memory until vfio_allow_dma. */
peal_status vfio_open(struct vfio *vfio, const char *address);
void vfio_close(struct vfio *vfio);

bool vfio_allow_dma(struct vfio *vfio, bool allowed);

peal_status vfio_map(struct vfio *vfio, struct dma *memory);
void vfio_unmap(struct vfio *vfio, const struct dma *memory);

#endif
