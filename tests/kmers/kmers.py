"""Usage: kmers.py PEALRUN KMERS CASE

Compares examples/kmers with a sequential model and with Jellyfish, and checks how it fails.
"""

from __future__ import annotations

import bz2
import collections
import glob
import gzip
import lzma
import os
import random
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Sequence

PEALRUN, KMERS = map(os.path.abspath, sys.argv[1:3])
GASIC = "/usr/share/doc/gasic/examples"
COMPLEMENTS = str.maketrans("ACGT", "TGCA")
PART = 65536  # a file is shared by at most as many PEs as it has parts of this size
draw = random.Random(1)


def model(reads: Sequence[str], k: int) -> list[str]:
    """The sorted lines of the dump."""
    counts: collections.Counter[str] = collections.Counter()
    for read in reads:
        for bases in re.findall("[ACGT]+", read.upper()):
            other, end = bases.translate(COMPLEMENTS)[::-1], len(bases)
            counts.update(
                min(bases[i : i + k], other[end - i - k : end - i]) for i in range(end - k + 1)
            )
    return sorted(f"{kmer} {count}" for kmer, count in counts.items())


def summary(lines: Sequence[str]) -> str:
    return f"distinct {len(lines)} total {sum(int(line.split()[1]) for line in lines)}\n"


def make_bases(count: int) -> str:
    return "".join(draw.choices("ACGT", k=count))


def make_reads(count: int, longest: int = 150) -> list[str]:
    """Overlapping reads of every length from 0, a third of them with a letter that is no base."""
    genome, reads = make_bases(2000 + longest), []
    for _ in range(count):
        start = draw.randrange(2000)
        read = genome[start : start + draw.randint(0, longest)]
        if draw.random() < 1 / 3:
            place = draw.randint(0, len(read))
            read = read[:place] + draw.choice("NNNNRYSWKMBDHVX-.") + read[place:]
        reads.append(read)
    return reads


def wrap(text: str, width: int) -> str:
    lines = [text[i : i + width] for i in range(0, len(text), width)] if width else [text]
    return "\n".join(lines) + "\n"


def fasta(reads: Sequence[str], width: int = 0) -> str:
    return "".join(f">{i} GATTACA >@+\n{wrap(read, width)}" for i, read in enumerate(reads))


def fastq(reads: Sequence[str], width: int = 0, qualities: str = "@@++>ACGT!~") -> str:
    return "".join(
        f"@{i} ACGT\n{wrap(read, width)}+{i if i % 2 else ''}\n"
        + wrap("".join(draw.choices(qualities, k=len(read))), width)
        for i, read in enumerate(reads)
    )


def bgzip(data: bytes) -> bytes:
    """The last 28 bytes are the end-of-file block."""
    packed = b""
    for block in [data[i : i + 3000] for i in range(0, len(data), 3000)] + [b""]:
        body = zlib.compress(block)[2:-4]
        packed += b"\x1f\x8b\x08\x04\0\0\0\0\0\xff\x06\0BC\x02\0" + struct.pack(
            "<H", len(body) + 25
        )
        packed += body + struct.pack("<II", zlib.crc32(block), len(block))
    return packed


def save(name: str, content: str | bytes) -> str:
    with open(name, "wb") as file:
        file.write(content if isinstance(content, bytes) else content.encode())
    return name


def load(name: str) -> str:
    with open(name, newline="") as file:
        return file.read()


def run(
    pes: int | str, *arguments: str, shell: str = '"$@"', timeout: int = 60
) -> subprocess.CompletedProcess[str]:
    """In `shell`, "$@" is the job."""
    job = [PEALRUN, "--timeout", str(timeout), "-n", *str(pes).split(), KMERS, *arguments]
    return subprocess.run(
        ["bash", "-c", shell, "bash", *job],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )


