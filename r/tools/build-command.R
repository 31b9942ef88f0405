# Builds the unsample command into the package that is being installed. Without Go, the package is
# installed all the same, and looks for the command when it is first used.

# The Go module is the repository around the package, or the copy of it in a source archive.
modules <- c("..", file.path("tools", "go"))
module <- modules[dir.exists(file.path(modules, "cmd", "unsample"))][1]

if (!nzchar(Sys.which("go")) || is.na(module)) {
  message(
    "** ", if (is.na(module)) "the command's source is missing" else "Go is not on the PATH",
    ", so the unsample command was not built; see ?unsample for how to supply it"
  )
  quit()
}

installed <- normalizePath(Sys.getenv("R_PACKAGE_DIR"), mustWork = FALSE)
dir.create(file.path(installed, "bin"), showWarnings = FALSE, recursive = TRUE)
command <- file.path(installed, "bin", if (.Platform$OS.type == "windows") "unsample.exe" else "unsample")
release <- paste0(
  "github.com/unsample/unsample/cmd/unsample/internal/cli.release=v", read.dcf("DESCRIPTION", "Version")
)
message("** building the unsample command with Go")
Sys.setenv(CGO_ENABLED = "0", GOWORK = "off")
status <- system2("go", shQuote(c(
  "build", "-C", module, "-trimpath", "-buildvcs=false", "-ldflags", paste("-s -w -X", release),
  "-o", command, "./cmd/unsample"
)))
if (status == 0) {
  invisible(file.copy(file.path(module, "NOTICES.txt"), installed))
} else {
  message("** Go could not build the unsample command; see ?unsample for how to supply it")
}
