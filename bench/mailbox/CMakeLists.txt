# Included by ../CMakeLists.txt. The suite times the library's own doorbell scan, which is not
# exported, and loads UCX itself to compare that scan with its rivals.
target_sources(peal_bench_objects PRIVATE ${PROJECT_SOURCE_DIR}/src/ring/doorbell.c)
target_include_directories(peal_bench_objects PRIVATE ${PROJECT_SOURCE_DIR}/src)
if(PEAL_HAVE_UCX)
  target_include_directories(peal_bench_objects SYSTEM PRIVATE ${ucx_INCLUDE_DIRS})
  target_compile_definitions(peal_bench_objects PRIVATE BENCH_UCX_LIBDIR="${ucx_LIBDIR}")
  target_link_libraries(peal_bench_objects PUBLIC ${CMAKE_DL_LIBS})
endif()
