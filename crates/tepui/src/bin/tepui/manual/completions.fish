function __tepui_flags
    printf '%s\t%s\n' \
@WORDS@
        -V "Read the flags as glslangValidator's"
end
complete -c tepui -n 'string match -q -- "-*" (commandline -ct)' -a '(__tepui_flags)'
complete -c tepui -n __fish_is_first_arg -a '@COMMANDS@'
