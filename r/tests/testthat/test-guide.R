# Runs the R code of a page of the manual in a folder, and returns what it prints.
run_page <- function(page, folder) {
  repository <- Sys.getenv("UNSAMPLE_REPOSITORY")
  testthat::skip_if(repository == "", "UNSAMPLE_REPOSITORY does not say where the manual is")
  text <- paste(readLines(file.path(repository, page)), collapse = "\n")
  code <- regmatches(text, gregexpr("(?s)(?<=```r\n).*?(?=```)", text, perl = TRUE))[[1]]
  earlier <- setwd(folder)
  on.exit(setwd(earlier))
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off(), add = TRUE)
  utils::capture.output(suppressMessages(source(exprs = parse(text = code), local = new.env(), print.eval = TRUE)))
}

test_that("the guide runs", {
  expect_match(run_page("r/README.md", tempdir()), "Formula: outcome ~ degree + age", fixed = TRUE, all = FALSE)
})

test_that("the README's code runs", {
  expect_no_error(run_page("README.md", folder))
})
