"""Builds the Go command into a wheel, and puts its source into a source archive.

GOOS and GOARCH choose the wheel's platform.
"""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# The command uses no C library, so one Linux wheel serves both kinds.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}
LEGAL_FILES = ["LICENSE", "NOTICES.txt"]
RELEASE_VARIABLE = "github.com/unsample/unsample/cmd/unsample/internal/cli.release"


class GoCommandHook(BuildHookInterface):  # type: ignore[type-arg]
    """Adds the command to whatever hatchling builds."""

    scratch: tempfile.TemporaryDirectory[str] | None = None

    @property
    def module(self) -> Path:
        """The Go module: a copy in a source archive, or else the repository."""
        copy = Path(self.root, "go")
        return copy if copy.is_dir() else Path(self.root).parent

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name == "sdist":
            build_data["force_include"] |= {str(self.module / name): f"go/{name}" for name in self.source_files()}
            return
        system, processor, suffix = self.go("env", "GOOS", "GOARCH", "GOEXE").splitlines()
        self.scratch = tempfile.TemporaryDirectory()
        command = Path(self.scratch.name, f"unsample{suffix}")
        flags = f"-s -w -X {RELEASE_VARIABLE}=v{self.metadata.version}"
        self.go("build", "-trimpath", "-buildvcs=false", "-ldflags", flags, "-o", str(command), "./cmd/unsample")
        build_data["shared_scripts"] = {str(command): command.name}
        build_data["extra_metadata"] = {str(self.module / name): name for name in LEGAL_FILES}
        build_data["pure_python"] = False
        if tag := PLATFORM_TAGS.get(f"{system}/{processor}"):
            build_data["tag"] = f"py3-none-{tag}"
        else:
            build_data["infer_tag"] = True

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            self.scratch.cleanup()

    def source_files(self) -> list[str]:
        """Lists what building the command needs on any platform, relative to the module."""
        kinds = ["GoFiles", "IgnoredGoFiles", "SFiles", "HFiles", "IgnoredOtherFiles", "EmbedFiles"]
        each = "".join(f"{{{{range .{kind}}}}}{{{{$.Dir}}}}/{{{{.}}}}\n{{{{end}}}}" for kind in kinds)
        template = "{{if and .Module .Module.Main}}" + each + "{{end}}"
        listed = self.go("list", "-deps", "-buildvcs=false", "-f", template, "./cmd/unsample")
        paths = [Path(line).resolve().relative_to(self.module.resolve()) for line in listed.splitlines() if line]
        return ["go.mod", "go.sum", *LEGAL_FILES, *(path.as_posix() for path in paths)]

    def go(self, *words: str) -> str:
        program = shutil.which("go")
        if program is None:
            raise RuntimeError("building unsample from source needs Go (https://go.dev/dl); or install a wheel")
        environment = os.environ | {"CGO_ENABLED": "0", "GOWORK": "off"}
        return subprocess.check_output([program, *words], cwd=self.module, env=environment, encoding="utf-8")
