# shellcheck shell=bash
# Recording a library's ABI, and comparing two records. A record is two files: NAME.xml from abidw, and NAME.macros.

# record_abi LIBRARY INCLUDE_FOLDER NAME: the library must have debugging information.
record_abi() {
    abidw --suppressions "${BASH_SOURCE[0]%/*}/private.suppr" --drop-undefined-syms --exported-interfaces-only \
        --no-architecture --no-corpus-path --no-comp-dir-path --no-show-locs --short-locs --no-elf-needed \
        --type-id-style hash --out-file "$3.xml" "$1" || return 1
    if ! grep -q "name='struct_size'" "$3.xml"; then
        echo "$1 has no debugging information" >&2
        return 1
    fi
    # Flags and limits are compiled into programs, and leave no trace in a library.
    sed -nE '/^#define SNN_VERSION_/d; s/^#define (SNN_\w+) +([^{/]*[0-9][^{/]*[^{/ ]|[0-9]) *(\/\*.*)?$/\1 \2/p' \
        "$2"/snn/*.h | LC_ALL=C sort >"$3.macros"
}

# as_seen_by OLD_XML NEW_XML: prints the new record, with each struct that starts with `struct_size` cut to its old size.
#
# abidiff can be told to pass over a struct that has grown, but then it also hides any other change in that struct.
as_seen_by() {
    awk -F "'" '
        /<class-decl / { name = $2; bits = $4 + 0 }
        NR == FNR { if (/<var-decl name=.struct_size. /) old[name] = bits; next }
        /<class-decl .* size-in-bits=/ && name in old && bits > old[name] {
            sub(/size-in-bits=.[0-9]+/, "size-in-bits=\047" old[name])
        }
        /<data-member / { added = name in old && $4 + 0 >= old[name] }
        !added
        /<\/data-member>/ { added = 0 }' "$1" "$2"
}

# compare_abi OLD_NAME NEW_NAME: fails, and says why, if a program built for the old one may not run with the new one.
compare_abi() {
    local status=0 cut lost
    cut=$(mktemp) || return 1
    { as_seen_by "$1.xml" "$2.xml" >"$cut" && abidiff --no-added-syms "$1.xml" "$cut"; } || status=1
    rm "$cut"
    lost=$(LC_ALL=C comm -23 "$1.macros" "$2.macros") || return 1
    if [[ -n $lost ]]; then
        printf 'These macros are gone or have another value:\n%s\n' "$lost"
        status=1
    fi
    return "$status"
}
