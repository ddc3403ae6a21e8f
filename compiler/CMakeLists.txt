# LLVM's package takes a version for an exact one, not for the oldest that will do.
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(LLVM_VERSION_MAJOR LESS 22)
  message(FATAL_ERROR "LLVM 22 or later is needed, and ${LLVM_DIR} has ${LLVM_VERSION}.")
endif()
# Linked statically: loading the shared library would cost every command about 15 ms.
llvm_map_components_to_libnames(llvm_libraries orcjit nativecodegen)

# Caches are tied to the exact code that filled them.
file(GLOB_RECURSE fingerprinted CONFIGURE_DEPENDS
     *.cc *.h ../runtime/*.cc ../runtime/*.h ../grammar/*.g4)
add_custom_command(
  OUTPUT fingerprint.cc
  COMMAND ${CMAKE_COMMAND} "-DINPUTS=${fingerprinted}" -DLIBRARIES=${ICU_VERSION}
          -DOUTPUT=fingerprint.cc -P ${CMAKE_CURRENT_SOURCE_DIR}/fingerprint.cmake
  DEPENDS ${fingerprinted} fingerprint.cmake
  COMMENT "Fingerprinting the compiler"
  VERBATIM)

set(libraries ICU::uc ICU::i18n PkgConfig::re2)
add_component(compiler/source USES runtime/pipeline LIBRARIES ${libraries})
add_component(compiler/parse USES compiler/source LIBRARIES ${libraries} timesmith_grammar)
add_component(compiler/check USES compiler/parse runtime/io LIBRARIES ${libraries})
add_component(compiler/lower USES compiler/check)
# The driver and the cache.
add_component(compiler FLAT USES compiler/lower SOURCES fingerprint.cc)
add_component(compiler/jit USES compiler LIBRARIES ${llvm_libraries})
target_include_directories(timesmith_compiler_jit SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
add_component(compiler/explain USES compiler/jit runtime LIBRARIES ${libraries})
add_component(compiler/lint USES compiler/explain LIBRARIES ${libraries})
add_component(compiler/formatter USES compiler/parse LIBRARIES timesmith_grammar)
add_component(compiler/importers USES compiler/source LIBRARIES ${libraries})
add_component(compiler/resources USES runtime/io LIBRARIES ${libraries})
