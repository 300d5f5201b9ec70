"""Copies into an installed fftscope the libraries that it needs, with their licences, so that it runs from any folder."""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.elffile import ELFFile

GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|m|dl|rt|pthread|resolv|util))\.so\.\d+")
NEWEST_GLIBC = (2, 17)
# A Python process may already hold an older copy of each of these.
RUNTIMES = ("libstdc++.so.6", "libgcc_s.so.1", "libz.so.1")
RUNTIME_VERSION = re.compile(rb"(?<=\0)(GLIBCXX|CXXABI|GCC|ZLIB)_[\w.]+(?=\0)")
# The packages whose code is compiled or linked into fftscope's own files.
BUILT_IN = ("cli11", "cuda-cudart-static_linux-64", "fftw", "nlohmann_json", "opencl-headers", "xxhash")
# This package leaves its licence to another one of its recipe.
LICENSED_BY = {"libfreetype6": "freetype"}
MODULES = ("cuda", "dicom", "exr", "fits", "ismrmrd", "nifti", "opencl", "opencv", "recorder", "redirect",  "sound")


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    files: frozenset[Path]
    texts: Path


def installed_packages(environment: Path) -> list[Package]:
    records = (json.loads(path.read_text()) for path in sorted(environment.glob("conda-meta/*.json")))
    return [
        Package(
            record["name"],
            record["version"],
            record.get("license", ""),
            frozenset(environment / file for file in record["files"]),
            Path(record["extracted_package_dir"], "info/licenses"),
        )
        for record in records
    ]


def patchelf(*arguments: str | Path) -> str:
    return subprocess.run(["patchelf", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def needs_of(binary: Path) -> list[str]:
    return patchelf("--print-needed", binary).split()


def binaries_in(folder: Path) -> list[Path]:
    files = (path for path in sorted(folder.rglob("*")) if path.is_file() and not path.is_symlink())
    return [path for path in files if path.read_bytes().startswith(b"\x7fELF")]


def copy_libraries(tree: Path, sources: list[Path]) -> dict[str, Path]:
    """Returns where each library came from, by the name that it is asked for."""
    origins: dict[str, Path] = {}
    pending = binaries_in(tree)
    while pending:
        binary = pending.pop()
        for name in needs_of(binary):
            copy = tree / "lib" / name
            if GLIBC.fullmatch(name) or copy.exists():
                continue
            found = [folder / name for folder in sources if (folder / name).exists()]
            if not found:
                raise SystemExit(f"{binary.name} needs {name}, which is not in the environment.")
            origins[name] = found[0].resolve()
            subprocess.run([os.environ["STRIP"], "--strip-unneeded", "-o", copy, origins[name]], check=True)
            pending.append(copy)
    return origins


def relocate(binary: Path, tree: Path, environment: Path) -> None:
    """Makes it find its libraries in the tree, and settings and data where a Linux system keeps them."""
    # An RPATH comes before LD_LIBRARY_PATH, on which a cluster's modules put other builds of the same libraries.
    patchelf("--force-rpath", "--set-rpath", "$ORIGIN/" + os.path.relpath(tree / "lib", binary.parent), binary)
    prefix = bytes(environment)

    def in_system(text: re.Match[bytes]) -> bytes:
        return text[0].replace(prefix + b"/etc", b"/etc").replace(prefix, b"/usr").ljust(len(text[0]), b"\0")

    binary.write_bytes(re.sub(re.escape(prefix) + rb"[^\0]*", in_system, binary.read_bytes()))


def require_old_glibc(binary: Path) -> None:
    with binary.open("rb") as file:
        section = ELFFile(file).get_section_by_name(".gnu.version_r")
        names = [version.name for _, versions in section.iter_versions() for version in versions] if section else []
    for name in names:
        if re.fullmatch(r"GLIBC_[\d.]+", name) and tuple(map(int, re.findall(r"\d+", name))) > NEWEST_GLIBC:
            raise SystemExit(f"{binary.name} needs {name}.")


def symbols_defined_by(library: Path) -> set[str]:
    with library.open("rb") as file:
        symbols = ELFFile(file).get_section_by_name(".dynsym").iter_symbols()
        return {symbol.name for symbol in symbols if symbol["st_shndx"] not in ("SHN_UNDEF", "SHN_ABS")}


def rename_runtime_versions(binary: Path) -> None:
    """Nothing is asked of the machine's runtimes any more, but their version names would make tools think so."""
    with binary.open("rb") as file:
        names = ELFFile(file).get_section_by_name(".dynstr")
        start, renamed = names["sh_offset"], RUNTIME_VERSION.sub(lambda version: version[0].lower(), names.data())
    with binary.open("r+b") as file:
        file.seek(start)
        file.write(renamed)


def make_private(tree: Path, libraries: list[str]) -> None:
    """Renames the libraries, and the runtimes' symbols too, so that they can share a process with other builds of themselves."""
    private = {name: name.replace("lib", "libfftscope-", 1) for name in libraries}
    symbols = set().union(*(symbols_defined_by(tree / "lib" / name) for name in RUNTIMES))
    with tempfile.NamedTemporaryFile("w") as table:
        table.writelines(f"{symbol} fftscope_{symbol}\n" for symbol in sorted(symbols))
        table.flush()
        for binary in binaries_in(tree):
            shared = [name for name in needs_of(binary) if name in private]
            if set(shared) & set(RUNTIMES) or binary.name in RUNTIMES:
                patchelf("--rename-dynamic-symbols", table.name, binary)
                rename_runtime_versions(binary)
            if shared:
                patchelf(*(word for name in shared for word in ("--replace-needed", name, private[name])), binary)
            if binary.name in private:
                patchelf("--set-soname", private[binary.name], binary)
                binary.rename(binary.with_name(private[binary.name]))


def copy_licences(folder: Path, packages: list[Package], extras: Path) -> None:
    shutil.copytree(extras / "share/licences", folder, dirs_exist_ok=True)
    for package in packages:
        own = [file for file in package.files if "share/licenses" in str(file)]
        texts = [*own, *(path for path in package.texts.rglob("*") if path.is_file())]
        if not texts:
            raise SystemExit(f"The package {package.name} has no licence text.")
        for text in texts:
            copy = folder / package.name / (text.name if text in own else text.relative_to(package.texts))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
    (folder / "README").write_text(
        "Each folder has the licence of a package that fftscope holds. The following are conda-forge's builds, whose\n"
        "recipes name their sources. The others are built from the sources of Debian 12.\n\n"
        + "".join(f"{package.name} {package.version}: {package.licence}\n" for package in packages)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="the folder that holds bin and lib")
    parser.add_argument("--environment", type=Path, required=True)
    parser.add_argument("--extras", type=Path, required=True)
    parser.add_argument("--licences", type=Path, required=True, help="the folder to put them in")
    parser.add_argument("--private", action="store_true", help="for a tree that is loaded into other programs")
    given = parser.parse_args()

    for module in MODULES:
        if not (given.tree / f"lib/libfftscope-{module}.so").exists():
            raise SystemExit(f"The {module} module was not built.")
    origins = copy_libraries(given.tree, [given.extras / "lib", given.environment / "lib"])
    for binary in binaries_in(given.tree):
        relocate(binary, given.tree, given.environment)
        require_old_glibc(binary)
    if given.private:
        make_private(given.tree, list(origins))
    packages = installed_packages(given.environment)
    held = {LICENSED_BY.get(package.name, package.name) for package in packages if package.files & set(origins.values())}
    copy_licences(given.licences, [package for package in packages if package.name in {*held, *BUILT_IN}], given.extras)


if __name__ == "__main__":
    main()
