pkg_check_modules(IO REQUIRED IMPORTED_TARGET libpng libisal)
target_link_libraries(terrain_objects PUBLIC PkgConfig::IO)

# Each part is always defined, as 0 or 1, for `#if`.
foreach(part GEOTIFF EXR MESH)
  target_compile_definitions(terrain_objects PUBLIC TERRAIN_${part}=$<BOOL:${TERRAIN_${part}}>)
endforeach()

if(TERRAIN_GEOTIFF)
  pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET libtiff-4>=4.5)
  pkg_check_modules(PROJ REQUIRED proj)
  find_path(GEOTIFF_INCLUDE geotiff.h PATH_SUFFIXES geotiff libgeotiff REQUIRED)
  find_library(GEOTIFF_LIBRARY geotiff REQUIRED)
  target_include_directories(terrain_objects SYSTEM PRIVATE "${GEOTIFF_INCLUDE}" ${PROJ_INCLUDE_DIRS})
  target_link_libraries(terrain_objects PUBLIC PkgConfig::TIFF ${CMAKE_DL_LIBS})
  # libgeotiff is loaded on first use, by the name that linking it would have recorded.
  file(REAL_PATH "${GEOTIFF_LIBRARY}" geotiff_file)
  string(REGEX MATCH "libgeotiff\\.so(\\.[0-9]+)?" geotiff_soname "${geotiff_file}")
  set_source_files_properties(io/geo_library.c PROPERTIES
                              COMPILE_DEFINITIONS GEOTIFF_SONAME="${geotiff_soname}")
endif()

if(TERRAIN_EXR)
  # OpenEXR's own link line would add its C++ libraries.
  pkg_check_modules(EXR REQUIRED OpenEXR>=3.1)
  find_library(EXR_CORE_LIBRARY OpenEXRCore HINTS ${EXR_LIBRARY_DIRS} REQUIRED)
  target_include_directories(terrain_objects SYSTEM PRIVATE ${EXR_INCLUDE_DIRS})
  target_link_libraries(terrain_objects PUBLIC "${EXR_CORE_LIBRARY}")
endif()

if(TERRAIN_MESH)
  find_library(MESHOPTIMIZER_LIBRARY meshoptimizer REQUIRED)
  target_link_libraries(terrain_objects PUBLIC "${MESHOPTIMIZER_LIBRARY}")
endif()
