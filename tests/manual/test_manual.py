"""Checks the manual's own text against the product: its commands, its links and what it quotes.

WARPMETER_BIN names the folder of the programs. No test uses a GPU or another machine.
"""

import functools
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("WARPMETER_BIN", ROOT / "build/bin")).resolve()
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
TUTORIAL = ROOT / "docs/tutorial.md"
NO_GPU = 3  # The exit status of a command that is in order, and lacks only a GPU.

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.M | re.S)
# A shell block, a line of an indented block, or code within a sentence.
CODE = re.compile(r"^```(?P<language>\w*)\n(?P<block>(?s:.*?))^```$|^ {4,}(?P<line>.+)$|`(?P<span>[^`]+)`", re.M)
SHELL_STEP = re.compile(r"^cat .*<<'END'\n(?s:.*?)^END$|^.+$", re.M)
CALL = re.compile(r"(?:\$ |!)?(?:build/bin/)?(warpmeter(?:-cli)? .*?)(?: &)?")
PLACEHOLDER = re.compile(r"[A-Z]+(\.\w+)?|.*(\[|\||\.\.\.).*")

# Outside the tutorial, an example names files that the reader has. These stand in for them.
SOURCE = """#define TILE 16
__global__ void scale(float* v, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) v[i] *= TILE;
}
"""
EXPERIMENT = """source = "stand-in.cu"
params = { n = 1024, BM = [32, 64], stages = [2, 3] }
launch = { block = "BM", grid = "n / BM" }
args = { v = { count = "n" }, n = "n" }
"""
PROGRAM = 'program = { commands = ["true"] }\n'


def name_of(page):
    return str(page.relative_to(ROOT))


def steps_of(page):
    """Yields each piece of code in order, and whether it is from a shell block."""
    for code in CODE.finditer(page.read_text()):
        if code["language"] == "sh":
            yield from ((step, True) for step in SHELL_STEP.findall(code["block"]))
        elif code["block"] is None:
            yield " ".join((code["line"] or code["span"]).split()), False


def call_in(step):
    """The words of a call of one of Warpmeter's programs, or None for any other code."""
    call = CALL.fullmatch(step)
    return shlex.split(call[1], comments=True) if call else None


def own_words(call):
    """Leaves out the words after --, which are another program's."""
    return call[: call.index("--")] if "--" in call else call


def operands(call):
    return [word for word in call[2 if call[0] == "warpmeter-cli" else 1 :] if not word.startswith("-")]


def is_whole(call):
    """Tells an example from a synopsis, or from a command's name within a sentence."""
    has_target = operands(call) or call[1] in ("list", "doctor", "forget")
    return has_target and not any(PLACEHOLDER.fullmatch(word) for word in call)


def needs_gpu(call):
    return call[1] in ("run", "tune", "doctor") or "--" in call or "--capture" in call


def opens_window(call):
    return call[0] == "warpmeter" and not {"--export", "--handout"} & set(call)


def option(call, flag):
    return call[call.index(flag) + 1] if flag in call else None


def output_of(program, *arguments):
    return subprocess.run([BIN / program, *arguments], capture_output=True, text=True, check=True).stdout


@functools.cache
def flags_of(*command):
    return set(re.findall(r"--[a-z-]+", output_of(*command, "--help")))


@functools.cache
def built_ins():
    return [line.split()[0] for line in output_of("warpmeter-cli", "list").splitlines()]


class Reader:
    """Follows one page in an empty home folder, with no GPU and no display."""

    def __init__(self, folder):
        self.folder = folder
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
        self.environment |= {"HOME": str(folder), "CUDA_VISIBLE_DEVICES": "", "QT_QPA_PLATFORM": "offscreen"}

    def run(self, words, timeout=300):
        return subprocess.run(
            words,
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=timeout,
        )

    def shell(self, step):
        """Runs a step that writes files or changes the folder."""
        self.folder = Path(subprocess.check_output(["bash", "-ec", f"{step}\npwd"], cwd=self.folder, text=True).strip())

    def save_recording(self, name, path):
        output_of("warpmeter-cli", "show", name if name in built_ins() else "transpose", "--json", self.folder / path)

    def supply_inputs(self, call):
        for word in operands(own_words(call)):
            path = self.folder / word
            if (path.exists() and "--capture" not in call) or word in (
                option(call, "--json"),
                option(call, "--output"),
            ):
                continue
            if path.suffix == ".toml":
                (self.folder / "stand-in.cu").write_text(SOURCE)
                path.write_text(EXPERIMENT + (PROGRAM if "--capture" in call else ""))
            elif path.suffix == ".cu":
                path.write_text(SOURCE)
            elif path.suffix == ".cpp":
                path.touch()
            elif path.suffix == ".json":
                self.save_recording("transpose", word)


