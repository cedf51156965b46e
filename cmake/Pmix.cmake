# PMIx is optional. Only its header is used here: the library is loaded by the jobs that need it.
option(PEAL_PMIX "Start under PMIx launchers, if OpenPMIx is there" ON)
if(PEAL_PMIX AND PKG_CONFIG_FOUND)
  pkg_check_modules(PMIX pmix>=3)
endif()
if(PEAL_PMIX AND PMIX_FOUND)
  target_compile_definitions(peal_objects
    PUBLIC PEAL_HAVE_PMIX PRIVATE PEAL_PMIX_LIBDIR="${PMIX_LIBDIR}")
  target_include_directories(peal_objects SYSTEM PRIVATE ${PMIX_INCLUDE_DIRS})
endif()
