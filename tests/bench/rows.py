"""What the benchmark measures: the files, the commands, the right outputs and the targets."""

import filecmp
import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import relay

ROUND_TRIP = 0.040
MIB = 1 << 20


@dataclass
class Tool:
    name: str
    command: list
    is_right: Callable[[Path], bool]
    stdout: str = None  # the file that takes standard output
    needs: dict = field(default_factory=dict)  # files to put in its folder first
    runs_twice: bool = False  # only the second run counts


@dataclass
class Target:
    """Met when ours <= peer * ratio + extra."""

    peer: str
    ratio: float = 1
    extra: float = 0
    ours: str = "anyget"
    memory: bool = False  # compares peak megabytes, and not seconds


@dataclass
class Row:
    title: str
    runs: int
    tools: list
    targets: list


class Lab:
    """The running servers, and the files that the benchmark adds to what they serve."""

    def __init__(self, anyget, small):
        self.anyget, self.small = anyget, small
        self.ca = os.environ["ANYGET_CA"]
        os.umask(0o022)
        self.folder = Path(os.environ["ANYGET_ROOT"], "bench")
        self.folder.mkdir(exist_ok=True)
        self.large, self.medium = (10 * MIB, 1_000_000) if small else (1024 * MIB, 100_000_000)

    def file(self, name, size):
        path = self.folder / name
        if not path.exists():
            noise = random.Random(name)
            with open(path, "wb") as file:
                file.writelines(noise.randbytes(min(MIB, size - offset)) for offset in range(0, size, MIB))
                # Or the kernel would write it out in the middle of a measurement.
                if size > MIB:
                    os.fsync(file.fileno())
        return path

    def url(self, protocol, path):
        server = {"HTTP": "NGINX", "HTTPS": "NGINX_TLS", "FTP": "VSFTPD", "gopher": "GOPHERNICUS"}[protocol]
        item_type = "/9" if protocol == "gopher" else ""
        return f"{os.environ['ANYGET_' + server]}{item_type}/bench/{path.name}"

    def saving(self, tool, protocol, path, name=None):
        url = self.url(protocol, path)
        trust = ["--cacert", self.ca] if protocol == "HTTPS" else []
        command = {
            "anyget": [self.anyget, "-sS", *trust, "-o", path.name, url],
            "curl": ["curl", "-sSf", *trust, "-o", path.name, url],
            "wget": ["wget", "-q", url],
            "lftp": ["lftp", "--norc", "-c", f"get {url}"],
        }[tool]
        return Tool(name or tool, command, copies_of([path]))


def copies_of(paths):
    def is_right(folder):
        filecmp.clear_cache()
        names = sorted(path.name for path in paths)
        return sorted(os.listdir(folder)) == names and all(
            filecmp.cmp(path, folder / path.name, shallow=False) for path in paths
        )

    return is_right


def amount(size):
    return "1 GiB" if size == 1024 * MIB else f"{size / 1e6:.0f} MB"


def one_small_file(protocol, targets, lab):
    path = lab.file("small.bin", 1000)
    tools = [lab.saving(tool, protocol, path) for tool in ["anyget", *targets]]
    return Row(f"1 KB over {protocol}", 100, tools, [Target(*target) for target in targets.items()])


def one_large_file(protocol, targets, lab):
    path = lab.file("large.bin", lab.large)
    tools = [lab.saving(tool, protocol, path) for tool in ["anyget", *targets]]
    title = f"{amount(lab.large)} to a file, {protocol}"
    return Row(title, 7, tools, [Target(*target) for target in targets.items()])


def many_files(protocol, ratio, lab):
    paths = [lab.file(f"{number}.bin", 4000) for number in range(20 if lab.small else 1000)]
    urls = [lab.url(protocol, path) for path in paths]
    tools = [
        Tool("anyget", [lab.anyget, "-sS", "-O", *urls], copies_of(paths)),
        Tool("curl -Z", ["curl", "-Zf", "--no-progress-meter", "--remote-name-all", *urls], copies_of(paths)),
    ]
    return Row(f"{len(paths):,} files of 4 KB, {protocol}", 11, tools, [Target("curl -Z", ratio)])


