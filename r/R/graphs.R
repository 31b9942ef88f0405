# Makes a package's graph of a network from the command. Its `ends` are rows of its `nodes`.

as_igraph <- function(network) {
  ends <- as.vector(do.call(rbind, network$ends))
  graph <- igraph::make_graph(ends, n = nrow(network$nodes), directed = network$directed)
  igraph::vertex_attr(graph) <- with_attributes(list(name = as_text(network$nodes$id)), as.list(network$nodes[-1]))
  graph
}

as_network <- function(network) {
  graph <- network::network.initialize(nrow(network$nodes), directed = network$directed)
  graph <- network::add.edges(graph, network$ends[[1]], network$ends[[2]])
  attributes <- with_attributes(list(vertex.names = network$nodes$id), as.list(network$nodes[-1]))
  for (name in names(attributes)) {
    values <- attributes[[name]]
    graph <- network::set.vertex.attribute(graph, name, if (is.object(values)) as.character(values) else values)
  }
  graph
}

as_adjacency <- function(network) {
  ids <- as_text(network$nodes$id)
  ties <- matrix(0L, length(ids), length(ids), dimnames = list(ids, ids))
  ties[do.call(cbind, network$ends)] <- 1L
  if (network$directed) ties else ties + t(ties)
}

as_tie_frame <- function(network) {
  list2DF(list(source = network$nodes$id[network$ends[[1]]], target = network$nodes$id[network$ends[[2]]]))
}

# Returns what makes the kind asked for, or else the kind that was given, or else the first that is installed.
graph_builder <- function(kind, given) {
  builders <- list(igraph = as_igraph, network = as_network, matrix = as_adjacency, data.frame = as_tie_frame)
  packages <- c("igraph", "network")
  kind <- kind %||% Find(function(name) inherits(given, name), packages) %||%
    Find(function(name) requireNamespace(name, quietly = TRUE), packages) %||% "data.frame"
  if (!is.character(kind) || !isTRUE(kind %in% names(builders))) {
    refuse("`graph` must be one of ", toString(names(builders)))
  }
  if (kind %in% packages) require_package(kind)
  builders[[kind]]
}
