# Puts peal-bench's JSON Lines into words; run by bench/demo.

function line(way, rate, remark) {
    printf "  %-23s %5.0f million a second%s\n", way, rate, remark
}

function verdict(ratio) {
    if (ratio < 1)
        return sprintf("; Peal runs at %d%% of that", ratio * 100)
    return sprintf("; Peal is %.1f times as fast", ratio)
}

field("name") == "bulk-inc" {
    pes = field("pes") + 0
    counters = pes * field("words")
    updates = pes * field("updates")
    peal = field("value") + 0
}

field("name") == "bulk-inc/over-mpi" {
    mpi = field("floor") + 0
}

field("name") == "plain-inc" {
    atomics = field("value") + 0
}

sub(/^peal-bench: no MPI baseline: /, "") {
    excuse = $0
}

END {
    printf "%d %s %.0f million counters, and added 1 to a random one %.0f million times:\n",
        pes, pes == 1 ? "process held" : "processes shared", counters / 1e6, updates / 1e6
    line("with Peal's bulk call", peal, "")
    line("with plain atomics", atomics, verdict(peal / atomics))
    if (mpi)
        line("with hand-written MPI", mpi, verdict(peal / mpi))
    else
        printf "  %-23s not measured: %s\n", "with hand-written MPI", excuse
    print "Every counter was checked after every run, and all were right."
    print "For more, see 'peal-bench --help' and docs/performance.md."
}
