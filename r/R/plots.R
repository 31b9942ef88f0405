# Charts of results, with base graphics.

most_in_a_legend <- 10

series_colours <- function(series) grDevices::hcl(250 + 360 * (seq_along(series) - 1) / length(series), 80, 50)

# Starts a panel, and draws a line for each data frame in `series`.
draw_lines <- function(series, x, y, labels, type = "l") {
  all <- do.call(rbind, series)
  plot(range(0, all[[x]]), range(0, all[[y]], finite = TRUE), type = "n", xlab = labels[1], ylab = labels[2])
  Map(function(rows, col) graphics::lines(rows[[x]], rows[[y]], type, col = col), series, series_colours(series))
}

add_legend <- function(series, place, ...) {
  if (!is.null(names(series)) && length(series) <= most_in_a_legend) {
    graphics::legend(place, names(series), col = series_colours(series), bty = "n", ...)
  }
}

plot.us_degrees <- function(x, ...) {
  labels <- x[seq_len(match("degree", names(x)) - 1)] # such as the group
  series <- if (length(labels)) split(x, as.list(labels), drop = TRUE) else list(x)
  earlier <- graphics::par(mfrow = c(1, 2))
  on.exit(graphics::par(earlier))
  draw_lines(series, "degree", "count", c("Degree", "Nodes"), "s")
  add_legend(series, "topright", lty = 1)
  draw_lines(series, "degree", "cdf", c("Degree", "Share of nodes up to this degree"), "s")
  Map(function(rows, colour) {
    graphics::rect(rows$degree, rows$cdf_low, c(rows$degree[-1], NA), rows$cdf_high, col = colour, border = NA)
  }, series, grDevices::adjustcolor(series_colours(series), 0.2))
  invisible(x)
}

plot.us_evaluation <- function(x, ...) {
  if ("measure" %in% names(x)) plot_distances(x[x$measure == "ks", ]) else plot_curves(attr(x, "details")$methods)
  invisible(x)
}

plot_curves <- function(methods) {
  series <- lapply(methods, function(method) as.data.frame(do.call(rbind, lapply(method$curve, unlist))))
  names(series) <- vapply(methods, `[[`, "", "method")
  earlier <- graphics::par(mfrow = c(1, 2))
  on.exit(graphics::par(earlier))
  draw_lines(series, "false_positive_rate", "recall", c("False positive rate", "Recall"))
  add_legend(series, "bottomright", lty = 1)
  draw_lines(series, "recall", "precision", c("Recall", "Precision"))
}

plot_distances <- function(runs) {
  designs <- factor(runs$design, unique(runs$design))
  series <- split(runs, runs$name)
  plot(
    as.integer(designs), runs$value,
    col = series_colours(series)[match(runs$name, names(series))], log = "y", xaxt = "n",
    xlim = c(0.5, nlevels(designs) + 1), xlab = "Design", ylab = "K-S distance from the true distribution"
  )
  graphics::axis(1, seq_len(nlevels(designs)), levels(designs))
  add_legend(series, "topright", pch = 1)
}
