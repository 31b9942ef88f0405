test_that("results equal the command's", {
  expect_same(us_stats(survey, nodes = roster, level = 0.9, seed = 3), on_survey("stats", "--level 0.9 --seed 3"))
  expect_same(
    us_stats(survey, nodes = roster, statistics = c("isolates", "mean(age)")),
    on_survey("stats", "--statistics isolates,mean(age)")
  )
  expect_same(us_predict(survey, nodes = roster, top = 1e5), on_survey("predict", "--top 100000"))
  expect_same(us_nodes(survey, nodes = roster, draws = 5), on_survey("nodes", "--draws 5"))
  expect_same(us_choose(survey, nodes = roster, for_ = "reach", top = 3), on_survey("choose", "--for reach --top 3"))
})

test_that("a regression is a fitted model", {
  fit <- us_regress(survey, nodes = roster, data = read("outcomes"), formula = outcome ~ degree + age, level = 0.9)
  expect_same(fit, on_survey("regress", "--data outcomes.csv --formula outcome~degree+age --level 0.9"))
  expect_identical(coef(fit)[["degree"]], fit$estimate[fit$term == "degree"])
  expect_identical(dimnames(confint(fit, "age")), list("age", c("5 %", "95 %")))
  expect_error(confint(fit, level = 0.99), "fit the model again")
  expect_output(print(fit), "Rows: 320 of 320 nodes.*with 90% intervals.*naive")
  expect_identical(nobs(fit), 320L)
})

test_that("one's own path length agrees with the built-in term", {
  own <- us_estimate(igraph::mean_distance, survey, nodes = roster)
  built_in <- us_stats(survey, nodes = roster, statistics = "path_length")
  expect_equal(c(own)[2:4], c(built_in)[2:4], tolerance = 0.01)
})

test_that("a function may give several values, which are exact on a census", {
  own <- us_estimate(function(g) c(diameter = igraph::diameter(g), NA), igraph::make_ring(30), design = "whole")
  expect_identical(own$statistic, c("diameter", "value2"))
  expect_identical(own$high, c(15, NA))
})

test_that("draws are the command's, in every kind of graph", {
  draw <- function(...) us_impute(survey, nodes = roster, draws = 2, ...)
  frame <- draw(graph = "data.frame")[[2]]
  expect_same(frame, read.csv(file.path(draw(output = tempfile()), "draw-002.csv")))
  degrees <- draw(each = igraph::degree)[[2]]
  expect_equal(degrees, c(table(factor(unlist(frame), roster$id))))
  expect_equal(rowSums(draw(graph = "matrix")[[2]]), degrees)
  statnet <- draw(graph = "network")[[2]]
  expect_equal(rowSums(as.matrix(statnet)), degrees)
  expect_identical(network::get.vertex.attribute(statnet, "hamlet"), roster$hamlet)
})

test_that("results plot", {
  expect_equal(plotted_limits(us_degrees(folder))[3:4], c(-0.04, 1.04))
  expect_equal(plotted_limits(us_evaluate(folder, method = "ra", repeats = 2))[1:2], c(-0.04, 1.04))
  study <- us_evaluate(ties, task = "degrees", design = "ego", method = "sample", rate = 0.5, repeats = 2)
  expect_lt(10^plotted_limits(study)[4], 1)
})

test_that("the report shows in a frame of its own", {
  shown <- knitr::knit_print(us_report(survey, nodes = roster, title = "A \"<b>\" village"))
  expect_match(shown, "^\n```\\{=html\\}\n<iframe [^<>]* srcdoc=\"[^\"<>\n]*\"></iframe>\n```\n$", perl = TRUE)
  expect_match(shown, "P004", fixed = TRUE)
})

test_that("a sample keeps its design", {
  sample <- us_sample(ties, design = "snowball", rate = 0.1)
  us_sample(ties, design = "snowball", rate = 0.1, output = file.path(folder, "snowball"))
  expect_same(us_degrees(sample), command("degrees", "snowball"))
  expect_identical(sample$nodes$id[sample$nodes$sampled == 1], read("snowball/sampled")$id)
})
