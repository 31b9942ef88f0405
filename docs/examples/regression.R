# Regresses an outcome on degree and centrality over completed networks.
#   Rscript regression.R DRAWS_FOLDER PEOPLE.csv    (columns: id, outcome)
library(igraph, warn.conflicts = FALSE)
library(sandwich)

args <- commandArgs(trailingOnly = TRUE)
people <- read.csv(args[2], colClasses = c(id = "character"))

measures <- lapply(Sys.glob(file.path(args[1], "draw-*.csv")), function(path) {
  ties <- read.csv(path, colClasses = "character")
  g <- graph_from_data_frame(ties, directed = FALSE, vertices = union(people$id, unlist(ties)))
  centrality <- eigen_centrality(g)$vector
  data.frame(degree = degree(g), centrality = centrality / sqrt(sum(centrality^2)))[people$id, ]
})

fit <- function(x) lm(people$outcome ~ degree + centrality, data = x)
model <- fit(Reduce(`+`, measures) / length(measures))
between <- apply(sapply(measures, function(x) coef(fit(x))), 1, var)
print(cbind(estimate = coef(model), se = sqrt(diag(vcovHC(model, "HC1")) + between)))
