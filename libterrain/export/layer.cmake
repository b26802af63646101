pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)
target_link_libraries(terrain_objects PUBLIC PkgConfig::ZLIB)

# These touch every sample. Their comparisons vectorise only if they need not raise exceptions.
set_source_files_properties(io/codes_write.c io/png_strips_write.c io/tiff_tiles_write.c
                            io/raster.c io/tiff_read.c io/tiff_blocks_read.c export/tally.c
                            PROPERTIES COMPILE_OPTIONS "-O3;-fno-trapping-math")
