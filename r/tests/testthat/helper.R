folder <- us_demo(output = tempfile("village"), quiet = TRUE)
read <- function(name, ...) utils::read.csv(file.path(folder, paste0(name, ".csv")), ...)
survey <- read("survey")
roster <- read("roster")
ties <- read("ties")
sampled <- read("sampled")$id

# Returns the CSV that the command itself prints in the demo's folder.
command <- function(...) {
  text <- processx::run(find_command(), c(..., "--quiet"), wd = folder)$stdout
  table <- utils::read.csv(text = text, check.names = FALSE)
  if ("note" %in% names(table)) table$note[is.na(table$note)] <- ""
  table
}

on_survey <- function(name, flags) command(name, "survey.csv", "--nodes", "roster.csv", strsplit(flags, " ")[[1]])

expect_same <- function(result, expected) {
  testthat::expect_gt(nrow(expected), 0)
  testthat::expect_equal(c(result), c(expected), tolerance = 1e-14)
}

# Draws without leaving a file, and returns the limits of the last panel.
plotted_limits <- function(x) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  plot(x)
  graphics::par("usr")
}
