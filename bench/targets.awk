# Sets the rows of one bench/compare table beside their goals, given `part`, `goals` and `format`.

BEGIN {
    for (i = split(goals, entries, " "); i > 0; i--) {
        split(entries[i], sides, "=")
        least[sides[1]] = sides[2]
    }
}

NR == 2 {
    against = $3
}

# The goal of a case covers each of its sizes.
NR > 2 {
    name = $1
    sub(/\/.*/, "", name)
    goal = $1 in least ? least[$1] : least[name]
    result = goal == "" ? "-" : $5 + 0 >= goal + 0 ? "met" : "MISSED"
    printf format, part, $1, $2, $3, $4, against, $5, goal == "" ? "-" : goal, result
}
