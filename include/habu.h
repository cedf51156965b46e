/* The HABU aggregation interface, with the ABI of HPE's habu.h. See docs/habu.md.
 * A bad argument ends the job with a line that names the PE, the routine and the cause. */
#ifndef PEAL_HABU_H
#define PEAL_HABU_H

#include <limits.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned char habu_mem_t;
typedef unsigned char habu_op_t;

#define size_habu_mem_t 1
#define size_habu_op_t 1
#define size_int64_t 8
#define habu_max_opcodes UCHAR_MAX
#define habu_max_memory_register UCHAR_MAX

/* As a PE: index % npes, at offset index / npes. */
#define HABU_CYCLIC_DISTRIBUTION_PE (INT_MIN + 65)
#define HABU_CDPE HABU_CYCLIC_DISTRIBUTION_PE
#define HABU_NULL HABU_CYCLIC_DISTRIBUTION_PE

/* Built-in operations on int64_t: three for habu_op, two for habu_fop. */
extern habu_op_t HABU_PUT;
extern habu_op_t HABU_ADD;
extern habu_op_t HABU_INC;
extern habu_op_t HABU_GET;
extern habu_op_t HABU_FADD;

/* Collective. Registering returns 255 when no handle is left. */
int habu_init(int max_contexts);
void habu_set_num_contexts(int count);
habu_mem_t habu_register_memory(void *memory, int item_size, int64_t num_local_elements);
void habu_unregister_memory(habu_mem_t memory);
habu_op_t habu_register_op(void (*handler)(habu_mem_t memory, int64_t index, void *payload,
                                           void *local_args, int context),
                           int payload_size, void *local_args);
habu_op_t habu_register_fop(void (*handler)(habu_mem_t return_memory, int64_t return_index,
                                            int return_pe, habu_mem_t memory, int64_t index,
                                            void *payload, void *local_args, int context),
                            int payload_size, void *local_args);
void habu_unregister_op(habu_op_t op);
void habu_unregister_fop(habu_op_t op);

/* One thread for each context. */
void habu_op(habu_mem_t memory, int64_t index, int pe, habu_op_t op, void *payload, int context);
void habu_fop(habu_mem_t return_memory, int64_t return_index, int return_pe, habu_mem_t memory,
              int64_t index, int pe, habu_op_t op, void *payload, int context);
void habu_putv(habu_mem_t memory, int64_t index, int pe, void *items, int64_t num_items,
               int context);
void habu_getv(habu_mem_t return_memory, int64_t return_index, int return_pe, habu_mem_t memory,
               int64_t index, int pe, int64_t num_items, int context);
void habu_barrier(int context);
int64_t habu_poll(int context);
void habu_stats(int context);

/* Local queries. */
int habu_get_max_contexts(void);
int habu_get_num_contexts(void);
int64_t habu_local_reference(habu_mem_t memory, int64_t index);
void *habu_handle_to_pointer(habu_mem_t memory);
int habu_sizeof_item(habu_mem_t memory);

#ifdef __cplusplus
}
#endif

#endif
