# What is installed beside the executables, and the .deb and the tarball that CPack makes of it all.
include(GNUInstallDirs)

add_custom_command(OUTPUT dacli.1 COMMAND dacli help --man > dacli.1 DEPENDS dacli VERBATIM)
add_custom_target(manual ALL DEPENDS dacli.1)
install(FILES ${PROJECT_BINARY_DIR}/dacli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(SHARE ${CMAKE_INSTALL_DATADIR})
install(FILES data/completions/bash DESTINATION ${SHARE}/bash-completion/completions RENAME dacli)
install(FILES data/completions/zsh DESTINATION ${SHARE}/zsh/site-functions RENAME _dacli)
install(FILES data/completions/fish DESTINATION ${SHARE}/fish/vendor_completions.d RENAME dacli.fish)

install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# A library that is linked from its archive is distributed with dacli, so its licence must be too.
foreach(name IN LISTS DEPS_LIBRARIES)
  if(DACLI_SHARED_LIBS OR NOT ARCHIVE_${name})
    continue()
  endif()
  find_file(DACLI_LICENSE_${name} NAMES copyright LICENSE LICENSE.md COPYING NO_DEFAULT_PATH
            PATHS /usr/share/doc/lib${name}-dev /usr/share/licenses/${name}
                  /usr/share/licenses/lib${name})
  if(DACLI_LICENSE_${name})
    file(REAL_PATH ${DACLI_LICENSE_${name}} license)
    install(FILES ${license} TYPE DOC RENAME lib${name}-copyright)
  else()
    message(WARNING "Before you distribute dacli, set DACLI_LICENSE_${name} to lib${name}'s licence")
  endif()
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "") # `git archive` does that, and leaves out the build folders
set(CPACK_PACKAGE_FILE_NAME dacli-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The dacli maintainers" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "hands tasks to confined coding agents, and lands their work")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "dacli runs coding agents on Markdown tasks, each in a sandbox that the kernel
enforces. It checks their work, and moves trunk only to a commit that passed.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.38), bubblewrap")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gh, graphviz")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openssh-client, slurm-client")
include(CPack)
