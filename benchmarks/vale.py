"""Time whole runs of `idiomsmith check` beside Vale's, and print JSON Lines. docs/speed.md has the figures.

python benchmarks/vale.py --data DIR [--vale PROGRAM] [--runs N] [line] [folder] [growth] [again]

Run it in a clone, on Linux or macOS. Vale gets one `existence` rule, of the opaque headwords of release 0.1. Each time
is the median of the runs, in which the two take turns. It works in a cache of its own, whose models it converts first.

For the profile: IDIOMSMITH_THREADS=1 python -m cProfile -s cumtime -m idiomsmith check --no-cache FOLDER
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path
from statistics import median

RELEASE, LEXICON = "cddf5a2", "src/idiomsmith/lexicon/data/"
LINE = "She has thrown in the towel, so we are back to square one.\n"
FOLDER, BLOG = "text/dev/opensource-guide", "text/train/18f-blog"


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=Path(__file__).parents[1]).decode()


def headwords():
    names = [name for name in git("ls-tree", "--name-only", RELEASE, LEXICON).split() if name.endswith(".toml")]
    entries = (entry for name in names for entry in tomllib.loads(git("show", f"{RELEASE}:{name}"))["idiom"])
    return [it["headword"].replace("~", "").replace("=", "") for it in entries if it.get("level") != "everyday"]


def report(work, **figures):
    print(json.dumps({"work": work, **{name: round(value, 3) for name, value in figures.items()}}), flush=True)


class Bench:
    def __init__(self, arguments, scratch):
        self.data, self.runs, self.scratch = arguments.data.resolve(), arguments.runs, scratch
        self.program, self.cache = Path(shutil.which(arguments.vale)).resolve(), scratch / "cache"
        unset = ("IDIOMSMITH_NO_CACHE", "PYTHONDONTWRITEBYTECODE")  # an installed package has its bytecode
        self.environment = {name: value for name, value in os.environ.items() if name not in unset}
        self.environment |= {"IDIOMSMITH_CACHE": str(self.cache), "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
        rule = {"extends": "existence", "message": "%s", "ignorecase": True, "tokens": headwords()}
        (scratch / "styles/Idioms").mkdir(parents=True)
        (scratch / "styles/Idioms/Idioms.yml").write_text(json.dumps(rule, indent=1))
        (scratch / "vale.ini").write_text("StylesPath = styles\n[*.md]\nBasedOnStyles = Idioms\n")
        (scratch / "line.md").write_text(LINE)
        (scratch / "senses.md").write_text("It really ticked me off.\n")
        report("setting", cores=os.cpu_count(), runs=self.runs, headwords=len(rule["tokens"]))
        self.ours(scratch / "line.md", scratch / "senses.md")
        self.vale(scratch / "line.md")

    def run(self, *command, status):
        """Seconds on the clock, seconds of CPU, and peak megabytes. `check` is one process, whose lanes are threads."""
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(command, env=self.environment, stdout=output, stderr=output)
            _, ending, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(ending)
            if process.returncode != status:
                output.seek(0)
                sys.exit(f"{command} ended with {process.returncode}: {output.read().decode()[-1000:]}")
        return (
            seconds,
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
        )

    def ours(self, *arguments):
        return self.run(sys.executable, "-m", "idiomsmith", "check", *arguments, status=1)

    def vale(self, path):
        return self.run(self.program, "--no-global", "--config", self.scratch / "vale.ini", path, status=0)

    def forget(self):
        """Delete all that checking a text leaves in the cache: its findings, and the vectors of its idioms' senses."""
        for folder in [*self.cache.glob("check-findings"), *self.cache.glob("retriever-*/profiles")]:
            shutil.rmtree(folder)

    def first_sight(self, *arguments):
        self.forget()
        return self.ours(*arguments)

    def compare(self, rival, **works):
        """Report each work beside the rival, which is a name and a function."""
        name, work = rival
        turns = [[each() for each in (work, *works.values())] for _ in range(self.runs)]
        theirs, *ours = ([median(figures) for figures in zip(*own, strict=True)] for own in zip(*turns, strict=True))
        for label, (seconds, cpu, peak) in zip(works, ours, strict=True):
            beside = {f"{name}_seconds": theirs[0], f"{name}_cpu": theirs[1], f"{name}_peak_mb": theirs[2]}
            report(label.replace("_", " "), ratio=seconds / theirs[0], seconds=seconds, cpu=cpu, peak_mb=peak, **beside)


def line(bench):
    path = bench.scratch / "line.md"
    bench.compare(
        ("vale", lambda: bench.vale(path)),
        one_line_with_nothing_kept=lambda: bench.first_sight(path),
        one_line_with_a_flag=lambda: bench.first_sight("--no-cache", path),
    )


def folder(bench):
    path = bench.data / FOLDER
    bench.compare(
        ("vale", lambda: bench.vale(path)),
        folder_with_nothing_kept=lambda: bench.first_sight("--no-cache", path),
        folder_with_the_senses_vectors_kept=lambda: bench.ours("--no-cache", path),
    )


def growth(bench):
    path, tenfold = bench.data / FOLDER, bench.scratch / "tenfold"
    for copy in range(10):
        shutil.copytree(path, tenfold / str(copy), copy_function=shutil.copyfile)
    bench.compare(
        ("once", lambda: bench.first_sight("--no-cache", path)),
        ten_times_the_folder=lambda: bench.first_sight("--no-cache", tenfold),
    )


def again(bench):
    blog = shutil.copytree(bench.data / BLOG, bench.scratch / "blog", copy_function=shutil.copyfile)
    pages = sorted(blog.rglob("*.md"), key=lambda page: page.stat().st_size)

    def changed():
        with pages[len(pages) // 2].open("a", encoding="utf-8") as page:
            page.write(f"\n{LINE}")
        return bench.ours(blog)

    bench.compare(("first", lambda: bench.first_sight(blog)), again_after_one_page_changed=changed)


def main():
    parts = {part.__name__: part for part in (line, folder, growth, again)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--vale", default="vale", metavar="PROGRAM")
    parser.add_argument("--runs", type=int, default=5)
    arguments = parser.parse_args()
    if not shutil.which(arguments.vale):
        parser.error(f"there is no program {arguments.vale}; install Vale, which conda-forge has, or give --vale")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments, Path(scratch))
        for name in arguments.parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
