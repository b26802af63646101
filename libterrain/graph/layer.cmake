file(GLOB_RECURSE embedded CONFIGURE_DEPENDS "${CMAKE_CURRENT_LIST_DIR}/*.json")
add_custom_command(
  OUTPUT graph_embedded.c
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=graph_embedded.c -P ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake
  DEPENDS ${embedded} ${CMAKE_CURRENT_LIST_DIR}/Embed.cmake)
target_sources(terrain_objects PRIVATE graph_embedded.c)
