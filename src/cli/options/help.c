#include "cli/options/help.h"

#include "cli/options/option_table.h"
#include "family/table.h"

static const char VERSION[] = "2.0.0";

enum { OPTION_INDENT = 27, MODEL_INDENT = 24 };

static const char EXAMPLES[] =
    "emfit fits mixture models by expectation maximisation. Examples:\n"
    "\n"
    "  emfit coins.csv --init 0.6,0.5              two coins, step by step\n"
    "  emfit counts.csv -m poisson -k auto         choose the number of components\n"
    "  emfit sizes.csv -m gaussian --plot fit.svg  fit and draw\n"
    "  emfit survey.csv -m categorical -k 3 --se   latent classes, with intervals\n"
    "  emfit visits.csv -m zero+poisson -c visits --covariates age,sex\n"
    "  emfit sites.csv --by gene -f csv            one fit for each gene\n"
    "  emfit sites.csv --show rows -f csv          each row with its posteriors\n"
    "  emfit old.csv --save model.json && emfit predict model.json new.csv\n"
    "\n";

static const char USAGE[] =
    "Usage: emfit [fit] [OPTION]... [FILE]...\n"
    "       emfit predict MODEL [OPTION]... [FILE]...\n"
    "       emfit sample MODEL -n ROWS [--size N]\n"
    "       emfit sample MODEL FILE\n"
    "A FILE is CSV, TSV or JSON, plain or gzipped. No FILE, or -, is standard input.\n";

static const char CLOSING[] =
    "\n"
    "Exit status: 0 if every fit converged; 1 for bad data, a failed fit or an I/O\n"
    "error; 2 for wrong usage; 3 if a fit stopped at --max-iter, or warned under\n"
    "--strict. The manual starts at `man emfit`.\n";

/* Fills lines from `indent` to the right margin. The cursor is at `column`. */
static void print_wrapped(FILE *out, const char *text, int column, int indent) {
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (first ? column >= indent : column + 1 + length >= LAYOUT_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += fprintf(out, "%*s%.*s", column < indent ? indent - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', out);
}

static void print_option(FILE *out, const OptionSpec *spec) {
    Buffer help = {0};
    if (spec->section)
        fprintf(out, "\n%s:\n", spec->section);
    int column = spec->letter ? fprintf(out, "  -%c, ", spec->letter) : fprintf(out, "      ");
    column += fprintf(out, "--%s %s", spec->name, spec->argument ? spec->argument : "");
    buffer_add_text(&help, spec->help);
    if (spec->choices) {
        buffer_add_text(&help, ": ");
        option_list_choices(&help, spec->choices);
    }
    print_wrapped(out, buffer_string(&help), column, OPTION_INDENT);
    buffer_free(&help);
}

static void print_parameters(FILE *out, const Family *family) {
    Buffer text = {0};
    for (size_t p = 0; p < MAX_PARAMS && family->params[p].name; p++)
        buffer_add_item(&text, ", ", family->params[p].name);
    if (family->prior.count > 0)
        buffer_format(&text, "; --prior %s is %s", family->prior.form, family->prior.meaning);
    if (text.length > 0)
        print_wrapped(out, buffer_string(&text), fprintf(out, "  %s", family->name), MODEL_INDENT);
    buffer_free(&text);
}

void help_print(FILE *out) {
    fprintf(out, "%s%s\nChoose -m by what a row is:\n", EXAMPLES, USAGE);
    for (size_t i = 0; i < N_FAMILIES; i++)
        print_wrapped(out, FAMILIES[i]->summary, fprintf(out, "  %s", FAMILIES[i]->name),
                      MODEL_INDENT);
    fputs("\nEvery option follows. The first NAME listed is the default, but predict and\nsample "
          "print csv.\n",
          out);
    for (size_t id = 0; id < N_OPTIONS; id++)
        print_option(out, &OPTION_TABLE[id]);
    fputs("\nEach model's parameters, and its prior:\n", out);
    for (size_t i = 0; i < N_FAMILIES; i++)
        print_parameters(out, FAMILIES[i]);
    fputs(CLOSING, out);
}

void help_print_usage(FILE *out) {
    fprintf(out, "%s`emfit --help` has examples and the options.\n", USAGE);
}

void help_print_version(FILE *out) {
    fprintf(out, "emfit %s\n", VERSION);
}
