# Reads a recorded description of types, then a new one; run by abi.sh. Prints the new one without
# the fields that were added past the recorded end of a struct that may grow. abidiff's own
# suppression for this would also excuse every other change to such a struct.
BEGIN {
    # These may grow because only the library allocates them; others, if they begin with `size`.
    may_grow["peal_call"] = may_grow["peal_mailbox_event"] = 1
}

function attribute(key) {
    if (!match($0, " " key "='[^']*'"))
        return ""
    return substr($0, RSTART + length(key) + 3, RLENGTH - length(key) - 4)
}

/^<class-decl .*[^\/]>$/ { type = attribute("name") }
/^<data-member / { offset = attribute("layout-offset-in-bits") + 0 }
/^<\/class-decl>/ { type = "" }

NR == FNR {
    if (type ~ /^peal_/ && /^<class-decl .*[^\/]>$/)
        end[type] = attribute("size-in-bits") + 0
    if (type != "" && offset == 0 && /^<var-decl name='size'/)
        may_grow[type] = 1
    next
}

type in may_grow && type in end {
    if (/^<class-decl /) {
        if (attribute("size-in-bits") + 0 > end[type])
            sub(/size-in-bits='[0-9]*'/, "size-in-bits='" end[type] "'")
    } else if (offset >= end[type]) {
        next
    }
}

{ print }
