puzzled_test(base puzzled_base)
