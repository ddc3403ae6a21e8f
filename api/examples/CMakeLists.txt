cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES CXX)

find_package(timesmith 0.1 REQUIRED)

add_executable(tag tag.cc)
target_link_libraries(tag PRIVATE timesmith::timesmith)

# The same program without the compiler. Its PACK must be a file from `timesmith compile`.
add_executable(tag_compiled tag.cc)
target_link_libraries(tag_compiled PRIVATE timesmith::runtime)
