find_package(nlohmann_json REQUIRED)
cbmon_part(report PUBLIC cbmon_run PRIVATE cbmon_output cbmon_text nlohmann_json::nlohmann_json)

# The page is put together here and compiled in, so that the program needs no file beside it.
find_file(CBMON_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js REQUIRED DOC "Chart.js 3")
find_file(CBMON_CHART_JS_LICENCE copyright PATHS /usr/share/doc/libjs-chart.js NO_DEFAULT_PATH REQUIRED
          DOC "The licence notice of Chart.js")

# Sets `variable` to the files' content.
function(embed variable)
  foreach(path IN LISTS ARGN)
    file(READ ${path} content)
    string(APPEND all "${content}")
  endforeach()
  set(${variable} "${all}" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
endfunction()

embed(library ${CBMON_CHART_JS})
embed(licence ${CBMON_CHART_JS_LICENCE})
embed(style page/style.css)
embed(script page/format.js page/elements.js page/charts.js page/groups.js page/alerts.js page/run.js
      page/compare.js page/bench.js page/main.js)
embed(page page/page.html)
string(REPLACE "<" "&lt;" licence "${licence}")
string(CONFIGURE "${page}" page @ONLY)
file(CONFIGURE OUTPUT page.inc CONTENT "R\"cbmon_page(@page@)cbmon_page\"\n" @ONLY)
target_include_directories(cbmon_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
