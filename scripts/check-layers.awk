# Reads the names of source files and checks their includes; run by check-layers.sh.
BEGIN {
    # Bottom first. The folders under api/ share the top rank, so none may include another.
    top = split("base ring launch transport batch core aggregate mailbox queue api", order, " ")
    for (i = 1; i <= top; i++)
        rank[order[i]] = i
}

{
    files[NR] = $0
    exists[$0] = 1
}

# The layer of a path below src/, or "" if it is in none.
function layer_of(path,    part, depth) {
    depth = split(path, part, "/")
    if (part[1] == "api")
        return depth > 2 ? "api/" part[2] : ""
    return depth > 1 && part[1] in rank ? part[1] : ""
}

function rank_of(layer) {
    return layer ~ /^api\// ? top : rank[layer]
}

# A standard's header belongs to its api folder. The native ones serve every layer.
function layer_of_public(header) {
    if (header ~ /^peal[.\/]/)
        return ""
    if (header ~ /shmem/)
        return "api/shmem"
    if (header ~ /^habu/)
        return "api/habu"
    return header ~ /^gasnet/ ? "api/gasnet" : ""
}

function fault_in_library(from, header, quoted,    to) {
    if (("include/" header) in exists)
        to = layer_of_public(header)
    else if (quoted && header !~ /\.\.\// && layer_of(header) != "")
        to = layer_of(header)
    else if (quoted || ("src/" header) in exists)
        return "write " header " as \"layer/file.h\""
    if (to != "" && to != from && rank_of(to) >= rank_of(from))
        return from " may not include " header ": " to " is not below it"
    return ""
}

# The mailbox's benchmark times the library's own doorbell scan against its rivals.
function fault_outside_library(file, header) {
    if (file ~ /^bench\/mailbox\// && header == "ring/doorbell.h")
        return ""
    if (("src/" header) in exists || header ~ /(^|\/)(src|tools|tests)\//)
        return header " is not a public header"
    return ""
}

function report(place, fault) {
    if (fault == "")
        return
    print place ": " fault
    failed = 1
}

function check(file,    in_library, from, number, line, quoted, header) {
    in_library = file ~ /^src\//
    from = layer_of(substr(file, length("src/") + 1))
    if (in_library && from == "")
        return report(file, "not in a known layer")
    while ((getline line < file) > 0) {
        number++
        if (!sub(/^[ \t]*#[ \t]*include[ \t]*/, "", line) || !match(line, /^["<][^">]+/))
            continue
        quoted = line ~ /^"/
        header = substr(line, 2, RLENGTH - 1)
        if (in_library)
            report(file ":" number, fault_in_library(from, header, quoted))
        else
            report(file ":" number, fault_outside_library(file, header))
    }
    close(file)
}

END {
    for (i = 1; i <= NR; i++)
        check(files[i])
    exit failed
}
