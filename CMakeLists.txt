cmake_minimum_required(VERSION 3.22)
project(dacli VERSION 0.4.0 LANGUAGES C)

option(DACLI_DASHBOARD "Build the server of `dacli dashboard`" ON)
option(DACLI_TESTS "Build the unit tests" OFF)
option(DACLI_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(DACLI_FUZZ "Build the fuzz targets, with Clang" OFF)
option(DACLI_SHARED_LIBS "Link shared libraries even where there is an archive" OFF)
option(DACLI_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(DEPS REQUIRED jansson md4c libmd libutf8proc sqlite3)
find_package(Threads REQUIRED)

# Loading these as shared libraries adds a quarter to a quick command.
set(LIBRARIES Threads::Threads)
foreach(name IN LISTS DEPS_LIBRARIES)
  if(NOT DACLI_SHARED_LIBS)
    find_library(ARCHIVE_${name} lib${name}.a HINTS ${DEPS_LIBRARY_DIRS})
  endif()
  if(ARCHIVE_${name} AND NOT DACLI_SHARED_LIBS)
    list(APPEND LIBRARIES ${ARCHIVE_${name}})
  else()
    list(APPEND LIBRARIES ${name})
  endif()
endforeach()

add_compile_definitions(_GNU_SOURCE DACLI_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -Wwrite-strings -Wno-missing-field-initializers -fstack-protector-strong)
add_link_options(-Wl,-z,relro)
if(DACLI_WERROR)
  add_compile_options(-Werror)
endif()
if(DACLI_FUZZ)
  # GCC defines this itself.
  add_compile_options(-fsanitize=fuzzer-no-link -D__SANITIZE_ADDRESS__)
  add_compile_options(-fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/tests/fuzz/unguided.txt)
endif()
if(DACLI_SANITIZE OR DACLI_FUZZ)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  # Relocating, and loading the runtimes as shared libraries, would double each short test's time.
  add_link_options(-fsanitize=address,undefined -no-pie $<$<C_COMPILER_ID:GNU>:-static-libasan>
                   $<$<C_COMPILER_ID:GNU>:-static-libubsan>)
endif()

file(GLOB_RECURSE ASSETS CONFIGURE_DEPENDS data/*)
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} -DDATA=${PROJECT_SOURCE_DIR}/data -DTABLE=asset_table -DOUTPUT=assets.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${ASSETS} cmake/embed.cmake
  VERBATIM)

# An object library, because an archive would drop the commands: nothing refers to them by name.
file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER SOURCES EXCLUDE REGEX "/src/(main|dashboard/[^/]*)\\.c$")
add_library(core OBJECT ${SOURCES} assets.c)
target_include_directories(core PUBLIC src ${DEPS_INCLUDE_DIRS})
target_link_directories(core PUBLIC ${DEPS_LIBRARY_DIRS})
target_link_libraries(core PUBLIC ${LIBRARIES} m)

add_executable(dacli src/main.c)
target_link_libraries(dacli PRIVATE core)
install(TARGETS dacli)

if(DACLI_DASHBOARD)
  add_subdirectory(src/dashboard)
endif()

include(cmake/packaging.cmake)

if(DACLI_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
if(DACLI_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
