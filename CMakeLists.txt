cmake_minimum_required(VERSION 3.22)
project(dacli VERSION 0.1.0 LANGUAGES C)

option(DACLI_TESTS "Build the unit tests" OFF)
option(DACLI_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(DACLI_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET jansson md4c libmd libutf8proc)
find_package(Threads REQUIRED)
# The archive where there is one: loading the shared library adds a fifth to a quick command.
# Set -DSQLITE_LIBRARY to choose otherwise.
find_library(SQLITE_LIBRARY NAMES libsqlite3.a sqlite3 REQUIRED)

add_compile_definitions(_GNU_SOURCE DACLI_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes
                    -Wvla -Wwrite-strings -Wno-missing-field-initializers -fstack-protector-strong)
add_link_options(-Wl,-z,relro)
if(DACLI_WERROR)
  add_compile_options(-Werror)
endif()
if(DACLI_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

file(GLOB_RECURSE ASSETS CONFIGURE_DEPENDS data/*)
add_custom_command(
  OUTPUT assets.c
  COMMAND ${CMAKE_COMMAND} -DDATA=${PROJECT_SOURCE_DIR}/data -DOUTPUT=assets.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${ASSETS} cmake/embed.cmake
  VERBATIM)

# An object library, because an archive would drop the commands: nothing refers to them by name.
file(GLOB_RECURSE SOURCES CONFIGURE_DEPENDS src/*.c)
list(FILTER SOURCES EXCLUDE REGEX "/src/main\\.c$")
add_library(core OBJECT ${SOURCES} assets.c)
target_include_directories(core PUBLIC src)
target_link_libraries(core PUBLIC PkgConfig::LIBS ${SQLITE_LIBRARY} Threads::Threads m)

add_executable(dacli src/main.c)
target_link_libraries(dacli PRIVATE core)
install(TARGETS dacli)

if(DACLI_TESTS)
  enable_testing()
  add_subdirectory(tests/unit)
endif()
