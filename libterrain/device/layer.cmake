find_package(OpenCL REQUIRED)
target_link_libraries(terrain_objects PUBLIC OpenCL::OpenCL ${CMAKE_DL_LIBS})
