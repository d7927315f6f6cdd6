# shellcheck shell=bash
# Link this file into bash-completion's directory under each command's name. It is loaded at the first Tab.
eval "$("${BASH_SOURCE[0]##*/}" --completion bash)"
