# The model checker, and the library's own sources compiled to run under it. ThreadSanitizer's
# instrumentation reports each access, and checker/ takes the place of its runtime.
if(PEAL_SANITIZE)
  peal_test(model.all COMMAND sh -c "echo skipped: it replaces the sanitizer && exit 77")
  return()
endif()

set(subjects litmus event_count ring transport queue fence)
list(TRANSFORM subjects APPEND .c OUTPUT_VARIABLE models)
set(checked base/event_count.c base/lock.c base/yield.c rma/rma.c queue/backoff.c queue/emulator.c queue/poller.c
  ring/doorbell.c ring/ring.c)
list(TRANSFORM checked PREPEND ${PROJECT_SOURCE_DIR}/src/)

# Fortified calls would miss the wrappers, and forbid a longjmp to another stack.
add_compile_options(-U_FORTIFY_SOURCE -fno-lto)
add_library(model-subjects OBJECT ${models} ${checked})
target_link_libraries(model-subjects PRIVATE peal_parts)
target_compile_options(model-subjects PRIVATE -fsanitize=thread -fno-builtin
  -include ${CMAKE_CURRENT_SOURCE_DIR}/checker/orders.h)
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 11)
  target_compile_options(model-subjects PRIVATE -Wno-tsan) # that the usual runtime ignores fences
endif()

add_executable(model-checker checker/calls.c checker/main.c checker/memory.c checker/search.c)
target_link_libraries(model-checker PRIVATE model-subjects peal_parts)
set(wrapped clock_gettime eventfd_read eventfd_write free memcpy memmove memset nanosleep
  ppoll prctl pthread_create realloc sched_yield syscall)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(model-checker PRIVATE -no-pie ${wrapped})

foreach(subject IN LISTS subjects)
  peal_test(model.${subject} COMMAND model-checker ${subject})
endforeach()
