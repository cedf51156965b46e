add_executable(peal-info main.c)
target_link_libraries(peal-info PRIVATE peal_parts)
install(TARGETS peal-info)
