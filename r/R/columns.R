# Turns columns into the bytes that the command reads, and its bytes back into columns of the same types.

encode_column <- function(values, name) {
  if (is.list(values)) { # several nominations to a cell
    values <- vapply(values, function(cell) paste(as_text(cell[!is.na(cell)]), collapse = ";"), "")
  }
  type <- wire_type(values)
  values <- switch(type,
    int32 = as.integer(unclass(values)),
    text = enc2utf8(replace(text <- as.character(values), is.na(text), "")),
    as.double(unclass(values))
  )
  list(name = name, type = type, data = writeBin(values, raw(), endian = "little", useBytes = TRUE))
}

wire_type <- function(values) {
  if (inherits(values, "integer64")) {
    "int64" # its doubles hold the bits of integers
  } else if (!is.numeric(values) && !is.logical(values)) {
    "text"
  } else if (is.double(values)) {
    "float64"
  } else {
    "int32"
  }
}

# Writes numbers in full: as.character gives 1e+05.
as_text <- function(values) {
  if (wire_type(values) != "float64") {
    return(as.character(values))
  }
  ifelse(values == round(values), sprintf("%.0f", values), as.character(values))
}

# `kinds` holds a vector without values for each column that was sent.
decode_column <- function(column, kinds, blank = NA) {
  data <- column$data
  values <- switch(column$type,
    int32 = readBin(data, "integer", length(data) / 4, endian = "little"),
    text = decode_text(data, blank),
    readBin(data, "double", length(data) / 8, endian = "little")
  )
  if (column$type == "int64") {
    require_package("bit64")
    class(values) <- "integer64"
  } else if (column$type == "float64") {
    values[is.nan(values)] <- NA
  }
  if (is.null(column$like)) values else restore(values, kinds[[column$like]])
}

decode_text <- function(data, blank) {
  text <- readBin(data, "character", length(grepRaw(as.raw(0), data, fixed = TRUE, all = TRUE)))
  Encoding(text) <- "UTF-8"
  replace(text, !nzchar(text), blank)
}

restore <- function(values, kind) {
  if (is.factor(kind)) {
    factor(values, union(levels(kind), values[!is.na(values)]), ordered = is.ordered(kind))
  } else if (is.integer(values) && inherits(kind, "integer64")) {
    bit64::as.integer64(values)
  } else if (is.integer(values) && is.logical(kind)) {
    as.logical(values)
  } else {
    values
  }
}

decode_table <- function(columns, kinds, blank = NA) {
  list2DF(stats::setNames(lapply(columns, decode_column, kinds, blank), vapply(columns, `[[`, "", "name")))
}
