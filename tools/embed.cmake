# Writes OUTPUT, which defines GetEmbeddedFile() of tools/project/embedded.h for the FILES below DIRECTORY.
set(code "#include \"tools/project/embedded.h\"\n\nusing namespace std::string_view_literals;\n\n")
string(APPEND code "std::string_view timesmith::GetEmbeddedFile(std::string_view name) {\n")
foreach(name IN LISTS FILES)
  file(READ ${DIRECTORY}/${name} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND code "  if (name == \"${name}\") return \"${escaped}\"sv;\n")
endforeach()
file(WRITE ${OUTPUT} "${code}  return {};\n}\n")
