include(GNUInstallDirs)

# A target of its own, since a test uses it too.
add_library(pealrun_support STATIC support.c)
target_include_directories(pealrun_support PRIVATE ${PROJECT_SOURCE_DIR}/src)

add_executable(pealrun main.c arguments.c binding.c explain.c host_list.c job.c open_mpi.c options.c
  orphans.c output.c pmi_server.c proc.c report.c shared_file.c snapshot.c spawn.c supervisor.c)
# From the library it takes only what needs no job: the PMI wire, durations and the report's forms.
target_link_libraries(pealrun PRIVATE pealrun_support peal_parts)
target_include_directories(pealrun PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(pealrun PRIVATE -Wconversion)
target_link_libraries(pealrun PRIVATE Threads::Threads)
# Otherwise CMake pads the build's run path with empty entries, which mean the current directory.
set_target_properties(pealrun PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

if(PKG_CONFIG_FOUND)
  pkg_check_modules(HWLOC hwloc>=2.1)
endif()
if(HWLOC_FOUND)
  target_compile_definitions(pealrun PRIVATE PEAL_HAVE_HWLOC PEAL_HWLOC_LIBDIR="${HWLOC_LIBDIR}")
  target_include_directories(pealrun SYSTEM PRIVATE ${HWLOC_INCLUDE_DIRS})
  target_link_libraries(pealrun PRIVATE ${CMAKE_DL_LIBS})
endif()

set(oshrun ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/oshrun)
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK pealrun ${oshrun} SYMBOLIC)
install(TARGETS pealrun DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES ${oshrun} DESTINATION ${CMAKE_INSTALL_BINDIR})
