# Installs the library, its headers, the files by which other builds find it, and the manual.
# Each tool installs itself.
include(CMakePackageConfigHelpers)

# What users of peal::peal inherit, in the build tree and from an installation.
set_target_properties(peal PROPERTIES INTERFACE_INCLUDE_DIRECTORIES
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>;$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
target_compile_options(peal INTERFACE -pthread -fno-plt ${peal_sanitizer_flags})
target_link_options(peal INTERFACE -pthread ${peal_sanitizer_flags})
add_library(peal::peal ALIAS peal)

install(TARGETS peal EXPORT peal)
install(DIRECTORY include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/peal)
install(EXPORT peal NAMESPACE peal:: FILE peal-config.cmake DESTINATION ${package_folder})
write_basic_package_version_file(package/peal-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/package/peal-config-version.cmake DESTINATION ${package_folder})

configure_file(cmake/peal.pc.in package/peal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/package/peal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE README.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC)
