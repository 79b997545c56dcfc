_tepui() {
    local words='
@WORDS@
    '
    # Bash splits COMP_WORDS at `=`.
    local line=${COMP_LINE:0:COMP_POINT}
    local word=${line##*[[:space:]]}
    COMPREPLY=()
    if [[ $word == -* ]]; then
        COMPREPLY=($(compgen -W "$words" -- "$word"))
        [[ ${COMPREPLY[0]-} == *= || ${COMPREPLY[0]-} == -D ]] && compopt -o nospace 2>/dev/null
        [[ $word == *=* && $COMP_WORDBREAKS == *=* ]] && COMPREPLY=("${COMPREPLY[@]#*=}")
    elif ((COMP_CWORD == 1)) && [[ $word && ! $(compgen -f -- "$word") ]]; then
        COMPREPLY=($(compgen -W '@COMMANDS@' -- "$word"))
    fi
    return 0
}
complete -o default -F _tepui tepui
