set(embedded api/openapi.json timeline/timeline.html timeline/timeline.css timeline/timeline.js)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/web/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded.cc
  COMMAND ${CMAKE_COMMAND} -DDIRECTORY=${PROJECT_SOURCE_DIR}/web "-DFILES=${embedded}"
          -DOUTPUT=embedded.cc -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${embedded_paths} embed.cmake
  COMMENT "Embedding the web pages"
  VERBATIM)

set(libraries ICU::uc ICU::i18n PkgConfig::re2 nlohmann_json::nlohmann_json)
add_component(tools/page_date USES runtime runtime/io LIBRARIES ${libraries} simdjson::simdjson)
add_component(tools/project USES compiler/jit compiler/importers runtime runtime/io
              LIBRARIES ${libraries} ${cld2_library} SOURCES embedded.cc)
target_compile_options(timesmith_tools_project PRIVATE -idirafter${cld2_include_directory})
add_component(tools/batch USES tools/project tools/page_date LIBRARIES ${libraries})
add_component(tools/authoring USES tools/batch compiler/lint compiler/formatter eval/report
              LIBRARIES ${libraries})
add_component(tools/lsp USES tools/authoring LIBRARIES ${libraries})

# Linked statically, so that no other command starts later for it.
foreach(part extra pthreads core)
  find_library(event_${part} libevent_${part}.a event_${part} REQUIRED)
endforeach()
add_component(tools/server USES tools/authoring
              LIBRARIES ${event_extra} ${event_pthreads} ${event_core} ${libraries} simdjson::simdjson)

find_package(CLI11 REQUIRED)
add_component(tools/cli USES tools/server tools/lsp compiler/resources
              LIBRARIES CLI11::CLI11 ${libraries})
target_compile_definitions(timesmith_tools_cli PRIVATE TIMESMITH_VERSION="${PROJECT_VERSION}")
# `main` is in the component.
file(GENERATE OUTPUT program.cc CONTENT "")
add_executable(timesmith ${CMAKE_CURRENT_BINARY_DIR}/program.cc)
target_link_libraries(timesmith PRIVATE timesmith_tools_cli)

# The program finds the built-in rules beside itself. Links keep them current while they are edited.
set(data ${PROJECT_BINARY_DIR}/share/timesmith)
file(MAKE_DIRECTORY ${data})
foreach(directory stdlib languages)
  file(RELATIVE_PATH target ${data} ${PROJECT_SOURCE_DIR}/${directory})
  file(CREATE_LINK ${target} ${data}/${directory} SYMBOLIC)
endforeach()

file(GLOB page_sources CONFIGURE_DEPENDS ../web/workbench/* ../web/package*.json)
add_custom_command(
  OUTPUT ${data}/workbench/main.js
  COMMAND ${CMAKE_COMMAND} -DWEB=${PROJECT_SOURCE_DIR}/web -DOUTPUT=${data}/workbench
          -P ${CMAKE_CURRENT_SOURCE_DIR}/build_page.cmake
  DEPENDS ${page_sources} build_page.cmake
  COMMENT "Bundling the workbench's page"
  VERBATIM)
add_custom_target(workbench_page ALL DEPENDS ${data}/workbench/main.js)

# Each language is compiled ahead, so that its first use is quick. Machine code takes ten times as
# long to make, so only the default language gets it; the others are interpreted until a job is
# large enough to pay for theirs.
file(GLOB_RECURSE rule_files CONFIGURE_DEPENDS ../stdlib/* ../languages/*)
file(GLOB pack_directorys CONFIGURE_DEPENDS ../languages/*)
set(emptied ${PROJECT_BINARY_DIR}/cache_emptied)
add_custom_command(
  OUTPUT ${emptied}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${data}/cache
  COMMAND ${CMAKE_COMMAND} -E touch ${emptied}
  DEPENDS timesmith ${rule_files}
  COMMENT "Emptying the prepared cache"
  VERBATIM)
# The cache entry of en-AU serves every English region that writes the day first.
foreach(directory IN LISTS pack_directorys ITEMS ${data}/stdlib/web en-AU)
  cmake_path(GET directory FILENAME name)
  set(pack ${PROJECT_BINARY_DIR}/packs/${name}.tspack)
  list(APPEND packs ${pack})
  add_custom_command(
    OUTPUT ${pack}
    COMMAND ${CMAKE_COMMAND} -E env TIMESMITH_CACHE=${data}/cache
            $<TARGET_FILE:timesmith> compile ${directory} --out ${pack} $<$<STREQUAL:${name},en>:--native>
    DEPENDS ${emptied}
    COMMENT "Compiling the pack ${name}"
    COMMAND_EXPAND_LISTS VERBATIM)
endforeach()
add_custom_target(packs ALL DEPENDS ${packs})
