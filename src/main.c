#include <gsl/gsl_errno.h>

#include "cli/commands.h"
#include "cli/process/ending.h"
#include "cli/process/output.h"

int main(int argc, char **argv) {
    gsl_set_error_handler_off();
    ending_prepare();
    output_open();
    return (int)output_close(commands_run(argc, argv));
}
