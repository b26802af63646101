# The parts of other libraries that libterrain calls, for Windows, from the folders in SOURCES. Their
# own builds would spend minutes on checks whose answers are known here.
cmake_minimum_required(VERSION 3.21)
project(terrain_libraries C CXX ASM_NASM)

add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-w>)
include_directories("${PROJECT_BINARY_DIR}")
set(CMAKE_SHARED_LIBRARY_PREFIX "")

file(STRINGS sources.txt releases REGEX "^[a-z]")
list(TRANSFORM releases REPLACE " .*" "")

# Sets `source` and `version`, which the functions below use.
macro(use_package package)
  set(release ${releases})
  list(FILTER release INCLUDE REGEX "^${package}-")
  string(REGEX MATCH "-([0-9.]*[0-9])" _ "${release}")
  set(version ${CMAKE_MATCH_1})
  set(source "${SOURCES}/${release}")
  install(FILES "${source}/debian/copyright" DESTINATION licenses RENAME ${package})
endmacro()

# `name` is pkg-config's. FILES and HEADERS are patterns in FOLDER.
function(library target kind name)
  cmake_parse_arguments(PARSE_ARGV 3 "" "" "FOLDER;HEADERS_TO" "FILES;EXCEPT;HEADERS;DEFINE;LINK")
  foreach(list _FILES _HEADERS)
    list(TRANSFORM ${list} PREPEND "${source}/${_FOLDER}/" REGEX "^[^/]")
    file(GLOB ${list} ${${list}})
  endforeach()
  foreach(pattern IN LISTS _EXCEPT)
    list(FILTER _FILES EXCLUDE REGEX "${pattern}[^/]*$")
  endforeach()
  add_library(${target} ${kind} ${_FILES})
  target_include_directories(${target} PRIVATE "${source}/${_FOLDER}")
  target_compile_definitions(${target} PRIVATE ${_DEFINE})
  target_link_libraries(${target} PRIVATE ${_LINK})
  install(TARGETS ${target})
  install(FILES ${_HEADERS} DESTINATION include/${_HEADERS_TO})
  list(TRANSFORM _LINK PREPEND " -l")
  file(WRITE "${PROJECT_BINARY_DIR}/${name}.pc" "Name: ${name}\nDescription: ${name}\nVersion: ${version}\n"
             "Libs: -L\${pcfiledir}/.. -l${target}" ${_LINK} "\n")
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

