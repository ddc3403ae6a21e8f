# Two or three percent faster. Link-time optimisation adds nothing to that.
add_compile_options("$<$<CONFIG:Release>:-O3;-fno-plt>")

add_component(runtime/base)
target_link_libraries(timesmith_runtime_base PUBLIC fmt::fmt PkgConfig::xxhash Threads::Threads)
# Later releases of fmt moved `format` and `join` out of the headers in which fmt 9 has them.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  target_compile_options(timesmith_runtime_base PUBLIC "SHELL:-include fmt/ranges.h")
endif()

add_component(runtime/text USES runtime/base LIBRARIES ICU::uc ICU::i18n simdjson::simdjson)
add_component(runtime/document USES runtime/base)
add_component(runtime/pack USES runtime/document runtime/text LIBRARIES PkgConfig::re2)
add_component(runtime/tokens USES runtime/pack LIBRARIES ICU::uc)
add_component(runtime/engine USES runtime/tokens LIBRARIES ICU::uc ICU::i18n PkgConfig::re2)
add_component(runtime/temporal USES runtime/engine LIBRARIES ICU::uc ICU::i18n PkgConfig::re2)
add_component(runtime/pipeline USES runtime/temporal LIBRARIES ICU::uc)
add_component(runtime/heideltime USES runtime/pipeline LIBRARIES ICU::uc PkgConfig::re2)
# The Tagger, the stage registry and domain detection.
add_component(runtime FLAT USES runtime/heideltime LIBRARIES PkgConfig::re2)

add_component(runtime/io USES runtime/pipeline
              LIBRARIES ICU::uc PkgConfig::re2 pugixml::pugixml simdjson::simdjson ${modest_library} ZLIB::ZLIB)
# Searched last, so that the system's other headers do not hide those of another toolchain.
target_compile_options(timesmith_runtime_io PRIVATE -idirafter${modest_include_directory})
