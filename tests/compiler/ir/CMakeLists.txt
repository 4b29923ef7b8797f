puzzled_test(ir puzzled_compiler)
