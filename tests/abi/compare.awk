# Compares the recorded facts of the ABI with the present ones: awk -f compare.awk RECORD NOW
#
# Every recorded fact must still hold, except that two kinds of struct may grow at the end:
# descriptors, which lead with their size, and these, which only the library ever makes.
BEGIN {
    split("mote_effect_info mote_system_info mote_points mote_operator_info mote_parameter_info " \
          "mote_cost mote_geometry mote_live_parameter mote_gl_info " \
          "mote_gl_points mote_gl_renderer_info", names)
    for (i in names)
        library_made[names[i]] = 1
}

function broken(message) {
    print "ABI break: " message
    breaks++
}

{ key = $1 " " $2 ($1 == "export" ? " " $3 : "") }

NR == FNR {
    was[key] = $0
    order[++count] = key
    if ($1 == "size")
        size[$2] = $3
    if ($0 ~ /^field [a-z0-9_]+\.size 0 size_t$/)
        descriptor[substr($2, 1, length($2) - 5)] = 1
    next
}

{ now[key] = $0 }

$1 == "function" { declared[$2] = 1 }
$1 == "export" { exported[substr($3, 1, index($3, "@") - 1)] = 1 }
$1 == "size" && ($2 in descriptor || $2 in library_made) && $3 > size[$2] { now[key] = was[key] }

!(key in was) { additions++ }

# An older caller leaves its padding unset, and its `size` would vouch for a field that is put there.
!(key in was) && $1 == "field" {
    owner = substr($2, 1, index($2, ".") - 1)
    if (owner in size && $3 < size[owner] && !(owner in library_made))
        broken($2 " is new, at " $3 ", within the " size[owner] " bytes that older callers pass")
}

END {
    for (i = 1; i <= count; i++) {
        key = order[i]
        if (!(key in now))
            broken(key " is gone")
        else if (now[key] != was[key])
            broken("\"" was[key] "\" is now \"" now[key] "\"")
    }
    for (name in declared)
        if (!(name in exported))
            broken(name " is declared, but no library exports it")

    if (!breaks)
        printf "The ABI holds: %d facts, and %d additions that are not yet recorded\n", count, additions
    exit breaks > 0
}
