/* A C++ exception must not unwind Peal's frames, which hold locks and half-run batches. So a frame
 * that calls the program's code acts as if it were noexcept: Peal says which kind of function the
 * exception left, and std::terminate prints its what() with the stack still intact.
 *
 * The frame gets a personality routine, which the unwinder consults as it looks for a catch. Unlike
 * -fexceptions and a cleanup, that keeps the exception's message and needs no libgcc_s. */
#ifndef PEAL_BASE_EXCEPTIONS_H
#define PEAL_BASE_EXCEPTIONS_H

/* X(kind, what a message calls it) */
#define PROGRAM_FUNCTIONS(X)                                 \
    X(operation_handler, "an operation's handler")           \
    X(stream_handler, "a stream's handler")                  \
    X(map_function, "a map's visitor or combining function") \
    X(message_handler, "an active message's handler")        \
    X(reduction_function, "a reduction's function")          \
    X(completion_callback, "a completion callback")

/* Goes straight after each call of the program's code, where it also prevents a tail call. It emits
 * no instruction. It applies to the whole function that it ends up in, so a function has one kind.
 * 0x1b is DWARF's encoding of a 32-bit relative address. */
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
#define STOP_EXCEPTIONS(kind) __asm__ volatile(".cfi_personality 0x1b, exception_from_" #kind)
#else /* without unwind tables, no exception gets through anyway */
#define STOP_EXCEPTIONS(kind) ((void)0)
#endif

#endif
