#include "cli/options/completion.h"

static void print_choices(FILE *out, Choices *choices) {
    for (size_t index = 0; choices(index); index++)
        fprintf(out, "%s%s", index > 0 ? " " : "", choices(index));
}

static void print_commands(FILE *out) {
    for (size_t command = 0; command < N_COMMANDS; command++)
        fprintf(out, "%s%s", command > 0 ? " " : "", COMMAND_NAMES[command]);
}

static void print_bash_value(FILE *out, const OptionSpec *spec) {
    fprintf(out, "    --%s", spec->name);
    if (spec->letter)
        fprintf(out, " | -%c", spec->letter);
    if (option_takes_path(spec)) {
        fputs(") return ;;\n", out);
        return;
    }
    fputs(") words='", out);
    if (spec->choices)
        print_choices(out, spec->choices);
    fputs("' ;;\n", out);
}

/* Where the function offers nothing, and has not turned that off, bash offers file names.
 * The bash of macOS is 3.2, which has no mapfile and no compopt. */
static void print_bash(FILE *out) {
    fputs("_emfit_offer() {\n"
          "    local line\n"
          "    while IFS= read -r line; do COMPREPLY+=(\"$line\"); done < <(compgen \"$@\")\n"
          "}\n\n"
          "_emfit() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} words\n"
          "    COMPREPLY=()\n"
          "    [[ $word == = ]] && word=\n"
          "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case $before in\n",
          out);
    for (size_t id = 0; id < N_OPTIONS; id++)
        if (OPTION_TABLE[id].argument)
            print_bash_value(out, &OPTION_TABLE[id]);
    fputs("    *)\n        if [[ $word == -* ]]; then\n            words='", out);
    for (size_t id = 0; id < N_OPTIONS; id++)
        fprintf(out, "%s--%s", id > 0 ? " " : "", OPTION_TABLE[id].name);
    fputs("'\n"
          "        else\n"
          "            ((COMP_CWORD == 1)) && _emfit_offer -f -W '",
          out);
    print_commands(out);
    fputs("' -- \"$word\"\n"
          "            return 0\n"
          "        fi\n"
          "        ;;\n"
          "    esac\n"
          "    compopt +o default +o filenames 2>/dev/null\n"
          "    local item=${word##*,}\n"
          "    _emfit_offer -P \"${word%\"$item\"}\" -W \"$words\" -- \"$item\"\n"
          "}\n"
          "complete -o default -o filenames -F _emfit emfit\n",
          out);
}

static void print_zsh_option(FILE *out, const OptionSpec *spec) {
    const char *name_end = spec->argument ? "=" : "";
    fputs(option_takes_list(spec) ? "        '*'" : "        ", out);
    if (spec->letter)
        fprintf(out, "{-%c%s,--%s%s}", spec->letter, spec->argument ? "+" : "", spec->name,
                name_end);
    else
        fprintf(out, "--%s%s", spec->name, name_end);
    fprintf(out, "\"[%s]", spec->help);
    if (spec->argument)
        fprintf(out, ":%s:%s", spec->argument, option_takes_path(spec) ? "_files" : "");
    if (spec->choices) {
        fputs(option_takes_list(spec) ? "_sequence compadd - " : "compadd - ", out);
        print_choices(out, spec->choices);
    }
    fputs("\" \\\n", out);
}

/* It works both from a folder of $fpath and when it is sourced. */
static void print_zsh(FILE *out) {
    fputs("#compdef emfit\n\n_emfit() {\n    _arguments -s -S \\\n", out);
    for (size_t id = 0; id < N_OPTIONS; id++)
        print_zsh_option(out, &OPTION_TABLE[id]);
    fputs("        '1: : _alternative \"commands:command:(", out);
    print_commands(out);
    fputs(")\" files:file:_files' \\\n"
          "        '*:file:_files'\n"
          "}\n\n"
          "if [[ $funcstack[1] == _emfit ]]; then\n"
          "    _emfit \"$@\"\n"
          "else\n"
          "    compdef _emfit emfit\n"
          "fi\n",
          out);
}

void completion_print(FILE *out, Shell shell) {
    if (shell == SHELL_BASH)
        print_bash(out);
    else
        print_zsh(out);
}
