# One call of the command: sends its arguments, and passes on what it says.

protocol <- 1L

# What a function was asked. `inputs` names the arguments that take data, the ties first.
request <- function(name, frame, inputs) {
  arguments <- lapply(stats::setNames(nm = ls(frame)), get, envir = frame)
  list(name = name, arguments = Filter(Negate(is.null), arguments), inputs = inputs)
}

# Runs a request, and returns what came back: a `table`, its `details`, or the `content` of a page or folder.
# on_draw gets each draw, as a list with a network for each group, and the child process.
run_request <- function(request, on_draw = NULL) {
  child <- start_command()
  on.exit(stop_command(child))
  kinds <- send_request(child, request)
  answer <- list()
  networks <- list()
  repeat {
    header <- receive_message(child)
    if (header$event == "done") {
      return(answer)
    } else if (header$event == "nodes") {
      nodes <- decode_table(header$columns, kinds)
    } else if (header$event == "network") {
      ends <- lapply(header$columns, function(column) decode_column(column, kinds) + 1L)
      network <- list(nodes = nodes, ends = ends, directed = is.null(header$undirected), group = header$group)
      networks <- c(networks, list(network))
      if (isTRUE(header$last)) {
        on_draw(networks, child)
        networks <- list()
      }
    } else {
      answer <- take_message(answer, header, kinds, request$arguments$quiet)
    }
  }
}

take_message <- function(answer, header, kinds, quiet) {
  text <- header$text %||% ""
  switch(header$event,
    error = fail(text, usage = isTRUE(header$usage)),
    warning = warn(text),
    progress = message(text, appendLF = FALSE),
    say = if (!quiet) message(text),
    table = answer$table <- decode_table(header$columns, kinds, blank = ""),
    details = answer$details <- jsonlite::parse_json(text),
    answer$content <- header$columns[[1]]$data
  )
  answer
}

# Returns a vector without values for each column that it sent.
send_request <- function(child, request) {
  arguments <- request$arguments
  kinds <- list()
  send_table <- function(name, table, ...) {
    send_message(child, list(event = "table", input = name, ...), Map(encode_column, table, names(table)))
    kinds <<- c(kinds, lapply(table, `[`, 0))
  }
  for (name in request$inputs) {
    value <- arguments[[name]]
    if (is.null(value) || is_path(value)) {
      next
    }
    arguments[[name]] <- NULL
    if (inherits(value, "us_sample")) {
      folder <- list(name = "", type = "bytes", data = attr(value, "folder"))
      send_message(child, list(event = "folder", input = name), list(folder))
      send_table(name, value$nodes[0, , drop = FALSE], part = "nodes")
      next
    }
    input <- as_input(value, name, arguments)
    if (name == "nodes" && !is.null(input$nodes)) input <- input(input$nodes)
    send_table(name, input$rows, undirected = input$undirected)
    if (!is.null(input$nodes)) send_table(name, input$nodes, part = "nodes")
    arguments <- with_implied(arguments, input$implies, request)
  }
  paths <- intersect(names(arguments), c(request$inputs, "output"))
  arguments[paths] <- lapply(arguments[paths], path.expand)
  call <- list(
    protocol = protocol, language = "r", `function` = request$name, redraws = interactive() || isatty(stderr()),
    arguments = Map(as_option, arguments, names(arguments))
  )
  send_message(child, list(event = "call", call = call))
  kinds
}

# Adds the arguments that an input implies, where the user gave none. An option that is off says nothing.
with_implied <- function(arguments, implied, request) {
  given <- names(Filter(Negate(isFALSE), request$arguments))
  utils::modifyList(arguments, implied[setdiff(names(implied), given)])
}

# Returns an option as JSON can hold it.
as_option <- function(value, name) {
  if (inherits(value, "formula")) {
    deparse1(value)
  } else if (inherits(value, "difftime")) {
    as.numeric(value, units = "secs")
  } else if (is.data.frame(value) || !is.atomic(value) && !is.list(value)) {
    refuse("`", name, "` takes text, a number or a vector of them, not a ", class(value)[1])
  } else if (anyNA(value)) {
    refuse("`", name, "` holds NA; leave that out")
  } else if (is.list(value) || name == "where" && !is.null(names(value))) {
    lapply(value, as_option, name)
  } else if (is.object(value)) {
    as.character(value)
  } else {
    unname(value)
  }
}
