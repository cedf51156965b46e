# peal_parts holds every layer with its symbols reachable, for the tools and the unit tests.
# libpeal, shared and static, is the same code behind the export list in peal.map.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
option(PEAL_UCX "Reach other hosts through UCX, if it is installed" ON)
if(PEAL_UCX AND PkgConfig_FOUND)
  pkg_check_modules(ucx ucx>=1.13)
endif()
if(PEAL_UCX AND ucx_FOUND)
  list(FILTER sources EXCLUDE REGEX "/ucx/absent\\.c$")
else()
  message(STATUS "No UCX: jobs will run on one host only")
  list(FILTER sources EXCLUDE REGEX "/ucx/ucx\\.c$")
endif()
add_library(peal_objects OBJECT ${sources})
if(PEAL_UCX AND ucx_FOUND)
  # Only its headers: the library is loaded when it is first needed.
  target_include_directories(peal_objects SYSTEM PRIVATE ${ucx_INCLUDE_DIRS})
  target_compile_definitions(peal_objects PUBLIC PEAL_HAVE_UCX PRIVATE PEAL_UCX_LIBDIR="${ucx_LIBDIR}")
  set(PEAL_HAVE_UCX ON PARENT_SCOPE)
endif()
set_target_properties(peal_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(peal_objects PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_options(peal_objects PRIVATE -Wconversion -fno-semantic-interposition -fno-plt)
target_compile_definitions(peal_objects PUBLIC PEAL_VERSION="${PROJECT_VERSION}")
target_link_libraries(peal_objects PUBLIC Threads::Threads ${CMAKE_DL_LIBS})
include(${PROJECT_SOURCE_DIR}/cmake/Pmix.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/ReportPage.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Liburing.cmake)

add_library(peal_parts STATIC $<TARGET_OBJECTS:peal_objects>)
target_link_libraries(peal_parts PUBLIC peal_objects)

add_library(peal SHARED)
target_link_libraries(peal PRIVATE peal_objects)
# Exit and fork handlers outlive any dlclose, so the library must too.
target_link_options(peal PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/peal.map" "LINKER:-z,nodelete")
set_target_properties(peal PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/peal.map)

include(${PROJECT_SOURCE_DIR}/cmake/StaticLibrary.cmake)

# What users inherit, in the build tree and from an installation.
foreach(library peal peal_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_compile_options(${library} INTERFACE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-pthread;-fno-plt;${peal_sanitizer_flags}>")
  target_link_options(${library} INTERFACE -pthread ${peal_sanitizer_flags})
  add_library(Peal::${library} ALIAS ${library})
endforeach()
