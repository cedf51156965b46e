# Reads peal-bench's JSON Lines and writes SVG; run by bench/chart.
function escaped(text) {
    gsub(/&/, "\\&amp;", text)
    gsub(/</, "\\&lt;", text)
    return text
}

function rounded(number) {
    return sprintf(number >= 100 ? "%.0f" : "%.3g", number)
}

field("value") != "" {
    rows++
    names[rows] = field("name")
    values[rows] = field("value") + 0
    floors[rows] = field("floor") + 0
    unit = field("unit")
    if (values[rows] > most)
        most = values[rows]
    if (floors[rows] > most)
        most = floors[rows]
    if (floors[rows])
        legend = "; a tick marks the floor"
}

END {
    if (!most) {
        print "chart: no rows on standard input" > "/dev/stderr"
        exit 1
    }
    left = 200; span = 420; top = 52; pitch = 22
    printf "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"720\" height=\"%d\"", top + rows * pitch + 8
    print " font-family=\"sans-serif\" font-size=\"13\" role=\"img\">"
    print "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>"
    print "<text x=\"12\" y=\"22\" font-weight=\"bold\">" escaped(ENVIRON["TITLE"]) "</text>"
    print "<text x=\"12\" y=\"40\" fill=\"#555\">" escaped(unit) legend "</text>"
    for (row = 1; row <= rows; row++) {
        y = top + (row - 1) * pitch
        printf "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">%s</text>\n", left - 8, y + 13, escaped(names[row])
        printf "<rect x=\"%d\" y=\"%d\" width=\"%.1f\" height=\"16\" fill=\"#4a7fb5\"/>\n", left, y, span * values[row] / most
        if (floors[row])
            printf "<rect x=\"%.1f\" y=\"%d\" width=\"2\" height=\"20\" fill=\"#222\"/>\n", left + span * floors[row] / most - 1, y - 2
        printf "<text x=\"708\" y=\"%d\" text-anchor=\"end\">%s</text>\n", y + 13, rounded(values[row])
    }
    print "</svg>"
}
