# Installs the libraries, their headers, the files by which other builds find them, and the manual.
# Each tool installs itself.
include(CMakePackageConfigHelpers)

install(TARGETS peal peal_static EXPORT PealTargets)
install(DIRECTORY include/ TYPE INCLUDE)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Peal)
install(EXPORT PealTargets NAMESPACE Peal:: DESTINATION ${package_folder})
configure_package_config_file(cmake/PealConfig.cmake.in found/PealConfig.cmake
  INSTALL_DESTINATION ${package_folder} PATH_VARS CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(found/PealConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/found/PealConfig.cmake
  ${PROJECT_BINARY_DIR}/found/PealConfigVersion.cmake DESTINATION ${package_folder})

configure_file(cmake/peal.pc.in found/peal.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/found/peal.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES LICENSE README.md CHANGELOG.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN CMakeLists.txt EXCLUDE)

if(NOT PEAL_HAVE_UCX)
  install(CODE [[message(WARNING "This Peal was built without UCX, so its jobs run on one host only")]])
endif()
