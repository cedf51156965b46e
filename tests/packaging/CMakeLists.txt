# Each script meets Peal as a user's build does: through the wrappers and the installed files.
function(packaging_test name)
  add_test(NAME packaging.${name}
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/${name}.sh ${CMAKE_CURRENT_SOURCE_DIR}
      ${PROJECT_BINARY_DIR} ${ARGN})
  set_tests_properties(packaging.${name} PROPERTIES TIMEOUT 180 LABELS packaging
    ENVIRONMENT "HAS_UCX=${peal_has_ucx};SANITIZED=${PEAL_SANITIZE}")
endfunction()

packaging_test(headers)
packaging_test(exports)
packaging_test(static)
packaging_test(manual)
packaging_test(wrapper)
packaging_test(install ${CMAKE_COMMAND} ${CMAKE_C_COMPILER} ${CMAKE_INSTALL_LIBDIR})