def many_hosts(lab):
    paths = [lab.file(f"{number}.bin", 4000) for number in range(240)]
    urls = [f"http://host{number % 40}.test/bench/{path.name}" for number, path in enumerate(paths)]
    route = ["--connect-to", "::" + os.environ["ANYGET_NGINX"].removeprefix("http://")]
    confined = ["sh", "-c", 'ulimit -n 32 && exec "$@"', "sh"]
    tools = [
        Tool("anyget", [*confined, lab.anyget, "-sS", "-O", *route, *urls], copies_of(paths)),
        Tool("curl", [*confined, "/usr/bin/curl", "-sSf", "--remote-name-all", *route, *urls], copies_of(paths)),
    ]
    return Row("240 URLs on 40 hosts, with 32 descriptors", 11, tools, [Target("curl")])


def long_list(lab):
    url = lab.url("HTTP", lab.file("empty.bin", 0))

    def saving(name, count):
        needs = {"list": "".join(f"{url}?{number}\n" for number in range(count))}
        command = [lab.anyget, "-sS", "--input-file", "list", "--output-dir", "out"]
        return Tool(name, command, lambda folder: len(os.listdir(folder / "out")) == count, needs=needs)

    count = 1000 if lab.small else 1_000_000
    tenth = f"anyget, {count // 10:,}"
    targets = [Target(tenth, 12), Target(tenth, 0, 150, memory=True)]
    return Row(f"A list of {count:,} URLs, saved", 1, [saving("anyget", count), saving(tenth, count // 10)], targets)


def distant_port(server, ftp=False):
    port = int(os.environ["ANYGET_" + server].rpartition(":")[2])
    return relay.start(port, ROUND_TRIP, ftp)


def distant_files(lab):
    paths = [lab.file(f"{number}.bin", 4000) for number in range(8 if lab.small else 100)]
    port = distant_port("VSFTPD", ftp=True)
    urls = [f"ftp://127.0.0.1:{port}/bench/{path.name}" for path in paths]
    serial = "anyget, `--parallel-max 1`"
    tools = [
        Tool("anyget", [lab.anyget, "-sS", "-O", *urls], copies_of(paths)),
        Tool(serial, [lab.anyget, "-sS", "-O", "--parallel-max", "1", *urls], copies_of(paths)),
        Tool("curl", ["curl", "-sS", "--remote-name-all", *urls], copies_of(paths)),
    ]
    targets = [Target("curl", 0.2), Target("curl", 0.8, ours=serial)]
    return Row(f"{len(paths)} small FTP files at 40 ms round trip", 3, tools, targets)


def distant_articles(lab):
    first = 481 if lab.small else 1
    spool = Path(os.environ["ANYGET_ARTICLES"], "misc.bulk")
    articles = [(spool / str(number)).read_text() for number in range(first, 501)]
    port = distant_port("INN")

    def is_right(folder):
        text = (folder / "out").read_text()
        return text.count("\nMessage-ID: ") == len(articles) and all(article in text for article in articles)

    mbox = [lab.anyget, "-sS", "--mbox", f"nntp://127.0.0.1:{port}/misc.bulk/{first}-500"]
    suck = ["suck", "127.0.0.1", "-N", str(port), "-H", "-K", "-q", "-dd", ".", "-dt", "."]
    tools = [
        Tool("anyget", mbox, is_right, stdout="out"),
        Tool("suck", suck, is_right, stdout="out", needs={"sucknewsrc": f"misc.bulk -{len(articles)}\n"}),
    ]
    return Row(f"{len(articles)} articles at 40 ms round trip, `--mbox`", 3, tools, [Target("suck", 0.04)])


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and ".anyget" not in path.parts)
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def distant_tree(is_update, lab):
    source = lab.folder / "tree"
    for number in range(20 if lab.small else 200):
        name = f"tree/{number % 5}/{number // 5 % 5 or '.'}/{number}.bin"
        (lab.folder / name).parent.mkdir(parents=True, exist_ok=True)
        os.utime(lab.file(name, 4000), (1e9, 1e9))
    port = distant_port("VSFTPD", ftp=True)
    url = f"ftp://127.0.0.1:{port}/bench/tree/"
    remote = f":ftp,host=127.0.0.1,port={port},user=anonymous,concurrency=7,pass=" + rclone_password()
    commands = {
        "anyget": [lab.anyget, "-sS", "--mirror", "--strip-prefix", url],
        "lftp mirror": ["lftp", "--norc", "-c", f"mirror --parallel=6 {url} ."],
        "rclone": ["rclone", "-q", "copy", "--transfers=6", "--checkers=6", f"{remote}:bench/tree", "."],
    }
    tools = [
        Tool(name, command, lambda folder: files_in(folder) == files_in(source), runs_twice=is_update)
        for name, command in commands.items()
    ]
    title = "The same tree again, unchanged" if is_update else "Mirror 200 FTP files in 26 folders at 40 ms round trip"
    return Row(title, 1, tools, [Target("lftp mirror", 0.5 if is_update else 0.6), Target("rclone")])


def rclone_password():
    return subprocess.check_output(["rclone", "obscure", "guest"], text=True).strip()


def distant_book(lab):
    rust = subprocess.check_output(["rustc", "--print", "sysroot"], text=True).strip()
    shutil.copytree(Path(rust, "share/doc/rust/html/book"), lab.folder / "book")
    path = "/bench/book/index.html"
    with tempfile.TemporaryDirectory() as folder:
        wget = ["wget", "-q", "-m", "-p", "-np", "-nH", os.environ["ANYGET_NGINX"] + path]
        subprocess.run(wget, cwd=folder, env={"PATH": os.environ["PATH"]}, check=True)
        expected = set(files_in(Path(folder)).values())
    url = f"http://127.0.0.1:{distant_port('NGINX')}{path}"

    def has_all(folder):
        return len(expected) > 100 and expected <= set(files_in(folder).values())

    recording = "anyget, `--warc`"
    mirror = [lab.anyget, "-s", "--mirror", url]
    wget2 = ["wget2", "-q", "-m", "-p", "-np", "--max-threads=6", url]
    tools = [
        Tool("anyget", mirror, has_all),
        Tool(recording, [*mirror, "--warc", "book.warc.gz"], has_all),
        Tool("wget2", wget2, lambda folder: len(files_in(folder)) > 100),
    ]
    targets = [Target("wget2"), Target("anyget", 1.3, ours=recording)]
    return Row("Mirror the Rust book at 40 ms round trip", 5, tools, targets)


def large_tree(lab):
    """Each folder of the source is a link to one folder of 1,000 files."""
    files = lab.folder / "thousand"
    files.mkdir()
    for number in range(1000):
        (files / str(number)).touch()

    def mirroring(name, thousands):
        source = lab.folder / f"{thousands}-thousand"
        source.mkdir()
        for number in range(thousands):
            (source / str(number)).symlink_to(files)
        command = [lab.anyget, "-sS", "--mirror", "--strip-prefix", lab.url("HTTP", source) + "/"]
        return Tool(name, command, lambda folder: sum(1 for _ in folder.glob("[0-9]*/*")) == thousands * 1000)

    thousands = 10 if lab.small else 1000
    tenth = f"anyget, {thousands * 100:,}"
    tools = [mirroring("anyget", thousands), mirroring(tenth, thousands // 10)]
    return Row(f"Mirror {thousands * 1000:,} files", 1, tools, [Target(tenth, 12), Target(tenth, 0, 100, memory=True)])


def late_anchor(lab):
    paragraph = b'<p class="entry">Beans &amp; peas want <a href="/sun">sun</a>, water and a <b>tall</b> pole.</p>\n'
    text = b"The harvest is over</h2></body></html>\n"
    element = b'<h2 id="end">' + text
    path = lab.folder / "long.html"
    path.write_bytes(b"<!DOCTYPE html><html><body>\n" + paragraph * (lab.medium // len(paragraph)) + element)

    def fetch(name, fragment, expected):
        command = [lab.anyget, "-sS", lab.url("HTTP", path) + fragment]
        return Tool(name, command, lambda folder: (folder / "out").read_bytes() == expected, stdout="out")

    whole, by_id, by_text = "no anchor", "anyget, an id", "anyget, a text fragment"
    tools = [
        fetch(whole, "", path.read_bytes()),
        fetch(by_id, "#end", element),
        fetch(by_text, "#:~:text=The%20harvest", text),
    ]
    targets = [Target(whole, extra=0.5, ours=by_id), Target(whole, extra=2, ours=by_text)]
    return Row(f"Anchor at the end of {amount(lab.medium)} of HTML", 5, tools, targets)


def peak_memory(protocol, lab):
    large, medium = lab.file("large.bin", lab.large), lab.file("medium.bin", lab.medium)
    smaller = f"anyget, {amount(lab.medium)}"
    tools = [lab.saving(tool, protocol, large) for tool in ("anyget", "curl")]
    tools.append(lab.saving("anyget", protocol, medium, name=smaller))
    # Peaks differ by a few per cent from run to run, so "the same" allows a tenth.
    targets = [Target("curl", 0.9, memory=True), Target(smaller, 1.1, memory=True)]
    return Row(f"Peak memory, {amount(lab.large)} over {protocol}", 3, tools, targets)


def mock_start(lab):
    """Each tool starts to listen, and stops."""
    server = "import http.server as s; s.HTTPServer(('127.0.0.1', 0), s.SimpleHTTPRequestHandler); print('http://')"

    def has_url(folder):
        return "http://" in (folder / "out").read_text()

    mock = [lab.anyget, "mock", "--writable", "--control", ".", "--", "/usr/bin/printenv", "ANYGET_MOCK_HTTP"]
    peer = "Python's http.server"
    tools = [
        Tool("anyget", mock, has_url, stdout="out"),
        Tool(peer, ["/usr/bin/python3", "-c", server], has_url, stdout="out"),
    ]
    return Row("Start and stop the seven mocks", 30, tools, [Target(peer, 0.5)])


ROWS = {
    "small-http": partial(one_small_file, "HTTP", {"wget": 1, "curl": 1}),
    "small-https": partial(one_small_file, "HTTPS", {"curl": 0.6}),
    "large-http": partial(one_large_file, "HTTP", {"curl": 0.7, "lftp": 1}),
    "large-ftp": partial(one_large_file, "FTP", {"curl": 0.7, "lftp": 1}),
    "large-https": partial(one_large_file, "HTTPS", {"curl": 1.1}),
    "large-gopher": partial(one_large_file, "gopher", {"curl": 1.1}),
    "many-http": partial(many_files, "HTTP", 1),
    "many-ftp": partial(many_files, "FTP", 0.8),
    "many-hosts": many_hosts,
    "long-list": long_list,
    "distant-ftp": distant_files,
    "distant-news": distant_articles,
    "mirror-ftp": partial(distant_tree, False),
    "mirror-update": partial(distant_tree, True),
    "mirror-book": distant_book,
    "mirror-large": large_tree,
    "anchor": late_anchor,
    "mock-start": mock_start,
    "memory-http": partial(peak_memory, "HTTP"),
    "memory-ftp": partial(peak_memory, "FTP"),
    "memory-gopher": partial(peak_memory, "gopher"),
}
