# Completion for rapidan. It asks the program itself for its options and bundled programs, so it cannot go stale.
# shellcheck shell=bash

_rapidan_options() {
    "$1" --help | sed -nE '
        s/^  -XX:\[\+-\]([A-Za-z]+).*/-XX:+\1 -XX:-\1/p
        s/^  (-XX:[A-Za-z]+=).*/\1/p
        /^  -/ { s/^  (([^ ]| [^ ])*).*/\1/; s/<[^>]*>|\[[^]]*\]|,//g; p }'
    echo -jar -m
}

_rapidan() {
    # Bash splits words at colons, which options are full of, so take the word from the line itself.
    local line=${COMP_LINE:0:COMP_POINT} words
    local current=${line##* } previous=$3
    case $previous:$current in
    --run:*) words=$("$1" --list | cut -d ' ' -f 1) ;;
    *:-*) words=$(_rapidan_options "$1") ;;
    *) return ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
    [[ $current == *:* && $COMP_WORDBREAKS == *:* ]] && COMPREPLY=("${COMPREPLY[@]#"${current%:*}:"}")
    [[ ${COMPREPLY[0]-} == *[=:] ]] && compopt -o nospace 2>/dev/null
    return 0
}

complete -o default -F _rapidan rapidan
