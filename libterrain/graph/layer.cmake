file(GLOB landforms CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/landforms/*.json")
add_custom_command(
  OUTPUT landform_sources.c
  COMMAND ${CMAKE_COMMAND} -DLANDFORMS=${CMAKE_CURRENT_LIST_DIR}/landforms
          -DOUTPUT=landform_sources.c -P ${CMAKE_CURRENT_LIST_DIR}/EmbedLandforms.cmake
  DEPENDS ${landforms} ${CMAKE_CURRENT_LIST_DIR}/EmbedLandforms.cmake)
target_sources(terrain_objects PRIVATE landform_sources.c)