def check(pes: int | str, k: int, lines: list[str], *paths: str, shell: str = '"$@"') -> None:
    result = run(pes, "-k", str(k), "--dump", "dump", *paths, shell=shell)
    assert (result.returncode, result.stdout) == (0, summary(lines)), (summary(lines), result)
    assert "kmers: " not in result.stderr, result
    assert sorted(load("dump").splitlines()) == lines, result
    os.remove("dump")


def check_refusal(pes: int | str, message: str, *arguments: str, shell: str = '"$@"') -> None:
    before = sorted(os.listdir())
    result = run(pes, "--dump", "dump", *arguments, shell=shell)
    said = [line for line in result.stderr.splitlines() if line.startswith("kmers: ")]
    assert result.returncode == 1 and not result.stdout, (message, result)
    assert len(said) == 1 and said[0].startswith("kmers: " + message), (message, result)
    assert sorted(os.listdir()) == before, result


def test_lengths() -> None:
    check(2, 3, ["ACG 2", "GTA 1"], save("known.fa", ">a\nACGTAnCC\n"))
    reads = make_reads(200) + ["A" * 300, "T" * 40, "ACGT" * 20, "T" * 16 + "A" * 16]
    save("reads.fa", fasta(reads))
    for i, k in enumerate([1, 2, 4, 15, 16, 17, 31, 32]):
        lines = model(reads, k)
        check(1 + i % 3, k, lines, "reads.fa")
        assert run(3 - i % 3, "-k", str(k), "reads.fa").stdout == summary(lines), k
    assert run(2, "reads.fa").stdout == summary(model(reads, 31))


def test_forms() -> None:
    reads = make_reads(100) + ["GATTACAGATTACA"]
    lines, packed = model(reads, 7), fastq(reads).encode()
    forms: dict[str, str | bytes] = {
        "gzipped.fq": gzip.compress(packed),
        "plain.fq.gz": packed,
        "members.gz": b"".join(map(gzip.compress, [packed[:1], b"", packed[1:999], packed[999:]])),
        "padded.gz": gzip.compress(packed) + bytes(512),
        "blocks.gz": bgzip(packed[:5000]) + bgzip(packed[5000:]),
        "comments.fa": ";ACGTACGT\n" + fasta(reads, 60).replace("+\n", "+\n;ACGTACGT\n"),
        "groups.fa": fasta([re.sub("(.{10})", r"\1 ", read) for read in reads], 66),
        "names.fa": fasta(reads).replace("GATTACA >", "\u03b2\x01\t"),
        "marked.gz": gzip.compress(b"\xef\xbb\xbf" + packed),
    }
    for name, write in ("fa", fasta), ("fq", fastq):
        forms[f"lower.{name}"] = write(reads).lower()
        forms[f"narrow.{name}"] = write(reads, 1)
        forms[f"windows.{name}"] = "\ufeff" + write(reads, 60).replace("\n", "\r\n")
        forms[f"returns.{name}"] = write(reads, 60).replace("\n", "\r")
        forms[f"blanks.{name}"] = "\n \n" + write(reads, 60).replace("\n", " \t\n\n")
        forms[f"unended.{name}"] = write(reads).rstrip()
    for i, (name, content) in enumerate(forms.items()):
        check(1 + i % 2, 7, lines, save(name, content))

    result = run(2, "-k", "2", save("rna.fa", ">a\nACuGG\n"))
    assert result.stdout == "distinct 2 total 2\n" and "rna.fa: warning: U" in result.stderr, result


def test_files() -> None:
    empty = [save("empty", ""), save("blank", "\r\n"), save("empty.gz", gzip.compress(b""))]
    check(2, 5, [], *empty, save("bare.fa", ">a\n>b\n"), save("bare.fq", "@a\n\n+\n"))
    first, second = make_reads(50) + ["ACGTAC"], make_reads(50)
    save("first.fa", fasta(first).rstrip())
    save("second.gz", gzip.compress(fastq(second).encode()))
    for pes in 1, 2, 3:
        check(pes, 5, model(first * 2 + second, 5), "first.fa", "second.gz", *empty, "first.fa")


