# Bash completion for normalscope. It reads the program's own help, so it cannot fall out of step.
_normalscope() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} help choices=
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')"
    else
        help=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            choices=$(grep -o -- '--[a-z-]\+' <<<"$help" | sort -u)
        elif [[ $before == --* ]]; then
            choices=$(grep -o -- "$before [a-z0-9-]*|[a-z0-9|-]*" <<<"$help" | cut -d' ' -f2 | tr '|' ' ')
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _normalscope normalscope
