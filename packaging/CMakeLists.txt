# Nothing that is installed holds a path, so a prefix can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The program and the libraries look for this near themselves.
function(install_data destination)
  install(DIRECTORY ../stdlib ../languages ${PROJECT_BINARY_DIR}/share/timesmith/cache
          DESTINATION ${destination}/timesmith ${ARGN})
endfunction()

if(TIMESMITH_PYTHON)
  install(TARGETS timesmith_python DESTINATION timesmith COMPONENT python EXCLUDE_FROM_ALL)
  install_data(timesmith/share COMPONENT python EXCLUDE_FROM_ALL)
endif()

install(TARGETS timesmith)
install_data(share)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/timesmith/workbench DESTINATION share/timesmith
        OPTIONAL)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE TYPE DOC)
install(DIRECTORY ../docs ../api/examples TYPE DOC)

function(install_manual format name destination)
  add_custom_command(OUTPUT ${name} COMMAND timesmith manual --format ${format} > ${name}
                     DEPENDS timesmith COMMENT "Writing ${name}")
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name} DESTINATION ${destination})
endfunction()
install_manual(man timesmith.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_manual(bash timesmith.bash share/bash-completion/completions)
install_manual(zsh _timesmith share/zsh/vendor-completions)
add_custom_target(manual ALL DEPENDS timesmith.1 timesmith.bash _timesmith)

# A system's own C++ runtime is often older than the compiler's, so that is installed too.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
                OUTPUT_VARIABLE cxx_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${cxx_runtime} cxx_runtime)
install(FILES ${cxx_runtime} DESTINATION ${CMAKE_INSTALL_LIBDIR}/timesmith RENAME libstdc++.so.6)
file(RELATIVE_PATH bindir_to_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(timesmith PROPERTIES INSTALL_RPATH $ORIGIN/${bindir_to_libdir}/timesmith)
set_target_properties(libtimesmith libtimesmith-runtime PROPERTIES INSTALL_RPATH $ORIGIN/timesmith)

set(cmake_directory ${CMAKE_INSTALL_LIBDIR}/cmake/timesmith)
install(TARGETS libtimesmith libtimesmith-runtime EXPORT timesmith
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../api/include/ TYPE INCLUDE)
install(EXPORT timesmith NAMESPACE timesmith:: FILE timesmithConfig.cmake
        DESTINATION ${cmake_directory})
# Source code stays compatible across minor versions. The soname guards the ABI.
write_basic_package_version_file(timesmithConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/timesmithConfigVersion.cmake DESTINATION ${cmake_directory})

file(RELATIVE_PATH libdir_to_includedir
     ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
foreach(library timesmith timesmith-runtime)
  configure_file(library.pc.in ${library}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${library}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The timesmith project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for rule-based temporal tagging")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Finds dates, times, durations and sets in text, and gives them TIMEX3 values.
This package has the command, the built-in languages, and the C and C++ libraries.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
