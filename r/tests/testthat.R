library(testthat)
library(unsample)

test_check("unsample")
