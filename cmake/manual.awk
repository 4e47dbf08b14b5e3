# Turns a --help into roff. `part` is "page", "command" (one within a page) or "table".

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/`/, "\\(ga", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function enter(wanted) {
    if (block == wanted)
        return
    if (block == "verbatim")
        print ".EE\n.RE"
    if (wanted == "prose")
        print ".PP"
    if (wanted == "verbatim")
        print ".RS 2\n.EX"
    block = wanted
}

function heading(text) {
    enter("")
    print (part == "page" ? ".SH " toupper(text) : ".PP\n" escaped(text) ":")
    headed = 1
}

part == "table" {
    print ".TP\n.B " escaped($1)
    sub(/^[^ ]+ +/, "")
    gsub(/\|/, " | ")
    print escaped($0)
    next
}

/^Usage: / {
    name = $2
    usage = escaped(substr($0, 8))
    if (part == "command")
        print ".SS " usage
    next
}

/^$/ { enter(""); next }

part == "page" && !named++ {
    print ".TH " toupper(name) " 1 \"\" \"camsync " version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\n" name " \\- " tolower(substr($0, 1, 1)) substr($0, 2, length($0) - 2)
    print ".SH SYNOPSIS\n" usage
    next
}

/^[A-Z].*:$/ && block == "" && NF <= 4 { heading(substr($0, 1, length($0) - 1)); next }

/^  -/ || (/^  [a-z]+   */ && !/^  camsync/) {
    if (!headed && part == "page")
        heading("Options")
    enter("list")
    line = substr($0, 3)
    gap = match(line, /  +/) ? RSTART : length(line) + 1
    print ".TP\n.B " escaped(substr(line, 1, gap - 1))
    line = substr(line, gap)
    sub(/^ */, "", line)
    print escaped(line)
    next
}

/^  / { enter("verbatim"); print escaped(substr($0, 3)); next }

{ enter("prose"); print escaped($0) }

END { enter("") }
