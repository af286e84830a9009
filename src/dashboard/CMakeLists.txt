# A program of its own, so that no other command pays for loading libmicrohttpd.
set(WITHOUT "or configure with -DDACLI_DASHBOARD=OFF")

pkg_check_modules(MICROHTTPD IMPORTED_TARGET libmicrohttpd>=0.9.71)
if(NOT MICROHTTPD_FOUND)
  message(FATAL_ERROR "The dashboard needs libmicrohttpd: install libmicrohttpd-dev, ${WITHOUT}")
endif()

find_file(DACLI_CHART_JS NAMES chart.umd.js chart.min.js PATHS /usr/share/javascript/chart.js
          DOC "Chart.js 3 or 4, as one script")
find_file(DACLI_CHART_JS_LICENSE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH
          DOC "The licence of Chart.js, which is installed with the dashboard")
if(NOT DACLI_CHART_JS)
  message(FATAL_ERROR "The dashboard needs Chart.js: install libjs-chart.js, "
                      "set DACLI_CHART_JS and DACLI_CHART_JS_LICENSE, ${WITHOUT}")
endif()

file(GLOB_RECURSE WEB CONFIGURE_DEPENDS web/*)
add_custom_command(
  OUTPUT web.c
  COMMAND ${CMAKE_COMMAND} -DDATA=${CMAKE_CURRENT_SOURCE_DIR}/web -DEXTRA=${DACLI_CHART_JS}
          -DEXTRA_NAME=vendor/chart.js -DTABLE=web_table -DOUTPUT=web.c
          -P ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  DEPENDS ${WEB} ${DACLI_CHART_JS} ${PROJECT_SOURCE_DIR}/cmake/embed.cmake
  VERBATIM)

file(GLOB SERVER CONFIGURE_DEPENDS *.c)
add_executable(dacli-dashboard ${SERVER} web.c)
target_link_libraries(dacli-dashboard PRIVATE core PkgConfig::MICROHTTPD)

# dacli looks for it beside itself, and the two share their indexes, so they are built together.
set_target_properties(dacli-dashboard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_dependencies(dacli dacli-dashboard)

include(GNUInstallDirs)
install(TARGETS dacli-dashboard)
# Slim container images drop most of /usr/share/doc, but keep each package's copyright file.
install(FILES ${DACLI_CHART_JS_LICENSE} TYPE DOC RENAME chart.js-copyright)
