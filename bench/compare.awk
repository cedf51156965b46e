# Summarises bench/compare's records, given `pairs` and `peer_name`. A record is one of:
#   peal|peer PAIR NAME VALUE UNIT
#   medians NAME PEAL PEER UNIT RATIO

function median(values,    i, j, held) {
    for (i = 2; i <= pairs; i++) {
        held = values[i]
        for (j = i; j > 1 && values[j - 1] > held; j--)
            values[j] = values[j - 1]
        values[j] = held
    }
    return (values[int((pairs + 1) / 2)] + values[int(pairs / 2) + 1]) / 2
}

# The ratio is Peal's value over the peer's. Of anything but a rate, less is better.
function print_row(name, ours, theirs, unit_name, quotient) {
    if (unit_name !~ /\/s$/)
        quotient = divide(1, quotient)
    printf "%-28s %12.2f %12.2f %-5s %8.3f\n", name, ours, theirs, unit_name, quotient
}

function divide(a, b) {
    return b ? a / b : 0
}

BEGIN {
    printf "%-28s %12s %12s %-5s %8s\n", "case", "peal", peer_name, "unit", "speed-up"
}

$1 == "medians" {
    print_row($2, $3, $4, $5, $6 + 0)
    next
}

{
    if (!($3 in unit))
        names[++count] = $3
    unit[$3] = $5
    value[$1, $2, $3] = $4 + 0
}

END {
    for (n = 1; n <= count; n++) {
        name = names[n]
        if (!(("peal", 1, name) in value) || !(("peer", 1, name) in value))
            continue
        for (pair = 1; pair <= pairs; pair++) {
            peal[pair] = value["peal", pair, name]
            peer[pair] = value["peer", pair, name]
            ratio[pair] = divide(peal[pair], peer[pair])
        }
        print_row(name, median(peal), median(peer), unit[name], median(ratio))
    }
}
