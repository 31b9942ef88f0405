# How results print, and the methods of a fitted model.

print.us_findings <- function(x, ...) {
  writeLines(x$finding)
  invisible(x)
}

print.us_sample <- function(x, ...) {
  sizes <- prettyNum(c(nrow(x$ties), nrow(x$nodes)), big.mark = ",")
  cat("A sample of", sizes[1], "ties among", sizes[2], "nodes; see $ties and $nodes.\n")
  invisible(x)
}

coef.us_fit <- function(object, ...) stats::setNames(object$estimate, object$term)

confint.us_fit <- function(object, parm, level = attr(object, "details")$level, ...) {
  if (!isTRUE(all.equal(level, attr(object, "details")$level))) {
    refuse("the intervals are at another level; fit the model again with `level = ", level, "`")
  }
  tails <- paste(format(50 * c(1 - level, 1 + level), trim = TRUE, scientific = FALSE, digits = 3), "%")
  intervals <- matrix(c(object$low, object$high), ncol = 2, dimnames = list(object$term, tails))
  if (missing(parm)) intervals else intervals[parm, , drop = FALSE]
}

nobs.us_fit <- function(object, ...) attr(object, "details")$n

summary.us_fit <- function(object, ...) object

print.us_fit <- function(x, digits = max(3, getOption("digits") - 3), ...) {
  details <- attr(x, "details")
  if (is.null(details)) { # a part of the table
    return(NextMethod())
  }
  cat(
    "Formula: ", details$formula, "\nRows: ", details$n, " of ", details$rows_in_all, " ", details$unit, "s\n\n",
    "Coefficients, with ", 100 * details$level, "% intervals; the naive ones use only the ties seen:\n",
    sep = ""
  )
  table <- cbind(
    estimate = coef(x),
    `std. error` = vapply(details$standard_errors[x$term], function(error) error %||% NA, 0),
    low = x$low,
    high = x$high,
    naive = vapply(details$naive[x$term], function(naive) naive$estimate %||% NA, 0)
  )
  print(table, digits = digits, na.print = "")
  invisible(x)
}

print.us_report <- function(x, ...) {
  if (interactive() && !isTRUE(getOption("jupyter.in_kernel"))) {
    path <- tempfile("report", fileext = ".html") # R removes it when the session ends
    writeLines(x$html, path, useBytes = TRUE)
    getOption("viewer", utils::browseURL)(path)
  } else {
    cat("A report. Show it in a notebook, or write it to a file with `output`.\n")
  }
  invisible(x)
}

# The frame keeps the page's scripts and styles apart from the notebook's.
report_frame <- function(report) {
  page <- gsub("&", "&amp;", report$html, fixed = TRUE)
  for (special in c("\"", "<", ">", "\n")) {
    page <- gsub(special, paste0("&#", utf8ToInt(special), ";"), page, fixed = TRUE)
  }
  paste0(
    "<iframe title=\"unsample report\" sandbox=\"allow-scripts allow-downloads allow-modals\" ",
    "style=\"width:100%;height:800px;border:0\" srcdoc=\"", page, "\"></iframe>"
  )
}

knit_report <- function(x, ...) knitr::asis_output(paste0("\n```{=html}\n", report_frame(x), "\n```\n"))

repr_report <- function(obj, ...) report_frame(obj)
