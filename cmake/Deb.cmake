# The .deb, for scripts/package.sh.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The Peal authors <peal@localhost>")
if(DEFINED ENV{DEBEMAIL})
  set(CPACK_PACKAGE_CONTACT "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>")
endif()
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Peal offers OpenSHMEM, HABU, GASNet-EX and a native interface on one core.
This package holds the libraries, their headers and the tools. Its oshcc,
oshc++ and oshrun are in /usr/lib/peal/bin, apart from Open MPI's.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
# These are loaded only when a job needs them, so no tool finds them in the binaries.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libucx0, libpmix2, libhwloc15")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc | c-compiler, libc6-dev, mpich | openmpi-bin | slurm-client")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "g++, liburing-dev")
include(CPack)