function(configure template header)
  configure_file("${source}/${template}" ${header} @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${header}" DESTINATION include)
endfunction()

use_package(zlib)
library(z STATIC zlib FILES *.c EXCEPT gz HEADERS zlib.h zconf.h)
target_include_directories(z INTERFACE "${source}")

use_package(cmocka)
library(cmocka STATIC cmocka FILES src/cmocka.c HEADERS include/cmocka.h
        DEFINE HAVE_INTTYPES_H HAVE_IO_H HAVE_SIGNAL_H HAVE_STRINGS_H HAVE_SNPRINTF HAVE_VSNPRINTF)
target_include_directories(cmocka PRIVATE "${source}/include")

use_package(jansson)
set(json_inline inline)
foreach(feature long_long localeconv atomic_builtins sync_builtins)
  set(json_have_${feature} 1)
endforeach()
configure(src/jansson_config.h.in jansson_config.h)
file(CONFIGURE OUTPUT jansson_private_config.h CONTENT "")
library(jansson STATIC jansson FOLDER src FILES *.c HEADERS jansson.h
        DEFINE HAVE_STDINT_H HAVE_ATOMIC_BUILTINS HAVE_UNISTD_H USE_WINDOWS_CRYPTOAPI)

use_package(xxhash)
library(xxhash STATIC libxxhash FILES xxhash.c HEADERS xxhash.h)

use_package(libpng1.6)
configure(scripts/pnglibconf.h.prebuilt pnglibconf.h)
library(png STATIC libpng FILES png*.c EXCEPT pngtest HEADERS png.h pngconf.h LINK z)

use_package(libisal)
library(isal STATIC libisal HEADERS include/igzip_lib.h include/crc.h include/types.h HEADERS_TO isa-l
        FILES crc/crc_base.c crc/crc16*.asm crc/crc32*.asm crc/crc_multibinary.asm igzip/igzip.c
              igzip/hufftables_c.c igzip/*_base.c igzip/flatten_ll.c igzip/encode_df.c igzip/igzip_icf_body.c
              igzip/huff_codes.c igzip/adler32_*.asm igzip/encode_df_0?.asm igzip/proc_heap.asm
              igzip/rfc1951_lookup.asm igzip/igzip_*.asm
        EXCEPT proc_heap_base "igzip_(compare_types|decode|inflate)" "igzip_update_histogram\\."
        DEFINE AS_FEATURE_LEVEL=10 HAVE_AS_KNOWS_AVX512)
target_include_directories(isal PRIVATE "${source}/include/" "${source}/igzip/" "${source}/crc/")

use_package(tiff)
foreach(bits 8 16 32 64)
  set(TIFF_INT${bits}_T int${bits}_t)
  set(TIFF_UINT${bits}_T uint${bits}_t)
endforeach()
foreach(feature HAVE_ASSERT_H HAVE_FCNTL_H HAVE_IO_H HAVE_SYS_TYPES_H HAVE_IEEEFP USE_WIN32_FILEIO ZIP_SUPPORT)
  set(${feature} 1)
endforeach()
set(TIFF_SSIZE_T int64_t)
set(SIZEOF_SIZE_T 8)
set(STRIP_SIZE_DEFAULT 8192)
set(TIFF_MAX_DIR_COUNT 1048576)
set(LIBTIFF_VERSION ${version})
set(HOST_BIG_ENDIAN 0)
foreach(header tif_config.h tiffconf.h)
  configure(libtiff/${header}.cmake.in ${header})
endforeach()
configure(libtiff/tiffvers.h.cmake.in tiffvers.h)
library(tiff STATIC libtiff-4 FOLDER libtiff FILES tif_*.c EXCEPT "tif_(unix|getimage|color|print)"
        HEADERS tiff.h tiffio.h LINK z)

# Only OpenEXR calls it, so it goes into that library.
use_package(libdeflate)
set(deflate "${source}")

use_package(openexr)
string(REPLACE . ";" parts ${version})
list(POP_FRONT parts OpenEXR_VERSION_MAJOR OpenEXR_VERSION_MINOR OpenEXR_VERSION_PATCH)
set(ILMTHREAD_THREADING_ENABLED ON)
configure(cmake/OpenEXRConfig.h.in OpenEXRConfig.h)
configure(cmake/IlmThreadConfig.h.in IlmThreadConfig.h)
configure(cmake/OpenEXRConfigInternal.h.in OpenEXRConfigInternal.h)
# Without Imath's version in here, it converts half floats by itself.
file(CONFIGURE OUTPUT ImathConfig.h CONTENT "")
install(FILES "${PROJECT_BINARY_DIR}/ImathConfig.h" DESTINATION include)
library(OpenEXRCore STATIC OpenEXR FOLDER src/lib/OpenEXRCore HEADERS openexr*.h
        FILES *.c "${deflate}/lib/*.c" "${deflate}/lib/x86/*.c" EXCEPT debug gzip crc32)
target_include_directories(OpenEXRCore PRIVATE "${deflate}")

use_package(meshoptimizer)
library(meshoptimizer STATIC meshoptimizer FOLDER src FILES simplifier.cpp "${PROJECT_SOURCE_DIR}/allocation.cpp"
        HEADERS meshoptimizer.h)
target_compile_options(meshoptimizer PRIVATE -fno-exceptions -ffp-contract=off)

use_package(libarchive)
library(archive STATIC libarchive FOLDER libarchive HEADERS archive.h archive_entry.h LINK bcrypt
        FILES archive_acl.c archive_check_magic.c archive_cryptor.c archive_entry.c archive_entry_sparse.c
              archive_entry_xattr.c archive_hmac.c archive_random.c archive_string*.c archive_util.c
              archive_virtual.c archive_windows.c archive_write.c archive_write_set_format_zip.c
              archive_write_set_format.c archive_write_set_options.c archive_write_set_passphrase.c
              archive_options.c
        DEFINE LIBARCHIVE_STATIC "PLATFORM_CONFIG_H=\"../contrib/android/config/windows_host.h\"")
# Its table of formats would bring in all the others.
set(table "${source}/libarchive/archive_write_set_format.c")
file(READ "${table}" text)
string(REGEX MATCHALL "archive_write_set_format_[a-z0-9_]+" formats "${text}")
list(TRANSFORM formats APPEND =archive_write_set_format_zip)
set_source_files_properties("${table}" PROPERTIES COMPILE_DEFINITIONS "${formats}")

# These two are under the LGPL, so they are DLLs, which a user can replace.
use_package(libmicrohttpd)
library(microhttpd SHARED libmicrohttpd FOLDER src/microhttpd HEADERS ../include/microhttpd.h LINK ws2_32
        FILES connection.c daemon.c internal.c memorypool.c mhd_*.c reason_phrase.c response.c sysfdsetsize.c
              tsearch.c
        DEFINE BUILDING_MHD_LIB MHD_W32DLL HAVE_SNPRINTF "_MHD_EXTERN=__declspec(dllexport) extern")
# The makers' settings for Windows, less those for MSVC alone.
file(READ "${source}/w32/common/MHD_config.h" settings)
string(REPLACE "#if _MSC_VER + 0 >= 1800" "#if 1" settings "${settings}")
string(REPLACE "static __forceinline" "static inline" settings "${settings}")
string(REGEX REPLACE "#define (MSVC|HAVE_POSTPROCESSOR|[BD]AUTH_SUPPORT) 1" "" settings "${settings}")
file(CONFIGURE OUTPUT MHD_config.h CONTENT "${settings}" @ONLY)
target_include_directories(microhttpd PRIVATE "${source}/src/include")

use_package(nettle)
library(nettle SHARED nettle HEADERS_TO nettle
        FILES base16-encode.c hmac.c hmac-sha256.c memeql-sec.c memxor.c sha256.c sha256-compress.c
              sha256-meta.c write-be32.c
        HEADERS base16.h hmac.h md5.h memops.h memxor.h nettle-meta.h nettle-types.h ripemd160.h sha1.h
                sha2.h sm3.h streebog.h gosthash94.h
        DEFINE HAVE_ALLOCA=1 alloca=__builtin_alloca)

# BSD's lists, which are only macros.
install(FILES /usr/include/x86_64-linux-gnu/sys/queue.h DESTINATION include/sys)

# These are opened at run time if the user has them, so only their headers are needed.
install(DIRECTORY /usr/include/CL DESTINATION include)
install(DIRECTORY /usr/include/gdal/ DESTINATION include PATTERN cpl_config.h EXCLUDE)
install(FILES cpl_config.h DESTINATION include)
file(WRITE "${PROJECT_BINARY_DIR}/gdal.pc" "Name: gdal\nDescription: gdal\nVersion: 3.6\n")
install(FILES "${PROJECT_BINARY_DIR}/gdal.pc" DESTINATION lib/pkgconfig)
