file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(timesmith_eval ${sources})
target_link_libraries(timesmith_eval
  PUBLIC timesmith_runtime
  PRIVATE ICU::uc ICU::i18n PkgConfig::re2 pugixml::pugixml nlohmann_json::nlohmann_json)
