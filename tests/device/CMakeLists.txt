find_package(OpenCL REQUIRED)
add_library(faulty_driver MODULE faulty/driver.c faulty/calls.c)
target_include_directories(faulty_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(faulty_driver PRIVATE ${CMAKE_DL_LIBS})
