# Summarises bench/compare's records (side, pair, name, value, unit), given the number of pairs.

function median(values,    i, j, held) {
    for (i = 2; i <= pairs; i++) {
        held = values[i]
        for (j = i; j > 1 && values[j - 1] > held; j--)
            values[j] = values[j - 1]
        values[j] = held
    }
    return (values[int((pairs + 1) / 2)] + values[int(pairs / 2) + 1]) / 2
}

{
    if (!($3 in unit))
        names[++count] = $3
    unit[$3] = $5
    value[$1, $2, $3] = $4 + 0
}

END {
    printf "%-28s %10s %10s %-5s %8s\n", "case", "Peal", "OSHMEM", "unit", "speed-up"
    for (n = 1; n <= count; n++) {
        name = names[n]
        if (!(("peal", 1, name) in value) || !(("peer", 1, name) in value))
            continue
        for (pair = 1; pair <= pairs; pair++) {
            peal[pair] = value["peal", pair, name]
            peer[pair] = value["peer", pair, name]
            # A unit that is not a rate is a time, where less is better.
            ratio[pair] = unit[name] ~ /\/s$/ ? peal[pair] / peer[pair] : peer[pair] / peal[pair]
        }
        printf "%-28s %10.2f %10.2f %-5s %8.2f\n", name, median(peal), median(peer), unit[name],
            median(ratio)
    }
}
