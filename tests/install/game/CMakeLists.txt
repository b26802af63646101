# A project of someone else's. It fetches libterrain from TERRAIN_URL, or else finds an installed one.
cmake_minimum_required(VERSION 3.21)
project(game C)

if(TERRAIN_URL)
  include(FetchContent)
  set(TERRAIN_GEOTIFF OFF)
  set(TERRAIN_EXR OFF)
  set(TERRAIN_MESH OFF)
  FetchContent_Declare(terrain GIT_REPOSITORY ${TERRAIN_URL} GIT_TAG ${TERRAIN_COMMIT})
  FetchContent_MakeAvailable(terrain)
else()
  find_package(terrain 0.1 REQUIRED)
endif()

add_executable(shared ${PROGRAM})
target_link_libraries(shared PRIVATE terrain::terrain)
add_executable(static ${PROGRAM})
target_link_libraries(static PRIVATE terrain::static)
