# Prints the median seconds of a call on data frames.
# Arguments: command, folder, population, repeats.

arguments <- commandArgs(trailingOnly = TRUE)
command <- getExportedValue("unsample", paste0("us_", arguments[1]))
ties <- read.csv(file.path(arguments[2], "ties.csv"))
sampled <- read.csv(file.path(arguments[2], "sampled.csv"))

time_call <- function() {
  system.time(command(ties, sampled = sampled, population = arguments[3]))
}
cat(median(replicate(as.integer(arguments[4]), time_call()[["elapsed"]])))
