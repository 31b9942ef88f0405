# Runs a request, and presents what comes back. The generated functions each call one of these.

# With `output` there is no table, and the path stands for the result.
as_result <- function(answer, request, class = NULL) {
  if (is.null(answer$table)) {
    return(invisible(request$arguments$output))
  }
  structure(answer$table, details = answer$details, class = c(class, "data.frame"))
}

answer_table <- function(request, class = NULL) as_result(run_request(request), request, class)

answer_check <- function(request) answer_table(request, "us_findings")

answer_degrees <- function(request) answer_table(request, "us_degrees")

answer_evaluate <- function(request) answer_table(request, "us_evaluation")

answer_regress <- function(request) answer_table(request, "us_fit")

answer_report <- function(request) {
  answer <- run_request(request)
  if (is.null(answer$content)) {
    return(invisible(request$arguments$output))
  }
  html <- rawToChar(answer$content)
  Encoding(html) <- "UTF-8"
  structure(list(html = html), class = "us_report")
}

answer_demo <- function(request) {
  run_request(request)
  invisible(request$arguments$output %||% "unsample-demo")
}

answer_sample <- function(request) {
  networks <- NULL
  answer <- run_request(request, function(draw, child) networks <<- draw)
  ties <- lapply(networks, function(network) {
    ties <- as_tie_frame(network)
    if (is.null(network$group)) ties else cbind(group = network$nodes$group[network$ends[[1]]], ties)
  })
  sample <- list(ties = do.call(rbind, ties), nodes = do.call(rbind, lapply(networks, `[[`, "nodes")))
  structure(sample, folder = answer$content, class = "us_sample")
}

answer_impute <- function(request) {
  build <- graph_builder(request$arguments$graph, request$arguments[["sample"]])
  each <- match.fun(request$arguments$each %||% identity)
  request$arguments[c("graph", "each")] <- NULL
  kept <- list()
  run_request(request, function(networks, child) {
    graphs <- lapply(networks, build)
    names(graphs) <- unlist(lapply(networks, `[[`, "group"))
    kept[length(kept) + 1] <<- list(each(if (is.null(names(graphs))) graphs[[1]] else graphs))
  })
  if (is.null(request$arguments$output)) kept else invisible(request$arguments$output)
}

answer_estimate <- function(request) {
  fn <- request$arguments$fn
  if (!is.function(fn)) refuse("`fn` takes a function of a network, not a ", class(fn)[1])
  build <- graph_builder(request$arguments$graph, request$arguments[["sample"]])
  request$arguments[c("graph", "fn")] <- NULL
  answer <- run_request(request, function(networks, child) {
    values <- named_values(fn(build(networks[[1]])))
    send_message(child, list(event = "values"), Map(encode_column, values, names(values)))
  })
  as_result(answer, request)
}

# Names what the user's function returned.
named_values <- function(returned) {
  values <- unlist(returned)
  if (length(values) == 0 || !is.numeric(values) && !is.logical(values)) {
    refuse("`fn` must return a number or a vector of numbers, and returned a ", class(returned)[1])
  }
  numbered <- if (length(values) == 1) "value" else paste0("value", seq_along(values))
  names <- names(values) %||% numbered
  stats::setNames(as.list(as.double(values)), ifelse(nzchar(names), names, numbered))
}
