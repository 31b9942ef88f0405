# The errors and warnings of the package.

condition <- function(message, class) {
  structure(list(message = message, call = users_call()), class = c(class, "condition"))
}

# The innermost call of an exported function, which is the one that the user knows.
users_call <- function() {
  is_exported <- function(call) is.name(call[[1]]) && startsWith(as.character(call[[1]]), "us_")
  call <- Find(is_exported, sys.calls(), right = TRUE)
  if (!is.null(call)) call[1]
}

fail <- function(..., usage = FALSE) {
  stop(condition(paste0(...), c(if (usage) "unsample_option_error", "unsample_error", "error")))
}

refuse <- function(...) fail(..., usage = TRUE)

warn <- function(message) warning(condition(message, c("unsample_warning", "warning")))

require_package <- function(name) {
  if (!requireNamespace(name, quietly = TRUE)) {
    fail("this needs the package ", name, "; run install.packages(\"", name, "\")")
  }
}

`%||%` <- function(x, otherwise) if (is.null(x)) otherwise else x