def test_pipes() -> None:
    reads = make_reads(1200)
    lines = model(reads, 21)
    assert os.path.getsize(save("reads.fq", fastq(reads))) > 2 * PART
    os.mkfifo("fifo")
    check(2, 21, lines, "-", shell='gzip -1 <reads.fq | "$@"')
    check(3, 21, lines, "/dev/stdin", shell='"$@" <reads.fq')
    check(2, 21, lines, "/dev/stdin", shell='(head -c 1; cat) <reads.fq | "$@"')
    check(2, 21, lines, "fifo", shell='timeout 60 cp reads.fq fifo & "$@"')
    check(2, 21, model(reads * 2, 21), "reads.fq", shell='"$@" <(cat reads.fq)')
    check_refusal(2, "-: truncated", "-", shell='gzip -1 <reads.fq | head -c 9999 | "$@"')


def test_sharing() -> None:
    reads, long_reads = make_reads(2400), make_reads(12, 60_000)
    genome = (make_bases(5003) + "N") * 60
    sparse = [make_bases(200)]
    for k, sequences, texts in [
        (32, [genome], [fasta([genome]), fasta([genome], 60), fastq([genome])]),
        (21, reads, [fastq(reads, 0, "@"), fastq(reads, 7, "@+A"), fasta(reads, 11)]),
        (9, long_reads, [fastq(long_reads, 80, "@+ACGT")]),
        (31, sparse, [fasta(sparse, 1).replace("\n", "\r\n" * 700)]),
    ]:
        lines = model(sequences, k)
        for text in texts:
            assert len(text) > 3 * PART
            for pes in 2, 3, 5:
                check(pes, k, lines, save("reads", text))


def test_balance() -> None:
    """A wrong cut gives the right result too, so only the bytes read show that files are shared."""
    if not os.path.exists("/proc/self/io"):
        print("skipped: this kernel does not count the bytes that a process reads")
        sys.exit(77)
    reads, genome = make_reads(200), make_bases(1000) * 3000
    each_pe = ["sh", "-c", '"$@" && grep rchar /proc/$$/io', "sh", KMERS, "reads"]
    for text in [
        fasta([genome]),
        fasta([genome], 60),
        fastq(reads, 0, "@") * 100,
        fastq(reads, 20, "@+A") * 100,
    ]:
        save("reads", text)
        output = subprocess.check_output([PEALRUN, "-n", "2", *each_pe], text=True, timeout=60)
        sizes = [int(size) for size in re.findall(r"rchar: (\d+)", output)]
        assert len(sizes) == 2 and max(sizes) - min(sizes) < len(text) / 4, (len(text), output)


def test_wrong_cuts() -> None:
    """Files whose middles look like something else. A pipe must not be read twice because of them."""
    reads = make_reads(20)
    quality = "@a\nACGTACGTAC\n+\nIIIIIIIIII\n" * 9000
    bases = "ACGTTGCAN" * 23_000
    save("mimic.fq", f"@real\n{bases}\n+\n{quality}" + fastq(reads))
    save("header.fa", fasta(reads) + ">" + "GATTACA" * 40_000 + "\nACGTACC\n")
    save("piped.fa", fasta(reads))
    lines = model([bases, "ACGTACC"] + reads * 3, 5)
    for pes in 1, 2, 3:
        check(pes, 5, lines, "-", "mimic.fq", "header.fa", shell='cat piped.fa | "$@"')
    assert run(2, "-k", "5", "mimic.fq").stdout == summary(model([bases] + reads, 5))


