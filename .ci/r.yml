# The tools that .ci/r installs.
channels: [conda-forge]
dependencies:
  - r-base=4.4
  - r-jsonlite
  - r-processx
  - r-igraph
  - r-network
  - r-testthat
  - r-lintr
  - r-remotes
  - r-bit64
  - r-knitr
