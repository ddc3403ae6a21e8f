find_program(ANTLR4 antlr4 REQUIRED)
find_path(ANTLR4_INCLUDE antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR4_LIBRARY antlr4-runtime REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
foreach(name RuleFile Extraction Value)
  list(APPEND grammars ${name}.g4)
  list(APPEND sources ${generated}/${name}Lexer.cpp ${generated}/${name}Parser.cpp)
  list(APPEND headers ${generated}/${name}Lexer.h ${generated}/${name}Parser.h)
endforeach()

add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND ${ANTLR4} -Dlanguage=Cpp -Werror -no-listener -package timesmith_grammar
          -o ${generated} ${grammars}
  DEPENDS ${grammars}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_library(timesmith_grammar ${sources})
# One translation unit reads ANTLR's large headers once.
set_target_properties(timesmith_grammar PROPERTIES UNITY_BUILD ON
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(timesmith_grammar SYSTEM PUBLIC ${generated} ${ANTLR4_INCLUDE})
# The generated code assigns u8 literals to std::string.
target_compile_options(timesmith_grammar PRIVATE -fno-char8_t -w)
target_link_libraries(timesmith_grammar PUBLIC ${ANTLR4_LIBRARY})
