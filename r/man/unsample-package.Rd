\name{unsample-package}
\alias{unsample-package}
\alias{unsample}
\title{What a sampled network leaves unseen}
\description{
Each command of \code{unsample} is a function here, with the same options: \code{\link{us_check}},
\code{\link{us_report}}, \code{\link{us_predict}}, \code{\link{us_stats}} and so on.
\code{\link{us_estimate}} takes your own function of a network. The command does all the work.
}
\section{Inputs}{
An argument that the command reads from a file takes that file's path, or
\itemize{
  \item a data frame, in any layout that the command reads;
  \item a vector of ids, for \code{sampled} and \code{nodes} (one string alone is a path);
  \item an adjacency matrix, with \code{NA} in the rows of those who did not answer;
  \item an \code{igraph} or \code{network} object, whose vertices may also serve as \code{nodes};
  \item an \code{egor} object, with its design and its cap on nominations;
  \item a result of \code{\link{us_sample}}.
}
}
\section{Results}{
A result is a data frame with the command's columns. Ids and groups have the type in which they were
given; from a file they are text. \code{attr(x, "details")} holds the command's JSON form as a list,
except where a result has a row for each node or pair. With \code{output}, the result is written
there and the path is returned.

The summary and progress are messages, which \code{quiet = TRUE} hides. Warnings have the class
\code{unsample_warning}, and errors \code{unsample_error}. An error in the arguments is also an
\code{unsample_option_error}.
}
\section{The command}{
Installing the package builds the command if Go is on the \env{PATH}. Otherwise, download it from
\url{https://github.com/unsample/unsample/releases}. The package uses the first of these:
the file that the environment variable \env{UNSAMPLE_COMMAND} names, the command that it built, and
\command{unsample} on the \env{PATH}.
}
