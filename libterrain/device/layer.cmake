find_package(OpenCL REQUIRED)
target_link_libraries(terrain_objects PUBLIC OpenCL::OpenCL ${CMAKE_DL_LIBS})

# The installed library finds the probe by this path, wherever the prefix is moved.
file(RELATIVE_PATH programs_from_library "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_BINDIR}")
set_source_files_properties(device/subprocess.c PROPERTIES
                            COMPILE_DEFINITIONS PROGRAMS_FROM_LIBRARY="${programs_from_library}")
