# Writes OUTPUT, a source file with a hash of the files in INPUTS.
foreach(input IN LISTS INPUTS)
  file(SHA256 ${input} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 fingerprint "${hashes}${LIBRARIES}")
file(WRITE ${OUTPUT} "#include <string_view>
namespace timesmith {
extern const std::string_view kSourceFingerprint = \"${fingerprint}\";
}
")
