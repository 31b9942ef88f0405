# Runs the command, and exchanges messages with it. The Go package `bridge` describes their form.

find_command <- function(built = system.file("bin", c("unsample", "unsample.exe"), package = "unsample")) {
  places <- c(Sys.getenv("UNSAMPLE_COMMAND"), built, Sys.which("unsample"))
  if (!any(nzchar(places))) {
    fail(
      "the unsample command is missing. Either install Go (https://go.dev/dl) and then this package again, ",
      "or download the command from https://github.com/unsample/unsample/releases and put it on the PATH, ",
      "or give its place with Sys.setenv(UNSAMPLE_COMMAND = \"path/to/unsample\")"
    )
  }
  command <- path.expand(places[nzchar(places)][[1]])
  if (!file.exists(command)) {
    fail("UNSAMPLE_COMMAND is ", command, ", which does not exist; correct it or unset it")
  }
  command
}

start_command <- function() {
  process$new(find_command(), "bridge", stdin = "|", stdout = "|", stderr = "", windows_hide_window = TRUE)
}

# Closes the pipes, at which the command cleans up and ends.
stop_command <- function(child) {
  close(child$get_input_connection())
  close(child$get_output_connection())
  child$wait(2000)
  if (child$is_alive()) child$kill()
}

send_message <- function(child, header, columns = list()) {
  header$columns <- unname(lapply(columns, function(column) {
    list(name = column$name, type = column$type, bytes = length(column$data))
  }))
  text <- charToRaw(enc2utf8(toJSON(header, auto_unbox = TRUE, digits = NA, na = "null", null = "null")))
  write_bytes(child, c(writeBin(length(text), raw(), endian = "little"), text))
  for (column in columns) write_bytes(child, column$data)
}

# The pipe takes only what fits and hands back a copy of the rest, so it is fed in pieces.
write_bytes <- function(child, bytes) {
  source <- rawConnection(bytes)
  on.exit(close(source))
  while (length(piece <- readBin(source, "raw", 65536))) {
    while (length(piece <- tryCatch(child$write_input(piece), error = function(e) fail_unanswered(child)))) {
      Sys.sleep(1e-4)
    }
  }
}

receive_message <- function(child) {
  text <- rawToChar(read_bytes(child, readBin(read_bytes(child, 4), "integer", endian = "little")))
  Encoding(text) <- "UTF-8"
  header <- jsonlite::parse_json(text)
  header$columns <- lapply(header$columns, function(column) c(column, list(data = read_bytes(child, column$bytes))))
  header
}

read_bytes <- function(child, size) {
  output <- child$get_output_connection()
  pieces <- list(raw())
  while (size > 0) {
    piece <- conn_read_bytes(output, size)
    if (length(piece)) {
      pieces[[length(pieces) + 1]] <- piece
      size <- size - length(piece)
    } else if (processx::conn_is_incomplete(output)) {
      processx::poll(list(output), 200)
    } else {
      fail_unanswered(child)
    }
  }
  do.call(c, pieces)
}

fail_unanswered <- function(child) {
  child$wait(2000)
  fail(
    find_command(), " ended with code ", child$get_exit_status(), " and no answer; ",
    "it may have run out of memory, or be older than this package"
  )
}
