# Turns clang's -ast-dump of the public headers into C statements that print the facts of the ABI.

# A declaration's line ends with: name 'type', and perhaps more.
{
    split($0, quoted, "'")
    type = quoted[2]
    gsub(/_Bool/, "bool", type)
    name = words[split(quoted[1], words, " ")]
}

/^[|`]-/ { owner = "" }

/^[|`]-FunctionDecl/ && name ~ /^mote_/ {
    printf "puts(\"%s %s %s\");\n", / static/ ? "inline" : "function", name, type
}

/^[|`]-TypedefDecl/ && name ~ /^mote_/ {
    printf "puts(\"type %s %s\");\n", name, type
}

/^[|`]-RecordDecl.* mote_[a-z0-9_]+ definition$/ {
    tag = $(NF - 1)
    owner = $(NF - 2) " " tag
    printf "printf(\"size %s %%zu\\n\", sizeof(%s));\n", tag, owner
}

# A struct or union within another would hide its fields from this.
/^[| ] [|`]-RecordDecl.* definition$/ && owner {
    printf "#error give the struct or union within %s a typedef of its own\n", tag
}

/^[| ] [|`]-FieldDecl/ && owner {
    printf "printf(\"field %s.%s %%zu %s\\n\", offsetof(%s, %s));\n", tag, name, type, owner, name
}

/-EnumConstantDecl/ && name ~ /^MOTE_/ {
    printf "printf(\"constant %s %%lld\\n\", (long long)%s);\n", name, name
}
