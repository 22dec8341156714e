# shellcheck shell=bash
# Starts the student's shell for a terminal step on their own computer. The marks show where each command's output is.
PS1='\[\e[1;35m\]laptop\[\e[0m\]:\[\e[1;34m\]\W\[\e[0m\]\$ '
PS0='\e]133;C\a'
PROMPT_COMMAND='printf "\e]133;D\a"'
unset HISTFILE
