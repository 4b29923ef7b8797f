add_test(NAME lint_includes COMMAND ${PUZZLED_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_includes.py)
