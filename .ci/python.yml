# The tools that .ci/python installs.
channels: [conda-forge]
dependencies:
  - python=3.12
  - hatchling
  - python-build
  - pip
  - pytest
  - ruff
  - mypy
  - pandas
  - pandas-stubs
  - polars
  - networkx
  - python-igraph
  - scipy
  - matplotlib-base
