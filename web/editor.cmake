# Builds the editor's page. When that is possible this defines:
#   terrain_editor        the target that builds it
#   TERRAIN_EDITOR_FILES  the folder that it is built into
#   TERRAIN_EDITOR_STAMP  a file that is touched after each build, for other rules to depend on
if(NOT TERRAIN_EDITOR)
  return()
endif()

find_program(TERRAIN_NODE NAMES node nodejs)
find_program(TERRAIN_NPM npm)
set(node_version 0)
if(TERRAIN_NODE AND TERRAIN_NPM)
  execute_process(COMMAND "${TERRAIN_NODE}" -p process.versions.node
                  OUTPUT_VARIABLE node_version OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()
if(node_version VERSION_LESS 18.18)
  message(WARNING "terraind will have no editor: that needs npm and Node.js 18.18 or later")
  return()
endif()

set(editor_source "${CMAKE_CURRENT_LIST_DIR}")
set(editor_work "${PROJECT_BINARY_DIR}/web")
set(TERRAIN_EDITOR_FILES "${editor_work}/dist")
set(TERRAIN_EDITOR_STAMP "${editor_work}/built.stamp")
file(MAKE_DIRECTORY "${editor_work}")
file(GLOB_RECURSE editor_inputs CONFIGURE_DEPENDS "${editor_source}/src/*"
     "${PROJECT_SOURCE_DIR}/docs/images/operators/*.jpg")
set(editor_manifests "${editor_source}/package.json" "${editor_source}/package-lock.json")
set(editor_settings "${editor_source}/index.html" "${editor_source}/tsconfig.json"
                    "${editor_source}/vite.config.ts")

# Both steps work on a copy, so that the source tree may be read-only.
add_custom_command(
  OUTPUT "${editor_work}/installed.stamp"
  COMMAND "${CMAKE_COMMAND}" -E copy ${editor_manifests} .
  COMMAND "${TERRAIN_NPM}" ci --ignore-scripts --no-audit --no-fund
          --loglevel=error
  COMMAND "${CMAKE_COMMAND}" -E touch installed.stamp
  WORKING_DIRECTORY "${editor_work}"
  DEPENDS ${editor_manifests}
  COMMENT "Installing the editor's packages"
  VERBATIM)
add_custom_command(
  OUTPUT "${TERRAIN_EDITOR_STAMP}"
  COMMAND "${CMAKE_COMMAND}" -E rm -rf src ../docs/images/operators
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${PROJECT_SOURCE_DIR}/docs/images/operators"
          ../docs/images/operators
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${editor_source}/src" src
  COMMAND "${CMAKE_COMMAND}" -E copy ${editor_settings} .
  COMMAND "${TERRAIN_NODE}" node_modules/vite/bin/vite.js build --logLevel warn
  COMMAND "${CMAKE_COMMAND}" -E touch "${TERRAIN_EDITOR_STAMP}"
  WORKING_DIRECTORY "${editor_work}"
  DEPENDS "${editor_work}/installed.stamp" ${editor_inputs} ${editor_settings}
  COMMENT "Building the editor"
  VERBATIM)
add_custom_target(terrain_editor DEPENDS "${TERRAIN_EDITOR_STAMP}")
