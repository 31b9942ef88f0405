# What .ci/python, .ci/r and .ci/release share. They source it at the repository's root.

repository=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# use_tools NAME puts the tools of .ci/NAME.yml on the path, and first installs them if that file is new or changed.
use_tools() {
  local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/unsample-ci/$1
  if ! cmp -s ".ci/$1.yml" "$prefix/installed.yml"; then
    rm -rf "$prefix"
    micromamba create --yes --quiet --prefix "$prefix" --file ".ci/$1.yml"
    cp ".ci/$1.yml" "$prefix/installed.yml"
  fi
  PATH=$prefix/bin:$PATH
}

# check_generated fails if generating the packages' code changes anything.
check_generated() {
  echo "== the generated code is current"
  local before
  before=$(git diff -- python r; git status --porcelain python r)
  go generate ./cmd/unsample/...
  if [ "$before" != "$(git diff -- python r; git status --porcelain python r)" ]; then
    echo "it was not: commit what \"go generate ./cmd/unsample/...\" has just written" >&2
    return 1
  fi
}

# commit_copy prints the URL of a new repository that holds the files as they are now, committed or not.
commit_copy() {
  git init --quiet --bare "$scratch/copy.git"
  local copy=(git --git-dir "$scratch/copy.git" --work-tree "$repository" -c user.name=ci -c user.email=)
  "${copy[@]}" add --all
  "${copy[@]}" commit --quiet --message "The working tree"
  echo "file://$scratch/copy.git"
}
