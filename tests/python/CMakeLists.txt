# These download packages, so they have a stage of their own.
peal_test(python SCRIPT shmem4py.sh ${CMAKE_CURRENT_BINARY_DIR}/venv STAGE python TIMEOUT 600)
get_directory_property(users TESTS)
list(REMOVE_ITEM users python.install)
set_tests_properties(python.install PROPERTIES FIXTURES_SETUP shmem4py)
set_tests_properties(${users} PROPERTIES FIXTURES_REQUIRED shmem4py)