class Commands(unittest.TestCase):
    def test_every_documented_flag_exists(self):
        for page in PAGES:
            for call in filter(None, (call_in(step) for step, _ in steps_of(page))):
                if call[0] == "warpmeter" and not (BIN / "warpmeter").exists():
                    continue
                with self.subTest(page=name_of(page), command=shlex.join(call)):
                    known = flags_of(*call[: 2 if call[0] == "warpmeter-cli" else 1])
                    used = {flag[1] for word in own_words(call) if (flag := re.match(r"\[?(--[a-z-]+)", word))}
                    self.assertEqual(used - known, set())

    def test_every_documented_command_runs(self):
        for page in PAGES:
            reader = Reader(Path(self.enterContext(tempfile.TemporaryDirectory())))
            for step, in_shell_block in steps_of(page):
                call = call_in(step)
                with self.subTest(page=name_of(page), command=step.splitlines()[0]):
                    if call and is_whole(call):
                        self.follow(reader, call, page)
                    elif in_shell_block and step.startswith(("cat ", "cp ", "mkdir ")):
                        reader.shell(step)

    def follow(self, reader, call, page):
        # --via would contact the host that the example names, and a headless build has no window.
        if "--via" in call or not (BIN / call[0]).exists() or (opens_window(call) and needs_gpu(call)):
            return
        if page != TUTORIAL:
            reader.supply_inputs(call)
        words = [BIN / call[0], *call[1:]]
        if opens_window(call):
            with self.assertRaises(subprocess.TimeoutExpired, msg="The window did not stay open."):
                reader.run(words, timeout=2)
            return
        # With no terminal, nobody could answer the question before a file's commands run.
        if "--capture" in call and call[1] == "run":
            words.insert(2, "--allow-commands")
        done = reader.run(words)
        self.assertEqual(done.returncode, NO_GPU if needs_gpu(call) else 0, done.stderr)
        if needs_gpu(call):
            self.stand_in_for_run(reader, call, page)
            return
        for flag in ("--json", "--html", "--export", "--handout"):
            if option(call, flag) not in (None, "-"):
                self.assertGreater((reader.folder / option(call, flag)).stat().st_size, 0)

    def stand_in_for_run(self, reader, call, page):
        """Compiles the tutorial's kernels, and leaves a recording where a run would have left its result."""
        if page == TUTORIAL and call[1] == "run":
            done = reader.run([BIN / "warpmeter-cli", "inspect", call[2]])
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        if result := option(call, "--json"):
            reader.save_recording(call[2], result)

    def test_the_tutorial_is_understood(self):
        """Were its steps not recognised, the tests above would pass on nothing."""
        steps = [step for step, in_shell_block in steps_of(TUTORIAL) if in_shell_block]
        self.assertTrue(any(map(call_in, steps)))
        self.assertEqual(
            [s for s in steps if not call_in(s) and not s.startswith(("cat ", "cp ", "mkdir ", "export "))], []
        )


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    """Yields the file and the anchor of each relative link."""
    prose = CODE.sub(lambda code: "" if code["line"] is None else code[0], page.read_text())
    for link in re.findall(r"\]\(([^):]+)\)", prose):
        path, _, anchor = link.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


class Links(unittest.TestCase):
    def test_every_link_resolves(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for target, anchor in links_of(page):
                with self.subTest(page=name_of(page), link=f"{target.name}#{anchor}"):
                    self.assertTrue(target.exists(), "There is no such file.")
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_readme_lists_every_page(self):
        listed = {target for target, _ in links_of(PAGES[0])}
        self.assertEqual([name_of(page) for page in PAGES[1:] if page not in listed], [])


class Quotations(unittest.TestCase):
    def test_the_tutorial_has_the_kernels_and_the_output_of_its_recording(self):
        text = TUTORIAL.read_text()
        kernels = "".join(re.findall(r"^cat >+ transpose\.cu <<'END'\n(.*?)^END$", text, re.M | re.S))
        self.assertTrue(kernels and (ROOT / "kernels/transpose/transpose.cu").read_text().startswith(kernels))
        recording = output_of("warpmeter-cli", "show", "transpose")
        for language, block in FENCE.findall(text):
            if language == "text" and block not in recording:
                self.fail(f"Copy this block anew from `warpmeter-cli show transpose`:\n{block}")

    def test_troubleshooting_quotes_real_messages(self):
        sources = [path for folder in ("engine", "app", "gui") for path in (ROOT / folder).rglob("*.[ch]pp")]
        # A long message is written as adjacent string literals.
        code = re.sub(r'"\s+"', "", "".join(path.read_text() for path in sources))
        rows = re.findall(r'^\| (".*?") \|', (ROOT / "docs/troubleshooting.md").read_text(), re.M)
        self.assertTrue(rows)
        for message in re.findall(r'"(.*?)"', "".join(rows)):
            pattern = r"\{[^}]*\}".join(map(re.escape, message.split("…")))
            self.assertTrue(re.search(pattern, code), f"No message has the words: {message}")

    def test_the_glossary_has_one_plain_line_for_each_term_in_order(self):
        entries = (ROOT / "docs/glossary.md").read_text().rstrip().split("\n\n")[2:]
        for entry in entries:
            self.assertRegex(entry, r"\A\*\*[\w ]+\.\*\* [^\n*`\[]+\Z")
        terms = [entry[2 : entry.index(".")].lower() for entry in entries]
        self.assertEqual(terms, sorted(terms))
