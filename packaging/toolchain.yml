# A second toolchain: current compilers and libraries. Modest and CLD2 come from the system, since
# conda-forge has neither. docs/installing.md has the versions tested.
name: timesmith-toolchain
channels:
  - conda-forge
dependencies:
  - gcc_linux-64>=16
  - gxx_linux-64>=16
  - cmake>=4.4
  - ninja
  - pkg-config
  # The generator and its runtime must be of one release.
  - antlr=4.13.1
  - antlr-cpp-runtime=4.13.1
  - llvmdev>=22
  - icu
  - re2
  - fmt
  - pugixml
  - simdjson
  - nlohmann_json
  - xxhash
  - cli11
  - libevent
  - zlib
  - zstd
