"""A command's completion for Bash. Where it offers nothing, Bash completes file names."""

from help_text import Command

TEMPLATE = """# Completion for {program}, made from its --help.
{function}() {{
  local command={command} words='' files=''
  case $command:$3 in
{values}    *)
      case $command:$2 in
{words}      esac
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
  [[ -z $files ]] || mapfile -t -O "${{#COMPREPLY[@]}}" COMPREPLY < <(compgen -f -- "$2")
}}
complete -o default -o filenames -F {function} {program}
"""


def value_cases(key: str, command: Command) -> str:
    """After an option that takes a value come its choices, if it has any."""
    return "".join(
        f"    {key}:{name}) words='{' '.join(option.choices)}' ;;\n"
        for option in command.options
        if option.value
        for name in option.names
    )


def word_cases(key: str, command: Command, built_ins: list[str]) -> str:
    flags = [name for option in command.options for name in option.names]
    cases = f"        {key}:-*) words='{' '.join(flags)}' ;;\n"
    if command.subcommands:
        cases += f"        {key}:*) words='{' '.join(each.name for each in command.subcommands)}' ;;\n"
    elif any("built-in" in positional.text for positional in command.positionals):
        cases += f"        {key}:*) words='{' '.join(built_ins)}' files=yes ;;\n"
    return cases


def completion(program: Command, built_ins: list[str]) -> str:
    commands = {"": program} | {each.name: each for each in program.subcommands}
    return TEMPLATE.format(
        program=program.name,
        function="_" + program.name.replace("-", "_"),
        command="${COMP_WORDS[*]:1:COMP_CWORD > 1}" if program.subcommands else "''",
        values="".join(value_cases(key, command) for key, command in commands.items()),
        words="".join(word_cases(key, command, built_ins) for key, command in commands.items()),
    )
