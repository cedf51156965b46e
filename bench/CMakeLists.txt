# The objects are a target of their own so that the tests can link them against faulty calls.
file(GLOB sources CONFIGURE_DEPENDS *.c */*.c)
list(FILTER sources EXCLUDE REGEX "/(empty|(count|mpi|sort)/[a-z]+)\\.c$")
add_library(peal_bench_objects OBJECT ${sources})
target_include_directories(peal_bench_objects PRIVATE .)
target_link_libraries(peal_bench_objects PUBLIC peal Threads::Threads)
include(mailbox/CMakeLists.txt)

add_executable(peal-bench)
target_link_libraries(peal-bench PRIVATE peal_bench_objects)
install(TARGETS peal-bench DESTINATION ${CMAKE_INSTALL_BINDIR})
add_subdirectory(mpi)
add_subdirectory(count)
add_subdirectory(sort)

# bench/compare builds this one itself; here it is only kept compiling.
add_library(peal_bench_empty OBJECT empty.c)
target_link_libraries(peal_bench_empty PRIVATE peal)
