observed <- igraph::graph_from_data_frame(ties, directed = FALSE, vertices = roster)
adjacency <- igraph::as_adjacency_matrix(observed, sparse = FALSE)
adjacency[!roster$id %in% sampled, ] <- NA

test_that("ties may have any form", {
  expected <- command("degrees", "ties.csv", "--sampled", "sampled.csv", "--population", "320")
  statnet <- network::network(ties, directed = FALSE, vertices = roster)
  for (form in list(ties, as.matrix(ties), file.path(folder, "ties.csv"), observed, statnet)) {
    expect_same(us_degrees(form, sampled = sampled, population = 320), expected)
  }
})

test_that("rows of NA are those who did not answer", {
  expected <- us_degrees(survey, population = 320)
  for (form in list(adjacency, unname(adjacency), as.data.frame(adjacency), network::network(adjacency))) {
    expect_same(us_degrees(form), expected)
  }
})

test_that("a graph brings its nodes and their attributes", {
  expected <- us_predict(ties, sampled = sampled, nodes = roster, top = 20)
  expect_same(us_predict(observed, sampled = sampled, population = 320, top = 20), expected)
  expect_same(us_predict(observed, sampled = sampled, nodes = observed, top = 20), expected)
})

test_that("an egor object gives its egos, alters, their ties and its design", {
  sizes <- rep(c(2, 3, 4, 0), 10)
  egos <- data.frame(.egoID = 1:40)
  alters <- data.frame(.altID = sequence(sizes), .egoID = rep(1:40, sizes), age = 30)
  among <- data.frame(.egoID = which(sizes > 0), .srcID = 1, .tgtID = 2)
  egor <- function(ego) {
    structure(list(ego = ego, alter = alters, aatie = among), class = c("egor", "list"), alter_design = list(max = Inf))
  }
  estimates <- function(x) {
    expect_warning(result <- us_stats(x, population = 4000, statistics = c("mean_degree", "clustering")), "a cap")
    result$estimate
  }
  expect_equal(estimates(egor(egos)), c(mean(sizes), 3 / (1 + 3 + 6)), tolerance = 0.02)
  design <- structure(list(variables = egos, prob = 1 / (1 + sizes)), class = c("tbl_svy", "survey.design"))
  expect_equal(estimates(egor(design))[1], weighted.mean(sizes, 1 + sizes), tolerance = 0.02)
})

test_that("ids keep their type", {
  kinds <- list(
    sprintf("%03d", 1:12), as.character(1:12), 1:12, 1e5 * (1:12), 2^52 + 1:12,
    c("NA", "=A1", "'=A1", "a,b", "a\"b", "#7", "Zo\u00eb", "007", "7", "1.0", "x y", "+1 (2)"),
    factor(letters[1:12], rev(letters), ordered = TRUE),
    bit64::as.integer64("4611686018427387904") + 1:12, bit64::as.integer64(1:12)
  )
  for (ids in kinds) {
    ring <- data.frame(source = ids, target = ids[c(2:12, 1)])
    suppressWarnings({ # of 007 beside 7
      expect_identical(sort(us_nodes(ring, design = "whole", real_ids = "NA")$id), sort(ids))
      expect_identical(sort(us_nodes(us_sample(ring, rate = 1, real_ids = "NA"))$id), sort(ids))
    })
  }
})

test_that("a graph's names are numbers in full", {
  ring <- data.frame(source = 1e5 * 1:3, target = 1e5 * c(2, 3, 1))
  graph <- us_impute(ring, design = "whole", draws = 1)[[1]]
  expect_identical(igraph::V(graph)$name, c("100000", "200000", "300000"))
})

test_that("groups keep their type, and a draw has a graph for each", {
  twice <- function(x) rbind(cbind(x, school = factor("north")), cbind(x, school = factor("south")))
  by_school <- function(f, ...) f(..., twice(survey), nodes = twice(roster), group = "school")
  expect_identical(unique(by_school(us_stats)$group), factor(c("north", "south")))
  expect_equal(sapply(by_school(us_impute, draws = 1)[[1]], igraph::vcount), c(north = 320, south = 320))
  expect_equal(by_school(us_estimate, igraph::vcount)$estimate, c(320, 320))
})

test_that("directed ties stay directed", {
  set.seed(1)
  whole <- igraph::sample_gnp(80, 0.1, directed = TRUE)
  sample <- us_sample(whole, rate = 0.5, ties = "directed")
  draw <- us_impute(sample, draws = 1)[[1]]
  asked <- sample$nodes$sampled == 1
  expect_equal(unname(igraph::degree(draw, mode = "out")[asked]), igraph::degree(whole, mode = "out")[asked])
})

test_that("two modes stay apart", {
  set.seed(1)
  whole <- igraph::sample_bipartite_gnp(50, 40, 0.15)
  draw <- us_impute(us_sample(whole, rate = 0.5, mode = "type"), draws = 1)[[1]]
  ends <- igraph::as_edgelist(draw, names = FALSE)
  expect_identical(igraph::V(draw)$type[ends[, 1]], !igraph::V(draw)$type[ends[, 2]])
})

test_that("where takes a named vector", {
  waves <- rbind(cbind(ties, wave = 1), cbind(ties[1:50, ], wave = 2))
  expect_equal(us_stats(waves, design = "whole", where = c(wave = 2), statistics = "ties")$estimate, 50)
})
