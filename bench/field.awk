# The value of one field of the present line of peal-bench's JSON, or "".
function field(name,    text) {
    if (!match($0, "\"" name "\":\"?[^\",}]*"))
        return ""
    text = substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
    sub(/^"/, "", text)
    return text
}