def test_faults() -> None:
    good = "@a\nACGT\n+\nIIII\n"
    text = fastq(make_reads(100)).encode()
    packed = gzip.compress(text)
    faults: list[tuple[str | bytes, str]] = [
        (packed[: len(packed) // 2], "truncated: the gzip stream"),
        (packed[:-1], "truncated: the gzip stream"),
        (packed + packed[:1], "truncated: the gzip stream"),
        (bgzip(text)[:-28], "truncated: bgzip's"),
        (packed[:-8] + bytes(8), "damaged gzip data: incorrect data check"),
        (packed + text, "damaged gzip data: incorrect header check"),
        (gzip.compress(good[:-3].encode()), "line 1: truncated"),
        (good + "@b", "line 5: truncated"),
        (good + "@b\nAC", "line 5: truncated"),
        (good + "@b\nACGT\n+\n", "line 5: truncated"),
        (good + "@b\nACGT\n+\nIII", "line 5: truncated"),
        (">a\r\nACGT\r\n>b", "line 3: truncated"),
        (good + "@b\nACGT\n+\nIIIII", "line 5: the record's quality is not as long"),
        ("@b\nACGT\n+\nIII\n" + good, "line 1: the record's quality is not as long"),
        ("@b\nACGT\n+\nII\n" + good, "line 1: the record's quality is not as long"),
        ("@b\nACGT\n" + good, "line 1: the record has no '+'"),
        (good + ">b\nACGT\n", "line 5: '>' where a FASTQ record"),
        ("@a\nACGT\n+\nII\x7fI\n", "line 4: byte 0x7f is not a quality"),
        (">a\nACGT\n" + good, "line 3: '@' is not a nucleotide"),
        (">a\rACGT>b\rACGT\r", "line 2: '>' is not a nucleotide"),
        (">protein\nMKVLA\n", "line 2: 'L' is not a nucleotide"),
        (">a\nACGT" + "\0" * 99, "line 2: byte 0x00 is not a nucleotide"),
        (">a\0\0\0\n", "line 1: byte 0x00 is not text"),
        ("ACGT\n", "line 1: 'A' where FASTA has '>'"),
        (bz2.compress(text), "this is bzip2"),
        (lzma.compress(text, preset=0), "this is xz"),
        (b"\x28\xb5\x2f\xfd\x20\0\1\0\0", "this is zstd"),
        (bgzip(b"BAM\1" + bytes(8)), "this is BAM"),
        ("@HD\tVN:1.6\n", "this is SAM"),
        (gzip.compress(packed), "this is twice gzipped"),
        (good.encode("utf-16"), "this is UTF-16"),
    ]
    save("good.fq", good)
    for i, (content, message) in enumerate(faults):
        check_refusal(1 + i % 2, "bad: " + message, "good.fq", save("bad", content))
    check_refusal(3, "missing: No such file", "good.fq", "missing")
    check_refusal(3, ".: Is a directory", ".")


def test_shared_faults() -> None:
    """Any number of PEs names the same fault: the first, by its line in the file."""
    lines = fastq(["ACGTTGCA" * 12] * 1500).splitlines()
    faults = [
        (lines[:-1], "line 5997: truncated"),
        (lines[:2401] + ["AC?T"] + lines[2402:-1], "line 2402: '?'"),
        (lines[:3003] + ["II"] + lines[3004:], "line 3001: the record's quality"),
        (lines[:1] + ["A" * 400_000] + lines[2:] * 2, "line 1: the record's quality"),
        (fasta(["ACGT" * 75_000], 60).splitlines() + ["?"], "line 5002: '?'"),
        ([">a", "ACGT" * 75_000 + "?"], "line 2: '?'"),
    ]
    save("later", "?")
    for content, message in faults:
        save("bad", "\r\n".join(content))
        for pes in 1, 2, 4:
            check_refusal(pes, "bad: " + message, "bad", "later")


def test_dumps() -> None:
    reads = make_reads(300)
    lines = model(reads, 31)
    save("reads.fa", fasta(reads))
    check_refusal(2, "none/dump: No such file", "--dump", "none/dump", "reads.fa")
    check_refusal(2, ".: Is a directory", "--dump", ".", "reads.fa")
    check_refusal(2, "./reads.fa: the dump would replace", "--dump", "./reads.fa", "reads.fa")
    check_refusal(2, "/dev/full: No space", "--dump", "/dev/full", "reads.fa")
    alone = 'shift 5; "$@" >/dev/full'  # with no launcher, which would report this itself
    check_refusal(1, "standard output: No space", "--dump=/dev/null", "reads.fa", shell=alone)

    # A failure leaves an earlier dump as it was. Success replaces it, through a link too.
    os.symlink(save("earlier", "earlier\n"), "dump")
    os.chmod("earlier", 0o600)
    check_refusal(2, "bad: line 1", save("bad", "?"))
    save("large.fa", fasta([make_bases(600_000)]))
    check_refusal(1, "dump: File too large", "large.fa", shell='ulimit -f 16384; "$@"')
    assert load("earlier") == "earlier\n"
    check(2, 31, lines, "reads.fa")
    assert len(load("earlier").splitlines()) == len(lines)
    assert os.stat("earlier").st_mode & 0o777 == 0o600

    *dumped, last = run(3, "--dump", "/dev/stdout", "reads.fa").stdout.splitlines()
    assert (sorted(dumped), last + "\n") == (lines, summary(lines))
    os.mkfifo("fifo")
    result = run(2, "--dump", "fifo", "reads.fa", shell='timeout 60 cp fifo copy & "$@" && wait')
    assert result.returncode == 0 and sorted(load("copy").splitlines()) == lines, result


def test_usage() -> None:
    save("reads.fa", ">a\nACGT\n")
    for options in ["-k0"], ["-k33"], ["-k", "-1"], ["-k", "3x"], ["-k", ""], ["--none"], ["-k"]:
        result = run(2, "reads.fa", *options)
        assert result.returncode == 2 and result.stderr.count("usage:") == 1, result
        assert not result.stdout, result
    assert run(2).returncode == 2
    result = run(2, "--help")
    assert result.returncode == 0 and result.stdout.count("usage:") == 1, result


def test_nodes() -> None:
    reads = make_reads(2400)
    text = fastq(reads, 60)
    check("3 --nodes 2", 31, model(reads, 31), save("reads.fq", text))
    last = text.count("\n") + 1
    check_refusal("3 --nodes 2", f"bad: line {last}: truncated", save("bad", text + "@a"))


def test_jellyfish() -> None:
    """Real reads, gzipped and then shared, and real genomes. Jellyfish reads only plain files."""
    reads = f"{GASIC}/reads/SRR059298_subset.fastq.gz"
    if not shutil.which("jellyfish") or not os.path.exists(reads):
        print("skipped: this needs Debian's jellyfish and gasic-examples")
        sys.exit(77)
    for k, paths in (31, [reads]), (32, glob.glob(f"{GASIC}/genomes/*.fasta.gz")):
        plain = []
        for i, path in enumerate(paths):
            with gzip.open(path) as file:
                plain.append(save(f"plain{i}", file.read()))
        subprocess.run(["jellyfish", "count", "-C", f"-m{k}", "-s4M", "-ojf", *plain], check=True)
        subprocess.run(["jellyfish", "dump", "-c", "-oexpected", "jf"], check=True)
        lines = sorted(load("expected").splitlines())
        assert len(lines) > 10_000
        check(3, k, lines, *plain)
        assert run(2, "-k", str(k), *paths).stdout == summary(lines)


def test_wide_counts() -> None:
    """One count passes 32 bits."""
    member, members = gzip.compress(b"T" * 2**24), 2**7
    save("reads.gz", gzip.compress(b">a\nCA") + member * members)
    result = run(2, "-k", "1", "--dump", "dump", "reads.gz", "reads.gz", timeout=550)
    assert result.stdout == f"distinct 2 total {2**32 + 4}\n", result
    assert sorted(load("dump").splitlines()) == [f"A {2**32 + 2}", "C 2"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        globals()["test_" + sys.argv[3]]()
