"""Usage: group_by.py CASE PEALRUN GROUP_BY

Compares examples/group_by.cpp with a sequential group-by, on files that Python's csv module writes,
and checks how it refuses bad files.
"""

import csv
import io
import random

from runner import check_refusal, run, run_case, save

HEADER = ["city", "note", "price"]
ODD_KEYS = ["", " ", "a,b", "a;b", "a\tb", 'a "b"', '"', "two\nlines", "a\r\nb", "Zürich", "0"]


def make_rows(seed, keys, count):
    """Prices are multiples of 1/4, so their sums are exact in any order."""
    draw = random.Random(seed)
    return [
        [
            draw.choice(keys),
            draw.choice(["x", 'a "note",\nlong']),
            "" if draw.random() < 0.2 else str(draw.randrange(-4000, 4000) / 4),
        ]
        for _ in range(count)
    ]


def as_csv(rows, header=HEADER, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([header, *rows])
    return text.getvalue()


def check_groups(layout, paths, rows):
    prices = {}
    for key, _, price in rows:
        prices.setdefault(key, []).append(price)
    expected = []
    for key in sorted(prices, key=str.encode):
        numbers = [float(price) for price in prices[key] if price]
        extremes = [min(numbers, default=None), max(numbers, default=None)]
        expected.append([key, len(prices[key]), sum(numbers), *extremes])

    result = run(layout, "city", "price", *paths)
    assert result.returncode == 0, (layout, paths, result.stderr)
    header, *printed = csv.reader(io.StringIO(result.stdout, newline=""))
    assert header == ["city", "rows", "sum", "min", "max"], header
    got = [[key, *(float(field) if field else None for field in rest)] for key, *rest in printed]
    assert got == expected, (layout, paths)


def check_layouts(*layouts):
    keys = ODD_KEYS + ["k" * 8000] + [f"city {i}" for i in range(2000)]
    parts = [make_rows(1, keys, 6000), make_rows(2, keys[:14], 200), [], make_rows(3, keys, 500)]
    paths = [save(f"{i}.csv", as_csv(rows)) for i, rows in enumerate(parts)]
    save(paths[3], as_csv([row[::-1] for row in parts[3]], HEADER[::-1]))
    for layout in layouts:
        check_groups(layout, paths, [row for part in parts for row in part])
        check_groups(layout, paths[2:3], [])


def test_groups():
    check_layouts("-n 1", "-n 2", "-n 3")


def test_nodes():
    check_layouts("-n 3 --nodes 2")


def test_forms():
    rows = make_rows(4, ODD_KEYS, 100)
    forms = {
        "unix.csv": as_csv(rows, lineterminator="\n"),
        "excel.csv": "\ufeff" + as_csv(rows) + ",,\r\n\r\n",
        "quoted.csv": "\ufeff" + as_csv(rows, quoting=csv.QUOTE_ALL).rstrip(),
        "returns.csv": as_csv(rows, lineterminator="\r", quoting=csv.QUOTE_ALL),
        "semicolons.csv": "\n" + as_csv(rows, delimiter=";"),
        "tabs.tsv": as_csv(rows, delimiter="\t"),
    }
    for i, (name, content) in enumerate(forms.items()):
        check_groups(f"-n {1 + i % 3}", [save(name, content)], rows)
    typed = 'note, "city" , price\nx,5" disk, +1e2 \nx, "a,b" ,.5\nx,a, '
    rows = [['5" disk', "", "100"], ["a,b", "", "0.5"], ["a", "", ""]]
    check_groups("-n 1", [save("typed.csv", typed)], rows)


def test_errors():
    good = save("good.csv", as_csv(make_rows(5, ODD_KEYS, 3000)))
    for content, message in [
        ("", ":1: there is no header"),
        ("town,price\n", ":1: no column is named 'city'; the header has 'town' 'price'"),
        ("city,price,price\n", ":1: several columns are named 'price'"),
        (
            'city,price\r\n"a\r\nb",1\r\n\r\nc\r\n',
            ":5: the header has 2 fields, but this row has 1",
        ),
        ("city,price\na,1,5\n", ":2: the header has 2 fields, but this row has 3"),
        ('city,price\na,1\n"b,2\nc,3\n', ":3: a quote is never closed"),
        ('city,price\n"a"b,1\n', ":2: text follows a closing quote"),
        ("city;price\na;1,5\n", ":2: '1,5' is not a number"),
        ("city,price\na,nan\n", ":2: 'nan' is not a number"),
        ("city,price\na,0x10\n", ":2: '0x10' is not a number"),
        ("city,price\n" + "k" * 8001 + ",1\n", ":2: the key is longer than 8000 bytes"),
        ("city,price\n".encode("utf-16"), ":1: a zero byte"),
    ]:
        check_refusal(["city", "price", good, save("bad.csv", content)], "bad.csv" + message)
    check_refusal(["city", "price", good, "bad.csv"], "bad.csv:1: a zero byte", "-n 1")
    check_refusal(["city", "price", "missing.csv"], "missing.csv: No such file")
    check_refusal(["city", "price", "."], ".: Is a directory")
    check_refusal(["city", "price"], "usage:")


if __name__ == "__main__":
    run_case(globals())
