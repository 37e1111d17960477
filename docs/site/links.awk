# Doxygen's filter for the pages. They link as on a code host, to FILE.md#heading, where Doxygen needs a label that is
# unique in the site. So each heading gets one, and a link to a page or a heading that does not exist is a warning.

function page_of(path) {
    sub(/^.*\//, "", path)
    sub(/\.md$/, "", path)
    return path == "README" ? "index" : tolower(path)
}

function label(path, heading) {
    return page_of(path == "" ? FILENAME : path) (heading == "" ? "" : "_" heading)
}

/^ *```/ { in_code = !in_code }
in_code || /^ *```/ { print; next }

/^# / && label() != "index" { print $0, "{#" label() "}"; next }

/^##+ / {
    heading = tolower($0)
    sub(/^#+ /, "", heading)
    gsub(/[^a-z0-9_ -]/, "", heading)
    gsub(/ /, "-", heading)
    gsub(/`/, "") # The list of contents would show the tags of code.
    print substr($0, 2), "{#" label("", heading) "}"
    next
}

# Doxygen drops a percent sign before a word.
{
    while (match($0, /`%[a-z]+`/))
        $0 = substr($0, 1, RSTART - 1) "<code>\\" substr($0, RSTART + 1, RLENGTH - 2) "</code>" substr($0, RSTART + RLENGTH)
}

# Doxygen takes `...' for a quotation, unless the backticks are doubled.
/`/ && /'/ {
    count = split($0, parts, "`")
    $0 = parts[1]
    for (i = 2; i <= count; i++)
        $0 = $0 (parts[i - i % 2] ~ /'/ && count % 2 ? "``" : "`") parts[i]
}

{
    while (match($0, /\]\(([^():#]+\.md(#[^()]+)?|#[^()]+)\)/)) {
        split(substr($0, RSTART + 2, RLENGTH - 3), target, "#")
        before = substr($0, 1, RSTART - 1)
        $0 = substr($0, RSTART + RLENGTH)
        start = match(before, /\[[^[]*$/)
        text = substr(before, start)
        gsub(/`/, "", text) # A link's text would show them.
        printf "%s%s](@ref %s)", substr(before, 1, start - 1), text, label(target[1], target[2])
    }
    print
}
