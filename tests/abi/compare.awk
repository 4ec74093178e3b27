# Compares the recorded facts of the ABI with the present ones: awk -f compare.awk RECORD NOW
#
# Every recorded fact must still hold, except that two kinds of struct may grow at the end:
# descriptors, which lead with their size, and these, which only the library ever makes. Neither may
# grow once it is embedded in another struct or is an array's element. docs/bindings.md has the rules.
BEGIN {
    split("mote_effect_info mote_system_info mote_points mote_operator_info mote_parameter_info " \
          "mote_cost mote_geometry mote_live_parameter mote_crowd_view mote_gl_info " \
          "mote_gl_points mote_gl_renderer_info mote_grid_info mote_kernel_block", names)
    for (i in names)
        library_made[names[i]] = 1
    is_single["mote_system_info.grid"] = 1
}

function broken(message) {
    print "ABI break: " message
    breaks++
}

function owner_of(field) {
    return substr(field, 1, index(field, ".") - 1)
}

# Follows the pointers in a struct that the library makes. Those that lead to structs are arrays,
# unless they are listed as single, and `top` must give their strides. A vector is just floats, and
# needs none. Nor does a kernel's block: only generated C reads that, and its elements never change.
function check_arrays(owner, top,    field, element, stride) {
    for (field in points_to) {
        element = points_to[field]
        if (owner_of(field) != owner || !(("size " element) in now) || element ~ /^mote_vec[234]$/ ||
            field in is_single)
            continue

        frozen[element] = field " is an array of it"
        stride = top "." substr(element, length("mote_") + 1) "_stride"
        if (!(("field " stride) in now) && top != "mote_kernel_block")
            broken(field " is an array of structs, but there is no " stride)
        if (!visited[top, element]++)
            check_arrays(element, top)
    }
}

function check_size(name,    bytes) {
    split(now["size " name], bytes)
    if (bytes[3] == size[name])
        return
    if (name in frozen)
        broken(name " cannot change its size, because " frozen[name])
    else if (!(name in descriptor || name in library_made) || bytes[3] < size[name])
        broken("\"" was["size " name] "\" is now \"" now["size " name] "\"")
}

# An older caller leaves its padding unset, and its `size` would vouch for a field that is put there.
function check_new_field(fact,    part, owner) {
    split(fact, part)
    owner = owner_of(part[2])
    if (owner in size && part[3] < size[owner] && (!(owner in library_made) || owner in frozen))
        broken(part[2] " is new, at " part[3] ", within the " size[owner] " bytes that older callers know")
}

{ key = $1 " " $2 ($1 == "export" ? " " $3 : "") }

/^field [a-z0-9_]+\.size 0 size_t$/ { descriptor[owner_of($2)] = 1 }

NR == FNR {
    was[key] = $0
    order[++count] = key
    if ($1 == "size")
        size[$2] = $3
    next
}

{ now[key] = $0 }

$1 == "function" { declared[$2] = 1 }
$1 == "export" { exported[substr($3, 1, index($3, "@") - 1)] = 1 }
$1 == "field" && / (const )?mote_[a-z0-9_]+ \*$/ { points_to[$2] = $(NF - 1) }

$1 == "field" && $NF ~ /^mote_/ {
    inner = $NF
    sub(/\[.*/, "", inner)
    frozen[inner] = owner_of($2) " embeds it"
}

END {
    for (name in library_made)
        check_arrays(name, name)

    for (i = 1; i <= count; i++) {
        key = order[i]
        if (!(key in now))
            broken(key " is gone")
        else if (key ~ /^size /)
            check_size(substr(key, length("size ") + 1))
        else if (now[key] != was[key])
            broken("\"" was[key] "\" is now \"" now[key] "\"")
    }
    for (key in now) {
        additions += !(key in was)
        if (!(key in was) && key ~ /^field /)
            check_new_field(now[key])
    }

    for (name in declared)
        if (!(name in exported))
            broken(name " is declared, but no library exports it")
    for (name in descriptor)
        if (!((name "_init") in declared))
            broken(name " leads with its size, but there is no " name "_init")

    if (!breaks)
        printf "The ABI holds: %d facts, and %d additions that are not yet recorded\n", count, additions
    exit breaks > 0
}
