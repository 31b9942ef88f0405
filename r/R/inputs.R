# Turns what a user holds into tables.

# One input: its `rows`, the `nodes` of a graph, and the arguments that its form `implies`.
input <- function(rows, nodes = NULL, undirected = FALSE, implies = list()) {
  list(rows = rows, nodes = nodes, undirected = undirected, implies = implies)
}

is_path <- function(value) is.character(value) && length(value) == 1 && is.null(dim(value))

as_input <- function(value, name, arguments) {
  if (inherits(value, "egor")) {
    from_egor(value, identified = !is.null(arguments[["alter_id"]]))
  } else if (inherits(value, "igraph")) {
    from_igraph(value)
  } else if (inherits(value, "network")) {
    from_network(value)
  } else if (is.data.frame(value)) {
    from_data_frame(value)
  } else if (is.matrix(value)) {
    from_matrix(value)
  } else if (is.atomic(value) && !is.logical(value)) {
    input(list(id = value))
  } else {
    refuse("`", name, "` takes a data frame, ids, a matrix, a graph or a path, not a ", class(value)[1])
  }
}

from_data_frame <- function(frame) {
  labels <- attr(frame, "row.names")
  if (!is.character(labels) || "id" %in% tolower(names(frame))) {
    return(input(frame))
  }
  if (all(make.names(labels) %in% make.names(names(frame)))) { # read.csv alters the names of columns
    names(frame)[match(make.names(labels), make.names(names(frame)))] <- labels
    return(from_matrix(as.matrix(frame)))
  }
  # Subsetting and binding make row names of numbers, such as 3.1, which are no ids.
  input(if (anyNA(suppressWarnings(as.numeric(labels)))) c(list(id = labels), frame) else frame)
}

from_matrix <- function(x) {
  columns <- lapply(seq_len(ncol(x)), function(j) unname(x[, j]))
  if (ncol(x) == 2 && (nrow(x) != 2 || is.character(x))) {
    return(input(stats::setNames(columns, c("source", "target"))))
  }
  if (is.character(x)) {
    return(input(as.data.frame(x)))
  }
  square <- nrow(x) == ncol(x)
  rows <- rownames(x) %||% (if (square) colnames(x)) %||% seq_len(nrow(x))
  names(columns) <- colnames(x) %||% (if (square) rows) %||% seq_len(ncol(x))
  input(c(stats::setNames(list(rows), ""), columns), implies = list(layout = "matrix"))
}

# Adds the attributes that hold single values, under names that are free.
with_attributes <- function(columns, attributes) {
  attributes <- Filter(is.atomic, attributes)
  taken <- names(attributes) %in% names(columns)
  names(attributes)[taken] <- paste0(names(attributes)[taken], "_")
  c(columns, attributes)
}

from_graph <- function(ids, ends, node_attributes, tie_attributes, directed) {
  input(
    with_attributes(list(source = ids[ends[, 1]], target = ids[ends[, 2]]), tie_attributes),
    with_attributes(list(id = ids), node_attributes),
    undirected = !directed
  )
}

from_igraph <- function(graph) {
  attributes <- igraph::vertex_attr(graph)
  ids <- attributes[["name"]] %||% seq_len(igraph::vcount(graph))
  attributes[["name"]] <- NULL
  ends <- igraph::as_edgelist(graph, names = FALSE)
  from_graph(ids, ends, attributes, igraph::edge_attr(graph), igraph::is_directed(graph))
}

from_network <- function(graph) {
  require_package("network")
  ids <- network::network.vertex.names(graph)
  own <- function(names) stats::setNames(nm = setdiff(names, c("na", "vertex.names")))
  attributes <- lapply(own(network::list.vertex.attributes(graph)), network::get.vertex.attribute, x = graph)
  if (network::is.bipartite(graph)) {
    attributes[["mode"]] <- 1L + (seq_along(ids) > network::get.network.attribute(graph, "bipartite"))
  }
  if (network::network.naedgecount(graph) > 0) { # statnet's way to mark those who did not answer
    ties <- from_matrix(network::as.sociomatrix(graph, expand.bipartite = TRUE))
    ties$implies$nodes <- list2DF(with_attributes(list(id = ids), attributes))
    return(ties)
  }
  tie_attributes <- lapply(own(network::list.edge.attributes(graph)), function(name) {
    network::get.edge.attribute(graph, name, null.na = TRUE, deleted.edges.omit = TRUE)
  })
  ends <- network::as.matrix.network.edgelist(graph)
  from_graph(ids, ends, attributes, tie_attributes, network::is.directed(graph))
}

from_egor <- function(x, identified) {
  x <- unclass(x)
  usual <- c(.egoID = "egoID", .altID = "alterID", .srcID = "source", .tgtID = "target")
  plain <- function(table) {
    table <- as.data.frame(table)
    own <- intersect(names(usual), names(table))
    rest <- setdiff(names(table), c(own, usual))
    stats::setNames(table[c(own, rest)], c(usual[own], rest))
  }
  design <- if (inherits(x$ego, "survey.design")) survey_columns(x$ego)
  egos <- plain(if (inherits(x$ego, "survey.design")) x$ego$variables else x$ego)
  egos[names(design)] <- design
  implies <- c(list(sampled = egos, anonymous = !identified), as.list(stats::setNames(nm = names(design))))
  if (NROW(x$aatie) > 0) implies$alter_ties <- plain(x$aatie)
  if (isTRUE(is.finite(cap <- attr(x, "alter_design")$max))) implies$max_nominations <- cap
  input(plain(x$alter), implies = implies)
}

# The columns of a design from the survey package, named as the arguments that take them.
survey_columns <- function(design) {
  c(
    if (length(unique(design$prob)) > 1) list(weights = 1 / design$prob),
    if (isTRUE(design$has.strata)) list(strata = design$strata[[1]]),
    if (anyDuplicated(design$cluster[[1]])) list(clusters = design$cluster[[1]])
  )
}
