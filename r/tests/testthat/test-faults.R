test_that("errors name arguments", {
  refused <- function(message, ...) expect_error(us_stats(ties, ...), message, class = "unsample_option_error")
  error <- refused("`sampled_from_source`.*`design = \"whole\"`")
  expect_identical(conditionCall(error), quote(us_stats()))
  refused("^`max_nominations` is -1", design = "whole", max_nominations = -1)
  refused("`level` takes one value", design = "whole", level = c(0.9, 0.95))
  refused("`rate` holds NA", rate = NA)
  refused("`sampled` takes", sampled = c(TRUE, FALSE))
  expect_error(us_stats(survey, nodes = roster[1:100, ]), "<nodes>", class = "unsample_error")
})

test_that("warnings and the summary are conditions", {
  alike <- data.frame(source = c("007", "7"), target = c("8", "9"))
  expect_warning(us_stats(alike, design = "whole"), "007", class = "unsample_warning")
  expect_message(us_stats(ties, design = "whole"), "^Read ")
  expect_silent(us_degrees(folder, quiet = TRUE))
})

test_that("the user's own error comes through", {
  expect_error(us_estimate(function(graph) stop("my own"), folder), "my own")
  expect_error(us_estimate(function(graph) "text", folder), "must return a number")
})

test_that("a missing command is explained", {
  earlier <- Sys.getenv(c("UNSAMPLE_COMMAND", "PATH"))
  on.exit(do.call(Sys.setenv, as.list(earlier)))
  Sys.setenv(UNSAMPLE_COMMAND = "", PATH = "")
  expect_error(find_command(built = ""), "install Go")
  Sys.setenv(UNSAMPLE_COMMAND = "nowhere")
  expect_error(us_generate("er"), "does not exist")
})

test_that("long work shows progress, and an interrupt leaves nothing", {
  skip_on_os("windows")
  dir.create(scratch <- tempfile())
  script <- "
    library(unsample)
    sample <- us_sample(us_generate('dcsbm', nodes = 3000), rate = 0.3)
    tryCatch(us_plan(sample, repeats = 1000), interrupt = function(e) cat(length(ps::ps_children())))
  "
  environment <- c("current", TMPDIR = scratch, R_TESTS = "")
  session <- processx::process$new(
    file.path(R.home("bin"), "Rscript"), c("-e", script),
    stdout = "|", stderr = "|", env = environment
  )
  on.exit(session$kill())
  while (session$is_alive() && !any(endsWith(session$read_error_lines(), "%"))) session$poll_io(1000)
  expect_length(dir(scratch, "^unsample"), 1)
  session$interrupt()
  expect_identical(session$read_all_output(), "0")
  expect_length(dir(scratch, "^unsample"), 0)
})
