#compdef tepui

local -a flags=(
@WORDS@
)
if [[ $PREFIX == -* ]]; then
    local -a open=(${(M)flags:#(-[^:]#=|-D):*}) whole=(${flags:#(-[^:]#=|-D):*})
    _describe flag whole -- open -S '' && return
    compset -P '*=' && _files
else
    ((CURRENT == 2)) && compadd @COMMANDS@
    _files
fi
