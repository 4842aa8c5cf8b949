# The folders mirror engine/. They share one program, which links once and starts CUDA's compilers once.
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(parts os text model source formats ptx stats isa cuts plan guess capture lineup compile measure protocol worker client
          explain sheets library workflow lesson report)

# Optimising GoogleTest's macros triples the compile time, and the code under test is optimised anyway.
warpmeter_headers(test HEADERS <gmock/gmock.h> <nlohmann/json.hpp> LINK GTest::gmock nlohmann_json::nlohmann_json
                  OPTIONS -O0)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${sources})
target_include_directories(test_support PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_definitions(test_support PUBLIC WARPMETER_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data"
                                               WARPMETER_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
target_link_libraries(test_support PUBLIC cuda_headers GTest::gmock nlohmann_json::nlohmann_json)
list(TRANSFORM parts PREPEND warpmeter_ OUTPUT_VARIABLE engine)
target_link_libraries(test_support PUBLIC ${engine})
warpmeter_units(test_support 12 HEADERS test)

function(warpmeter_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program "" "" "FOLDERS;PROPERTIES")
  list(TRANSFORM program_FOLDERS APPEND "/*.cpp")
  file(GLOB sources CONFIGURE_DEPENDS ${program_FOLDERS})
  add_executable(${name} ${sources})
  warpmeter_units(${name} 8 HEADERS test)
  target_link_libraries(${name} PRIVATE test_support GTest::gmock_main rapidcheck)
  add_dependencies(${name} warpmeter-cli)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600 ${program_PROPERTIES})
endfunction()

warpmeter_test_program(engine-tests FOLDERS ${parts} cli properties)
warpmeter_test_program(gpu-tests FOLDERS gpu PROPERTIES LABELS gpu RUN_SERIAL TRUE)
add_subdirectory(fuzz)

# A suite is one test here, so that its servers start once.
file(GLOB sources CONFIGURE_DEPENDS remote/*.cpp)
add_executable(remote-tests ${sources})
warpmeter_units(remote-tests 8 HEADERS test)
target_link_libraries(remote-tests PRIVATE test_support GTest::gmock_main)
add_dependencies(remote-tests warpmeter-cli)
foreach(suite Ssh Slurm)
  add_test(NAME remote-${suite} COMMAND remote-tests --gtest_filter=${suite}.*)
  set_tests_properties(remote-${suite} PROPERTIES LABELS remote TIMEOUT 600 SKIP_REGULAR_EXPRESSION "skip: .* not installed")
endforeach()

add_test(NAME injected-library-is-lean COMMAND "${CMAKE_READELF}" --dynamic $<TARGET_FILE:warpmeter-capture>)
set_tests_properties(injected-library-is-lean PROPERTIES FAIL_REGULAR_EXPRESSION "libtomlplusplus;libunistring;libsimdjson")

find_package(Python3 3.11 COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME packaging COMMAND Python3::Interpreter -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}/packaging")
  set_tests_properties(packaging PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/packaging/cuda")
  add_test(NAME manual COMMAND Python3::Interpreter -B -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}/manual")
  set_tests_properties(manual PROPERTIES ENVIRONMENT "WARPMETER_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" TIMEOUT 600)
endif()

# The test below builds the example against the installed engine. This target is for the linter and for editors.
add_executable(engine-example EXCLUDE_FROM_ALL "${PROJECT_SOURCE_DIR}/packaging/example/headlines.cpp")
target_link_libraries(engine-example PRIVATE Warpmeter::engine)

if(WARPMETER_GUI AND Python3_FOUND)
  foreach(part engine manuals packages)
    add_test(NAME install-${part} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/install_test.sh" "${PROJECT_BINARY_DIR}" ${part})
    set_tests_properties(install-${part} PROPERTIES LABELS install TIMEOUT 900 RESOURCE_LOCK install)
  endforeach()
  add_test(NAME install-server COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/packaging/install_test.sh" "${PROJECT_BINARY_DIR}" server)
  set_tests_properties(install-server PROPERTIES LABELS install TIMEOUT 900 SKIP_RETURN_CODE 77)
endif()

if(WARPMETER_GUI)
  add_subdirectory(gui)
  add_subdirectory(bench)
  add_subdirectory(threads)
endif()
