if(TERRAIN_TESTS)
  foreach(name heightmap chunks erode)
    add_executable(example_${name} ${name}.c)
    target_link_libraries(example_${name} PRIVATE terrain::terrain Threads::Threads)
  endforeach()
endif()
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_DATADIR}/terrain/examples USE_SOURCE_PERMISSIONS
        PATTERN node_modules EXCLUDE PATTERN CMakeLists.txt EXCLUDE PATTERN "*.png" EXCLUDE)
