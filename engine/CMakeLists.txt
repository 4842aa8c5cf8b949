warpmeter_headers(standard)
if(NOT warpmeter_light_headers STREQUAL "standard")
  warpmeter_headers(light OPTIONS ${warpmeter_lightly_optimised})
endif()

# A static library is linked a unit at a time, and the injected library must not come to need toml++.
set_source_files_properties(text/demangle.cpp text/strings.cpp text/units.cpp PROPERTIES UNITY_GROUP injected)
file(GLOB toml_sources formats/toml_*.cpp formats/experiment_file.cpp formats/figure_style.cpp)
set_source_files_properties(${toml_sources} PROPERTIES UNITY_GROUP toml)
set_source_files_properties(formats/result_file.cpp formats/result_reader.cpp PROPERTIES UNITY_GROUP result_file)
set_source_files_properties(formats/json.cpp formats/calibration_file.cpp formats/tuning_file.cpp
                            PROPERTIES UNITY_GROUP json)
set_source_files_properties(os/page_store.cpp PROPERTIES UNITY_GROUP pages)
set_source_files_properties(model/code.cpp PROPERTIES UNITY_GROUP code)

# One library a folder. A folder sees the headers of the folders that it names, and of no others. HOT marks
# those whose own loops show in the benchmarks.
function(warpmeter_engine_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part HOT "" "USES;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/capture/inject/")
  add_library(warpmeter_${name} STATIC ${sources})
  set(view "${PROJECT_BINARY_DIR}/include/${name}")
  file(MAKE_DIRECTORY "${view}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${name}" "${view}/${name}" SYMBOLIC)
  target_include_directories(warpmeter_${name} PUBLIC "$<BUILD_INTERFACE:${view}>")
  list(TRANSFORM part_USES PREPEND warpmeter_)
  target_link_libraries(warpmeter_${name} PUBLIC ${part_USES} fmt::fmt PRIVATE ${part_PRIVATE})
  if(part_HOT)
    warpmeter_units(warpmeter_${name} 12 HEADERS standard)
  else()
    warpmeter_units(warpmeter_${name} 12 HEADERS ${warpmeter_light_headers})
    target_compile_options(warpmeter_${name} PRIVATE ${warpmeter_lightly_optimised})
  endif()
endfunction()

set(zstd $<BUILD_INTERFACE:${ZSTD_LIBRARY}> $<INSTALL_INTERFACE:zstd>)
warpmeter_engine_part(os HOT PRIVATE Threads::Threads ${CMAKE_DL_LIBS} ${zstd})
warpmeter_engine_part(text USES os PRIVATE $<BUILD_INTERFACE:${UNISTRING_LIBRARY}> $<INSTALL_INTERFACE:unistring>)
warpmeter_engine_part(model USES text)
warpmeter_engine_part(source USES model)
warpmeter_engine_part(formats USES source PRIVATE nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus
                      simdjson::simdjson)
warpmeter_engine_part(ptx USES model)
warpmeter_engine_part(stats HOT PRIVATE Boost::headers)
warpmeter_engine_part(isa USES ptx)
warpmeter_engine_part(cuts USES isa stats)
warpmeter_engine_part(plan USES source)
warpmeter_engine_part(guess USES plan ptx)
warpmeter_engine_part(capture USES formats PRIVATE nlohmann_json::nlohmann_json)
warpmeter_engine_part(lineup USES capture guess stats)
warpmeter_engine_part(compile USES source ptx PRIVATE cuda_headers Boost::headers libdw)
warpmeter_engine_part(measure HOT USES ptx stats PRIVATE cuda_headers)
warpmeter_engine_part(protocol USES formats PRIVATE nlohmann_json::nlohmann_json ${zstd})
warpmeter_engine_part(worker USES cuts lineup compile measure protocol PRIVATE cuda_headers)
warpmeter_engine_part(client USES protocol)
warpmeter_engine_part(explain USES cuts)
warpmeter_engine_part(sheets USES explain)
warpmeter_engine_part(library USES formats)
warpmeter_engine_part(workflow USES client explain guess library)
warpmeter_engine_part(lesson USES sheets library plan PRIVATE tomlplusplus::tomlplusplus)
warpmeter_engine_part(report USES formats sheets PRIVATE nlohmann_json::nlohmann_json)

# It lives in the user's program, and must show that none of its symbols but those that the driver and NVTX call.
file(GLOB inject_sources CONFIGURE_DEPENDS capture/inject/*.cpp)
add_library(warpmeter-capture MODULE ${inject_sources})
target_link_libraries(warpmeter-capture PRIVATE warpmeter_capture cuda_headers)
warpmeter_units(warpmeter-capture 12)
target_compile_options(warpmeter-capture PRIVATE ${warpmeter_lightly_optimised})
target_link_options(warpmeter-capture PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/capture/inject/exports.map")
set_target_properties(warpmeter-capture PROPERTIES CXX_VISIBILITY_PRESET hidden
                                                   LIBRARY_OUTPUT_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")

set_property(SOURCE model/version.cpp PROPERTY COMPILE_DEFINITIONS WARPMETER_VERSION="${PROJECT_VERSION}")
set_property(SOURCE compile/installation.cpp
             PROPERTY COMPILE_DEFINITIONS WARPMETER_BUILD_CUDA_PATH="${WARPMETER_BUILD_CUDA_PATH}")

warpmeter_embed(warpmeter_compile glibc_header_files "${CMAKE_CURRENT_SOURCE_DIR}/compile/glibc/bits/mathcalls.h")
warpmeter_embed(warpmeter_worker page_sum_files "${CMAKE_CURRENT_SOURCE_DIR}/os/page_hash.hpp"
                "${CMAKE_CURRENT_SOURCE_DIR}/capture/page_sums.cu")
warpmeter_embed(warpmeter_worker calibration_files "${CMAKE_CURRENT_SOURCE_DIR}/worker/calibration.toml"
                "${CMAKE_CURRENT_SOURCE_DIR}/worker/calibration.cu")
warpmeter_embed(warpmeter_report web_page_files "${CMAKE_CURRENT_SOURCE_DIR}/report/page.css"
                "${CMAKE_CURRENT_SOURCE_DIR}/report/page.js")
set(helper_kernels numbers.hpp kernel_prelude.cuh helper_kernels.cu check_kernels.cu)
list(TRANSFORM helper_kernels PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/measure/")
warpmeter_embed(warpmeter_measure helper_kernel_files ${helper_kernels})
file(GLOB library_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*/*"
     "${PROJECT_SOURCE_DIR}/resources/recordings/*.json")
warpmeter_embed(warpmeter_library library_files ${library_files})
